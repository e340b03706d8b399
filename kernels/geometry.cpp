#include <limits>
#include <plenum/core/quadrature.hpp>
#include <plenum/kernels/geometry.hpp>

namespace plenum::kernels {
namespace {

// Field b * dimension + a is dx_b/dr_a.
Array<double> coordinate_slopes(const Layout& layout, const double* coordinates) {
  const int dimension = layout.dimension;
  std::vector<double> identity(dimension * dimension);
  for (int a = 0; a < dimension; ++a) identity[a * dimension + a] = 1;
  const Basis<double> basis(layout.n);
  const Table<double> unit_metrics(layout, identity);
  const Elements<double> reference{layout, basis.view(), {}, unit_metrics.view(), {}};
  auto slopes = allocate<double>("plenum::kernels::metrics", dimension * dimension * layout.points());
  for (int b = 0; b < dimension; ++b) {
    Derivative<double> gradient{reference, DerivativeKind::gradient, coordinates + b * layout.points(),
                                slopes.data() + b * dimension * layout.points()};
    gradient.weighted = false;
    apply(gradient, layout.all());
  }
  Kokkos::fence();
  return slopes;
}

// Per element and axis, the largest change of any tangent along that axis: relative to the tangent, and relative to
// the coordinates. One thread takes a batch, so that its lanes share cache lines.
Array<double> tangent_changes(Layout layout, const double* coordinates, const double* slopes) {
  const int dimension = layout.dimension;
  auto changes = allocate<double>("plenum::kernels::changes", 2 * dimension * layout.elements);
  double* result = changes.data();
  for_each_index(
      "plenum::kernels::tangent_changes", layout.elements / lanes * dimension, KOKKOS_LAMBDA(Index item) {
        const int first = static_cast<int>(item / dimension) * lanes;
        const int axis = static_cast<int>(item % dimension);
        for (int tangent = 0; tangent < dimension; ++tangent) {
          double change[lanes] = {};
          double length[lanes] = {};
          double reach[lanes] = {};
          for (int node = 0; node < layout.nodes(); ++node) {
            const Index here = layout.index(first, node);
            const Index middle = here + (layout.n / 2 - layout.position(node, axis)) * layout.stride(axis) * lanes;
            for (int b = 0; b < dimension; ++b) {
              const double* slope = slopes + (b * dimension + tangent) * layout.points();
              PLENUM_SIMD()
              for (int lane = 0; lane < lanes; ++lane) {
                change[lane] = larger(change[lane], fabs(slope[here + lane] - slope[middle + lane]));
                length[lane] = larger(length[lane], fabs(slope[here + lane]));
                reach[lane] = larger(reach[lane], fabs(coordinates[b * layout.points() + here + lane]));
              }
            }
          }
          for (int lane = 0; lane < lanes; ++lane) {
            double* pair = result + 2 * ((first + lane) * dimension + axis);
            pair[0] = larger(pair[0], change[lane] / length[lane]);
            pair[1] = larger(pair[1], change[lane] / reach[lane]);
          }
        }
      });
  return changes;
}

// Turns dx/dr into the metrics, in place.
template <int Dim>
void invert_slopes(Index points, double* metrics, double* jacobian, double* stiffness) {
  for_each(
      "plenum::kernels::geometry", {points}, KOKKOS_LAMBDA(At at) {
        double slope[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int k = 0; k < Dim * Dim; ++k) slope[k / Dim][k % Dim] = metrics[k * points + at.i];
        double cofactor[3][3];
        for (int a = 0; a < 3; ++a) {
          for (int b = 0; b < 3; ++b) {
            cofactor[a][b] = slope[(b + 1) % 3][(a + 1) % 3] * slope[(b + 2) % 3][(a + 2) % 3] -
                             slope[(b + 1) % 3][(a + 2) % 3] * slope[(b + 2) % 3][(a + 1) % 3];
          }
        }
        const double determinant =
            cofactor[0][0] * slope[0][0] + cofactor[0][1] * slope[1][0] + cofactor[0][2] * slope[2][0];
        jacobian[at.i] = determinant;
        for (int a = 0; a < Dim; ++a) {
          for (int b = 0; b < Dim; ++b) metrics[(a * Dim + b) * points + at.i] = cofactor[a][b];
          for (int b = a; b < Dim; ++b) {
            const double product =
                cofactor[a][0] * cofactor[b][0] + cofactor[a][1] * cofactor[b][1] + cofactor[a][2] * cofactor[b][2];
            stiffness[symmetric_index(Dim, a, b) * points + at.i] = product / determinant;
          }
        }
      });
}

template <class T>
const Variation& variation_in(const NodalGeometry& nodal) {
  return std::is_same_v<T, float> ? nodal.float_variation : nodal.double_variation;
}

}  // namespace

NodalGeometry::NodalGeometry(const Layout& layout, const double* coordinates)
    : layout(layout),
      jacobian(allocate<double>("plenum::kernels::jacobian", layout.points())),
      metrics(coordinate_slopes(layout, coordinates)),
      stiffness(allocate<double>("plenum::kernels::stiffness", symmetric_count(layout.dimension) * layout.points())),
      float_variation(layout.elements),
      double_variation(layout.elements) {
  // Differentiation amplifies the round-off of the coordinates by about n^2.
  const double round_off = 2 * layout.n * layout.n * std::numeric_limits<double>::epsilon();
  const auto changes = to_host(tangent_changes(layout, coordinates, metrics.data()));
  for (int element = 0; element < layout.elements; ++element) {
    for (int axis = 0; axis < layout.dimension; ++axis) {
      const double* pair = &changes[2 * (element * layout.dimension + axis)];
      if (pair[1] <= round_off) continue;
      double_variation[element] |= 1U << axis;
      if (pair[0] > std::numeric_limits<float>::epsilon()) float_variation[element] |= 1U << axis;
    }
  }
  (layout.dimension == 3 ? invert_slopes<3> : invert_slopes<2>)(layout.points(), metrics.data(), jacobian.data(),
                                                                stiffness.data());
}

Array<double> stiffness_diagonal(const Layout& layout, const double* stiffness) {
  const Quadrature rule = lobatto_rule(layout.n);
  const auto weights = to_device("plenum::kernels::weights", rule.weights);
  const auto slopes = to_device("plenum::kernels::slopes", derivative_matrix(rule.points, rule.points));
  auto diagonal = allocate<double>("plenum::kernels::diagonal", layout.points());
  const int n = layout.n;
  for_each_index(
      "plenum::kernels::stiffness_diagonal", layout.points() / lanes, KOKKOS_LAMBDA(Index row) {
        const int node = layout.node_of(row * lanes);
        double weight = 1;
        for (int a = 0; a < layout.dimension; ++a) weight *= weights(layout.position(node, a));
        const auto add_term = [&](double factor, int a, int b, int shift) {
          const double* term =
              stiffness + symmetric_index(layout.dimension, a, b) * layout.points() + (row + shift) * lanes;
          for (int lane = 0; lane < lanes; ++lane) diagonal(row * lanes + lane) += weight * factor * term[lane];
        };
        for (int a = 0; a < layout.dimension; ++a) {
          const int i = layout.position(node, a);
          for (int m = 0; m < n; ++m) {
            add_term(slopes(m * n + i) * slopes(m * n + i) * weights(m) / weights(i), a, a, (m - i) * layout.stride(a));
          }
          for (int b = 0; b < a; ++b)
            add_term(2 * slopes(i * (n + 1)) * slopes(layout.position(node, b) * (n + 1)), a, b, 0);
        }
      });
  return diagonal;
}

template <class T>
Geometry<T>::Geometry(const Layout& layout, const double* stiffness, const Variation& variation)
    : layout_(layout),
      basis_(layout.n),
      jacobian_(layout, {T{0}}),
      stiffness_(layout, symmetric_count(layout.dimension), stiffness, variation) {}

template <class T>
Geometry<T>::Geometry(const NodalGeometry& nodal)
    : Geometry(nodal.layout, nodal.stiffness.data(), variation_in<T>(nodal)) {
  jacobian_ = Table<T>(layout_, 1, nodal.jacobian.data(), variation_in<T>(nodal));
  metrics_ = Table<T>(layout_, layout_.dimension * layout_.dimension, nodal.metrics.data(), variation_in<T>(nodal));
}

template class Geometry<float>;
template class Geometry<double>;

}  // namespace plenum::kernels
