// From the aggregates of one level to the smoothed matrix that interpolates from the next.
#pragma once
#include <plenum/sparse/detail/csr.hpp>
#include <unordered_map>

namespace plenum::sparse::detail {

/// Numbers coarse rows on one rank: its own first, then those of other ranks as they turn up.
class CoarseColumns {
 public:
  CoarseColumns(int rank, int own) : rank_(rank), own_(own) {}

  [[nodiscard]] int own() const { return own_; }
  [[nodiscard]] int size() const { return own_ + static_cast<int>(foreign_.size()); }
  [[nodiscard]] RowId id(int column) const { return column < own_ ? row_id(rank_, column) : foreign_[column - own_]; }
  int column(RowId id) {
    if (rank_of(id) == rank_) return row_of(id);
    const auto [place, is_new] = columns_.emplace(id, size());
    if (is_new) foreign_.push_back(id);
    return place->second;
  }

 private:
  int rank_;
  int own_;
  std::vector<RowId> foreign_;
  std::unordered_map<RowId, int> columns_;
};

struct Prolongator {
  /// This rank's fine rows, and then its fine ghosts'.
  Csr csr;
  CoarseColumns columns;
  /// The other ranks' coarse rows that this rank's own fine rows use. They follow its own in `columns`.
  Ghosts ghosts;
  GlobalIndex global_coarse_rows;
};

/// Collective. Each coarse row stays on the rank of its fine ones.
Prolongator make_prolongator(const Operator& matrix, const double* diagonal);

/// The identity, with its coarse rows on one rank in each run of `rank_stride`, a power of two. Collective.
Prolongator make_gathering(const Operator& matrix, int rank_stride);

}  // namespace plenum::sparse::detail
