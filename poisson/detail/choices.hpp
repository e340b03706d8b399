// The plans that could solve a problem, and what each should cost by its operation count.
#pragma once
#include <plenum/poisson/detail/eigenbasis.hpp>

namespace plenum::poisson::detail {

/// The parts that the axes play under a plan.
struct Roles {
  /// Transformed first; every rank holds it whole.
  int first;
  /// Transformed after a transpose, if it is split.
  int second;
  /// Solved by elimination.
  int line;
  /// Ranks along each axis.
  std::array<int, 3> parts;

  explicit Roles(const Plan& plan);
};

struct Choice {
  Plan plan;
  /// In multiply-adds, or their like in time, per cell.
  double cost;
};

/// Every complete plan that agrees with `pinned`, cheapest first. Throws an InputError if there is none.
std::vector<Choice> choices(const Problem& problem, int rank_count, const Plan& pinned);

}  // namespace plenum::poisson::detail
