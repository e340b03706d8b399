// The one line of a singular problem that elimination cannot solve: the means over the planes.
#pragma once
#include <plenum/poisson/detail/tridiagonal.hpp>

namespace plenum::poisson::detail {

class SingularLine {
 public:
  SingularLine(Communicator comm, Chain chain, const Modes& modes);

  /// Reads the line from a transformed source, solves it on every rank and returns the mean that it had to subtract.
  double solve(const Block& block, double scale);
  /// Puts the solution, which has zero mean, in its place.
  void write(const Block& block) const;

 private:
  [[nodiscard]] Block line_of(const Block& block) const;
  [[nodiscard]] Block own_part() const;

  Communicator comm_;
  Chain chain_;
  int axis_;
  /// The nodes that this rank holds, if any.
  Range held_;
  Staged values_;
};

}  // namespace plenum::poisson::detail
