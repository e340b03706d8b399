#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/detail/jacobian.hpp>

namespace plenum::mesh {
namespace {

struct Shape {
  std::ptrdiff_t rows;
  std::ptrdiff_t inner;
  std::ptrdiff_t columns;
};

/// Works on `width` columns at a time, whose sums stay in a register. The last group may overlap the one before.
template <int width>
void multiply_by(const Shape& shape, const double* left, const double* right, double* product) {
  for (std::ptrdiff_t row = 0; row < shape.rows; ++row) {
    for (std::ptrdiff_t next = 0; next < shape.columns; next += width) {
      const std::ptrdiff_t first = std::min(next, shape.columns - width);
      std::array<double, width> sums{};
      for (std::ptrdiff_t k = 0; k < shape.inner; ++k) {
        const double factor = left[row * shape.inner + k];
#pragma omp simd
        for (int i = 0; i < width; ++i) sums[i] += factor * right[k * shape.columns + first + i];
      }
      std::copy(sums.begin(), sums.end(), product + row * shape.columns + first);
    }
  }
}

/// All three matrices are stored by rows.
void multiply(const Shape& shape, const double* left, const double* right, double* product) {
  if (shape.columns >= 8) {
    multiply_by<8>(shape, left, right, product);
  } else if (shape.columns >= 4) {
    multiply_by<4>(shape, left, right, product);
  } else {
    multiply_by<2>(shape, left, right, product);
  }
}

/// For a cube of so few points that loops of unknown length cost several times the arithmetic.
template <int n>
void differentiate_small(const double* matrix, const double* values, const std::array<double*, 3>& derivatives) {
  constexpr int strides[] = {1, n, n * n};
  double centred[n * n * n];
  double weights[n * n];
  for (int node = 0; node < n * n * n; ++node) centred[node] = values[node] - values[0];
  std::copy_n(matrix, n * n, weights);
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
#pragma GCC unroll 27
    for (int node = 0; node < n * n * n; ++node) {
      const int at = node / strides[axis] % n;
      double sum = 0;
      for (int k = 0; k < n; ++k) sum += weights[at * n + k] * centred[node + (k - at) * strides[axis]];
      derivatives[axis][node] = sum;
    }
  }
}

}  // namespace

Jacobian::Jacobian(const Mesh& mesh)
    : mesh_(mesh), lattice_(nodes_of(mesh)), centred_(lattice_.size()), determinants_(lattice_.size()) {
  const int n = lattice_.side;
  const std::vector<double> points = lobatto_rule(n).points;
  matrix_ = derivative_matrix(points, points);
  for (int i = 0; i < n * n; ++i) transposed_.push_back(matrix_[i % n * n + i / n]);
  for (int axis = 0; axis < 3; ++axis) {
    for (int component = 0; component < 3; ++component) {
      derivatives_[axis][component].assign(lattice_.size(), axis == component ? 1 : 0);
    }
  }
}

void Jacobian::differentiate(const double* values, int component) {
  if (lattice_.dimension == 3 && lattice_.side <= 3) {
    const auto small = lattice_.side == 2 ? differentiate_small<2> : differentiate_small<3>;
    return small(
        matrix_.data(), values,
        {derivatives_[0][component].data(), derivatives_[1][component].data(), derivatives_[2][component].data()});
  }
  // Far from the origin, the offset would drown a small element in rounding errors.
  std::transform(values, values + lattice_.size(), centred_.begin(),
                 [origin = *values](double x) { return x - origin; });
  const std::ptrdiff_t n = lattice_.side;
  multiply({lattice_.face_size(), n, n}, centred_.data(), transposed_.data(), derivatives_[0][component].data());
  for (int k = 0; k < lattice_.layers(); ++k) {
    multiply({n, n, n}, matrix_.data(), &centred_[k * n * n], &derivatives_[1][component][k * n * n]);
  }
  if (lattice_.dimension == 3)
    multiply({n, n, n * n}, matrix_.data(), centred_.data(), derivatives_[2][component].data());
}

void Jacobian::evaluate(int element) {
  const auto nodes = element_nodes(mesh_, element);
  for (int component = 0; component < lattice_.dimension; ++component)
    differentiate(nodes.component(component), component);
  // Plain pointers, so that the loop vectorises.
  const auto row = [&](int axis) {
    return std::array{derivatives_[axis][0].data(), derivatives_[axis][1].data(), derivatives_[axis][2].data()};
  };
  const auto r = row(0);
  const auto s = row(1);
  const auto t = row(2);
  double* determinant = determinants_.data();
  const int count = lattice_.size();
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    determinant[i] = r[0][i] * (s[1][i] * t[2][i] - s[2][i] * t[1][i]) +
                     r[1][i] * (s[2][i] * t[0][i] - s[0][i] * t[2][i]) +
                     r[2][i] * (s[0][i] * t[1][i] - s[1][i] * t[0][i]);
  }
}

}  // namespace plenum::mesh
