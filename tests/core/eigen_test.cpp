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

// Entries of V^T M V - I, for every `step`-th vector against all.
double worst_overlap(const Chain& chain, const Eigensystem& system, int step) {
  const int n = chain.size();
  double worst = 0;
  for (int a = 0; a < n; a += step) {
    std::vector<double> sums(n);
    for (int i = 0; i < n; ++i) {
      for (int b = 0; b < n; ++b) sums[b] += chain.masses[i] * system.vectors[i * n + a] * system.vectors[i * n + b];
    }
    sums[a] -= 1;
    for (const double sum : sums) worst = std::abs(sum) <= worst ? worst : std::abs(sum);
  }
  return worst;
}

TEST(Eigen, FindsAChainsSmallestValuesToFullRelativeAccuracy) {
  const int n = 256;
  for (const bool ring : {false, true}) {
    Chain chain{std::vector<double>(n, 1.0), std::vector<double>(n + 1, 1.0), ring};
    if (!ring) chain.links.front() = chain.links.back() = 0;
    const Eigensystem system = symmetric_eigensystem(chain);
    for (int k = 0; k < n; ++k) {
      const double exact = 4 * std::pow(std::sin(std::acos(-1.0) * (ring ? (k + 1) / 2 * 2 : k) / (2 * n)), 2);
      EXPECT_NEAR(system.values[k], exact, 2e-15 * exact);
    }
    EXPECT_LT(worst_overlap(chain, system, 7), 5e-15);
  }
}

// Its ends mirror each other, so the modes that cling to them come in pairs that agree in every digit.
TEST(Eigen, SeparatesTheModesOfAGradedChainAsTheDenseSolverDoes) {
  const int n = 40;
  Chain chain{std::vector<double>(n), std::vector<double>(n + 1)};
  for (int i = 0; i <= n; ++i) chain.links[i] = std::pow(0.4, std::min(i, n - i));
  std::vector<double> stiffness(n * n);
  for (int i = 0; i < n; ++i) {
    chain.masses[i] = 2 / (chain.links[i] + chain.links[i + 1]);
    stiffness[i * n + i] = chain.links[i] + chain.links[i + 1];
    if (i > 0) stiffness[i * n + i - 1] = stiffness[(i - 1) * n + i] = -chain.links[i];
  }
  const Eigensystem system = symmetric_eigensystem(chain);
  const Eigensystem dense = symmetric_eigensystem(stiffness, chain.masses);
  EXPECT_GT(dense.values.back() / dense.values.front(), 1e15);
  for (int k = 0; k < n; ++k) EXPECT_NEAR(system.values[k] / dense.values[k], 1, 1e-13);
  EXPECT_LT(worst_overlap(chain, system, 1), 5e-15);
}

TEST(Eigen, KeepsSmoothModesOrthogonalBetweenFreeEndsOfTinyCells) {
  const int n = 64;
  Chain chain{std::vector<double>(n), std::vector<double>(n + 1)};
  for (int i = 0; i < n; ++i) chain.masses[i] = std::pow(1.6, std::min(i, n - i));
  for (int i = 1; i < n; ++i) chain.links[i] = 2 / (chain.masses[i - 1] + chain.masses[i]);
  EXPECT_LT(worst_overlap(chain, symmetric_eigensystem(chain), 1), 5e-15);
}

}  // namespace
}  // namespace plenum
