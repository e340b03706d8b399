#include <algorithm>
#include <plenum/core/quadrature.hpp>
#include <plenum/kernels/basis.hpp>

namespace plenum::kernels {
namespace {

template <class T>
Array<T> rounded(const std::vector<double>& values) {
  return to_device("plenum::kernels::basis", std::vector<T>(values.begin(), values.end()));
}

}  // namespace

template <class T>
Array<T> fold(const std::vector<double>& matrix, int rows, int columns) {
  std::vector<double> folded;
  for (int i = 0; 2 * i < rows; ++i) {
    const double* row = &matrix[i * columns];
    for (int j = 0; j < columns / 2; ++j) folded.push_back((row[j] + row[columns - 1 - j]) / 2);
    if (columns % 2 == 1) folded.push_back(row[columns / 2]);
    for (int j = 0; j < columns / 2; ++j) folded.push_back((row[j] - row[columns - 1 - j]) / 2);
  }
  return rounded<T>(folded);
}

std::vector<double> transpose(const std::vector<double>& matrix, int rows, int columns) {
  std::vector<double> result(matrix.size());
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) result[j * rows + i] = matrix[i * columns + j];
  }
  return result;
}

template <class T>
Basis<T>::Basis(int n) {
  const int m = gauss_points(n);
  const Quadrature lobatto = lobatto_rule(n);
  const Quadrature gauss = gauss_rule(m);
  const auto derivative = derivative_matrix(lobatto.points, lobatto.points);
  auto adjoint = transpose(derivative, n, n);
  for (int i = 0; i < n * n; ++i) adjoint[i] *= lobatto.weights[i % n] / lobatto.weights[i / n];
  const auto to_gauss = interpolation_matrix(lobatto.points, gauss.points);
  auto from_gauss = transpose(to_gauss, m, n);
  for (int i = 0; i < n * m; ++i) from_gauss[i] *= gauss.weights[i % m];
  std::vector<double> inverse_spacing(n);
  for (int i = 0; i < n; ++i) {
    const int before = std::max(i - 1, 0);
    const int after = std::min(i + 1, n - 1);
    inverse_spacing[i] = (after - before) / (lobatto.points[after] - lobatto.points[before]);
  }
  view_.weights = keep(rounded<T>(lobatto.weights));
  view_.inverse_spacing = keep(rounded<T>(inverse_spacing));
  view_.derivative = keep(fold<T>(derivative, n, n));
  view_.derivative_adjoint = keep(fold<T>(adjoint, n, n));
  view_.to_gauss = keep(fold<T>(to_gauss, m, n));
  view_.derivative_to_gauss = keep(fold<T>(derivative_matrix(lobatto.points, gauss.points), m, n));
  view_.from_gauss = keep(fold<T>(from_gauss, n, m));
}

template Array<float> fold(const std::vector<double>&, int, int);
template Array<double> fold(const std::vector<double>&, int, int);
template class Basis<float>;
template class Basis<double>;

}  // namespace plenum::kernels
