// The step from the finest level of a large matrix to the next, by plain aggregation. It reads the smoother's float
// matrix, so that set-up needs no other copy. That has the row sums apart, which keeps the coarse ones accurate.
#pragma once
#include <plenum/sparse/detail/smoother.hpp>

namespace plenum::sparse::detail {

class PlainCoarsening {
 public:
  /// Collective. `ghosts` are the fine matrix's.
  PlainCoarsening(const FloatRows& fine, const Ghosts& ghosts);

  /// The coarse matrix. Its pattern follows from the fine one's alone.
  [[nodiscard]] Operator product(const FloatRows& fine) const;
  /// Frees what only product() needs.
  void end_products() { member_starts_ = members_ = {}; }

  void restrict_to(float* coarse, const float* fine) const;
  /// Adds to `fine`.
  void prolong_from(const float* coarse, float* fine) const;

 private:
  [[nodiscard]] auto coarse_terms(const FloatRows& fine) const;
  void clear_null_rows(const FloatRows& fine, const Csr& coarse) const;

  int fine_rows_;
  int coarse_rows_ = 0;
  std::optional<Ghosts> coarse_ghosts_;
  /// The coarse column of each fine column; one past the last for a row in no aggregate.
  HostArray<int> targets_;
  /// Aggregate k has members_[member_starts_[k]] to members_[member_starts_[k + 1] - 1].
  HostArray<int> member_starts_;
  HostArray<int> members_;
  Array<int> device_targets_;
  Array<int> device_member_starts_;
  Array<int> device_members_;
};

}  // namespace plenum::sparse::detail
