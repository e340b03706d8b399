// Cyclic Jacobi rotations, which keep the relative accuracy of small eigenvalues.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <plenum/core/eigen.hpp>

namespace plenum {
namespace {

void rotate(double* first, double* second, int count, int stride, double cosine, double sine) {
  for (int k = 0; k < count * stride; k += stride) {
    const double kept = first[k];
    first[k] = cosine * kept - sine * second[k];
    second[k] = sine * kept + cosine * second[k];
  }
}

// Returns whether anything was left to rotate.
bool sweep(int n, std::vector<double>& a, std::vector<double>& vectors) {
  bool rotated = false;
  for (int p = 0; p < n; ++p) {
    for (int q = p + 1; q < n; ++q) {
      const double coupling = a[p * n + q];
      const double scale = std::sqrt(std::abs(a[p * n + p] * a[q * n + q]));
      if (std::abs(coupling) <= std::numeric_limits<double>::epsilon() * scale) continue;
      const double cotangent = (a[q * n + q] - a[p * n + p]) / (2 * coupling);
      const double tangent = std::copysign(1.0, cotangent) / (std::abs(cotangent) + std::hypot(1.0, cotangent));
      const double cosine = 1 / std::hypot(1.0, tangent);
      rotate(&a[p], &a[q], n, n, cosine, tangent * cosine);
      rotate(&a[p * n], &a[q * n], n, 1, cosine, tangent * cosine);
      rotate(&vectors[p], &vectors[q], n, n, cosine, tangent * cosine);
      a[p * n + q] = a[q * n + p] = 0;
      rotated = true;
    }
  }
  return rotated;
}

}  // namespace

Eigensystem symmetric_eigensystem(std::vector<double> stiffness, const std::vector<double>& mass) {
  const int n = static_cast<int>(mass.size());
  std::vector<double> vectors(stiffness.size());
  for (int i = 0; i < n; ++i) {
    vectors[i * n + i] = 1 / std::sqrt(mass[i]);
    for (int j = 0; j < n; ++j) stiffness[i * n + j] /= std::sqrt(mass[i] * mass[j]);
  }
  constexpr int max_sweeps = 50;
  for (int done = 0; done < max_sweeps && sweep(n, stiffness, vectors);) ++done;

  std::vector<int> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](int a, int b) { return stiffness[a * n + a] < stiffness[b * n + b]; });
  Eigensystem sorted{std::vector<double>(n), std::vector<double>(vectors.size())};
  for (int k = 0; k < n; ++k) {
    sorted.values[k] = stiffness[order[k] * n + order[k]];
    for (int i = 0; i < n; ++i) sorted.vectors[i * n + k] = vectors[i * n + order[k]];
  }
  return sorted;
}

}  // namespace plenum
