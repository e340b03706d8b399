// Sample elements, and plain one-element-at-a-time versions of what the kernels do to them.
#pragma once
#include <gtest/gtest.h>

#include <plenum/core/quadrature.hpp>
#include <plenum/kernels/geometry.hpp>
#include <random>
#include <valarray>

namespace plenum::kernels::test {

using Values = std::valarray<double>;

/// A row-major matrix with `columns` columns, applied along the axis whose neighbours are `stride` apart.
inline Values along(const std::vector<double>& matrix, int columns, int stride, const Values& in) {
  const int rows = static_cast<int>(matrix.size()) / columns;
  Values out(0.0, in.size() / columns * rows);
  for (int i = 0; i < static_cast<int>(out.size()); ++i) {
    const int first = i / (stride * rows) * stride * columns + i % stride;
    const double* row = &matrix[i / stride % rows * columns];
    for (int j = 0; j < columns; ++j) out[i] += row[j] * in[first + j * stride];
  }
  return out;
}

template <class T>
struct Field {
  Layout layout;
  Array<T> values;

  [[nodiscard]] T* data() const { return values.data(); }
};

struct Oracle {
  Oracle(const Field<double>& coordinates, int element)
      : layout(coordinates.layout),
        element(element),
        rule(lobatto_rule(layout.n)),
        derivative(derivative_matrix(rule.points, rule.points)) {
    const Values zero(0.0, layout.nodes());
    Values tangent[3][3];
    for (int k = 0; k < 9; ++k) {
      const bool exists = k / 3 < layout.dimension && k % 3 < layout.dimension;
      tangent[k / 3][k % 3] = exists ? slope(of(coordinates, k % 3), k / 3) : Values(zero + (k == 8 ? 1.0 : 0.0));
    }
    for (int k = 0; k < 9; ++k) {
      const Values* u = tangent[(k / 3 + 1) % 3];
      const Values* v = tangent[(k / 3 + 2) % 3];
      normal[k / 3][k % 3] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];
    }
    jacobian = normal[0][0] * tangent[0][0] + normal[0][1] * tangent[0][1] + normal[0][2] * tangent[0][2];
    mass = jacobian;
    for (int k = 0; k < layout.nodes() * layout.dimension; ++k) {
      mass[k % layout.nodes()] *= rule.weights[layout.position(k % layout.nodes(), k / layout.nodes())];
    }
  }

  template <class T>
  [[nodiscard]] Values of(const Field<T>& field, int component) const {
    const Layout& own = field.layout;
    const auto stored =
        to_host(field.data() + component * own.points() + own.index(element, 0), (own.nodes() - 1) * lanes + 1);
    Values values(own.nodes());
    for (int node = 0; node < own.nodes(); ++node) values[node] = stored[node * lanes];
    return values;
  }
  template <class T>
  [[nodiscard]] std::vector<Values> vector_of(const Field<T>& field) const {
    std::vector<Values> parts(layout.dimension);
    for (int a = 0; a < layout.dimension; ++a) parts[a] = of(field, a);
    return parts;
  }

  [[nodiscard]] Values slope(const Values& u, int axis) const {
    return along(derivative, layout.n, layout.stride(axis), u);
  }
  [[nodiscard]] Values every_axis(const std::vector<double>& matrix, int columns, Values u) const {
    for (int a = 0, stride = 1; a < layout.dimension; ++a, stride *= static_cast<int>(matrix.size()) / columns) {
      u = along(matrix, columns, stride, u);
    }
    return u;
  }
  [[nodiscard]] std::vector<Values> gradient(const Values& u) const {
    std::vector<Values> result(layout.dimension, Values(0.0, u.size()));
    for (int a = 0; a < layout.dimension; ++a) {
      const Values scaled = slope(u, a) / jacobian;
      for (int b = 0; b < layout.dimension; ++b) result[b] += normal[a][b] * scaled;
    }
    return result;
  }
  [[nodiscard]] Values contravariant(const std::vector<Values>& u, int axis) const {
    Values sum(0.0, layout.nodes());
    for (int b = 0; b < layout.dimension; ++b) sum += normal[axis][b] * u[b];
    return sum;
  }
  [[nodiscard]] Values weak_divergence(const std::vector<Values>& u) const {
    Values sum(0.0, layout.nodes());
    for (int a = 0; a < layout.dimension; ++a) {
      sum += along(transpose(derivative, layout.n, layout.n), layout.n, layout.stride(a),
                   contravariant(u, a) * mass / jacobian);
    }
    return sum;
  }

  Layout layout;
  int element;
  Quadrature rule;
  std::vector<double> derivative;
  Values normal[3][3];
  Values jacobian;
  Values mass;
};

/// A block each of curved, extruded and affine elements, all different. High orders in 3-D have only the first.
template <class T>
class Sample {
 public:
  Sample(int dimension, int n)
      : layout{dimension, n, (dimension == 3 && n > 10 ? 1 : 3) * block_size},
        coordinates{layout, make_coordinates(layout)},
        nodal(layout, coordinates.data()),
        geometry_(nodal) {}

  [[nodiscard]] Elements<T> elements() const { return geometry_.elements(); }

  std::vector<T> random_values(Index count) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(static_cast<int>(random_() % 2001) - 1000) / 1000;
    return values;
  }
  Field<T> random(int components, const Layout& own) {
    return {own, to_device("random", random_values(components * own.points()))};
  }
  Field<T> random(int components) { return random(components, layout); }

  /// Compares the last element of each block, and the very first, with expected(oracle, component).
  template <class Expected>
  void expect(const Field<T>& found, int components, const Expected& expected) const {
    // The geometry alone carries the round-off of differentiating the coordinates.
    const double tolerance = 30 * std::numeric_limits<T>::epsilon() + 2e-15 * layout.n * layout.n;
    for (int end = 0; end <= layout.elements; end += block_size) {
      const Oracle oracle(coordinates, std::max(0, end - 1));
      for (int c = 0; c < components; ++c) {
        const Values values = expected(oracle, c);
        const Values error = oracle.of(found, c) - values;
        EXPECT_LE(std::sqrt((error * error).sum()), tolerance * std::sqrt((values * values).sum()))
            << "element " << oracle.element << ", component " << c;
      }
    }
  }

  Layout layout;
  Field<double> coordinates;
  NodalGeometry nodal;

 private:
  static Array<double> make_coordinates(const Layout& layout) {
    const std::vector<double> points = lobatto_rule(layout.n).points;
    std::vector<double> values(layout.dimension * layout.points());
    for (Index i = 0; i < layout.points(); ++i) {
      const int element = layout.element_of(i);
      const int bent_axes = std::array{layout.dimension, layout.dimension - 1, 0}[element / block_size];
      const auto r = [&](int axis) { return points[layout.position(layout.node_of(i), axis % layout.dimension)]; };
      double phase = element;
      for (int a = 0; a < bent_axes; ++a) phase += r(a);
      for (int b = 0; b < layout.dimension; ++b) {
        values[b * layout.points() + i] = (1 + 0.01 * element) * r(b) + 0.2 * r(b + 1) + 0.1 * std::sin(phase + b);
      }
    }
    return to_device("coordinates", values);
  }

  Geometry<T> geometry_;
  std::minstd_rand random_{1};
};

}  // namespace plenum::kernels::test
