// The one line of a singular problem that has no unique solution: the means over the planes. Elimination ties its last
// node to zero, which is exact once the source has lost its mean.
#pragma once
#include <plenum/poisson/detail/tridiagonal.hpp>

namespace plenum::poisson::detail {

class SingularLine {
 public:
  /// `sharers` is as for Tridiagonal.
  SingularLine(Communicator comm, const Communicator* sharers, const Chain& chain, const Modes& modes);

  /// Both take the mean from the line in a transformed block. Only the ranks that hold a part of it communicate.
  void balance_source(const Block& block) const;
  void centre_solution(const Block& block) const;
  /// What the last source lost. Collective; waits for a GPU.
  [[nodiscard]] double source_mean() const;

 private:
  void remove_mean(const Block& block, int slot) const;

  Communicator comm_;
  int axis_;
  /// The nodes that this rank holds, if any.
  Range held_;
  /// Their parts of the whole line's mass.
  Array<double> shares_;
  /// The means that were removed, and then scratch.
  Array<double> sums_;
  std::optional<DeviceSum> over_sharers_;
};

}  // namespace plenum::poisson::detail
