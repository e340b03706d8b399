#include <gtest/gtest.h>

#include <cmath>
#include <plenum/core/eigen.hpp>

namespace plenum {
namespace {

TEST(Eigen, FindsTheModesOfTheSecondDifference) {
  const int n = 17;
  const double mass = 4;
  const double angle = std::acos(-1.0) / (n + 1);
  std::vector<double> stiffness(n * n);
  for (int k = 0; k < n * n; ++k) stiffness[k] = k / n == k % n ? 2 : std::abs(k / n - k % n) == 1 ? -1 : 0;
  const Eigensystem system = symmetric_eigensystem(stiffness, std::vector<double>(n, mass));
  for (int k = 0; k < n; ++k) {
    EXPECT_NEAR(system.values[k], (2 - 2 * std::cos(angle * (k + 1))) / mass, 1e-14);
    const double scale = std::copysign(std::sqrt(2 / (mass * (n + 1))), system.vectors[k]);
    for (int i = 0; i < n; ++i)
      EXPECT_NEAR(system.vectors[i * n + k], scale * std::sin(angle * (k + 1) * (i + 1)), 1e-13);
  }
}

}  // namespace
}  // namespace plenum
