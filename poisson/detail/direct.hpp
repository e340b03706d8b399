// One direct solve under one complete plan.
#pragma once
#include <map>
#include <plenum/poisson/detail/choices.hpp>
#include <plenum/poisson/detail/singular_line.hpp>

namespace plenum::poisson::detail {

/// The operators of a problem, and those of their eigenbases that have been asked for.
class Operators {
 public:
  explicit Operators(const Problem& problem);

  [[nodiscard]] const Chain& chain(int axis) const { return chains_[axis]; }
  [[nodiscard]] bool singular() const;
  const Eigenbasis& basis(int axis, Method method);

 private:
  std::array<Chain, 3> chains_;
  std::map<std::pair<int, bool>, Eigenbasis> bases_;
};

/// A rank's unknowns along each axis.
std::array<Range, 3> unknowns_of(const Problem& problem, const Plan& plan, int rank);

/// The problem must have unknowns. The constructor and solve() are collective.
class Direct {
 public:
  Direct(const Communicator& comm, const Problem& problem, Operators& operators, const Plan& plan, bool in_float);

  /// As Solver::launch_in_place.
  void solve(const Block& block, double shift, double scale);
  /// What the last solve, which had this shift, subtracted from its source before scaling it. Collective.
  [[nodiscard]] double source_mean(double shift) const;

 private:
  /// Transforms, and then the transpose that they overlap with, if there is one.
  struct Stage {
    Transforms transforms;
    std::optional<Transpose> transpose;
  };

  void solve_from(std::size_t stage, const Block& block, double shift, double scale);

  std::vector<Stage> stages_;
  std::optional<Tridiagonal> tridiagonal_;
  std::optional<SingularLine> singular_line_;
};

}  // namespace plenum::poisson::detail
