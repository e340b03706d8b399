#include <algorithm>
#include <cmath>
#include <plenum/sparse/detail/dense_inverse.hpp>

namespace plenum::sparse::detail {

// Gauss-Jordan elimination in place. Pivots stay on the diagonal, which is
// stable for the matrices that AMG suits and keeps a symmetric inverse symmetric.
Csr dense_inverse(const Csr& matrix) {
  constexpr double null_pivot = 1e-11;
  const int n = matrix.rows;
  const HostArray<Index> lengths("plenum::sparse::starts", n + 1);
  std::fill_n(lengths.data(), n, n);
  Csr inverse(lengths, n);
  double* a = inverse.values.data();
  std::fill_n(a, n * n, 0.0);
  std::vector<double> largest(n);
  for (int row = 0; row < n; ++row) {
    for (Index k = matrix.starts(row); k < matrix.starts(row + 1); ++k) {
      a[row * n + matrix.columns(k)] = matrix.values(k);
      largest[row] = std::max(largest[row], std::abs(matrix.values(k)));
    }
  }
  for (int pivot = 0; pivot < n; ++pivot) {
    double* pivot_row = a + pivot * n;
    const double scale = std::abs(pivot_row[pivot]) > null_pivot * largest[pivot] ? 1 / pivot_row[pivot] : 0;
    pivot_row[pivot] = 1;
    for (int j = 0; j < n; ++j) pivot_row[j] *= scale;
    for (int row = 0; row < n; ++row) {
      if (row == pivot) continue;
      const double factor = std::exchange(a[row * n + pivot], 0);
      for (int j = 0; j < n; ++j) a[row * n + j] -= factor * pivot_row[j];
    }
  }
  for (int k = 0; k < n * n; ++k) inverse.columns(k) = k % n;
  return inverse;
}

}  // namespace plenum::sparse::detail
