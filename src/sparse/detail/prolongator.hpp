// From the aggregates of one level to the matrix that interpolates from the next.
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

enum class Coarsening { plain, smoothed };

struct Prolongator {
  Coarsening kind;
  /// The column of the aggregate of each fine row, then of each fine ghost; csr.width for a row in none.
  HostArray<int> targets;
  /// With the same rows. That of a plain prolongator has only its width, since the targets say the rest.
  Csr csr;
  CoarseColumns columns;
  /// The other ranks' coarse rows that this rank's own fine rows use. They follow its own in `columns`.
  Ghosts ghosts;
  GlobalIndex global_coarse_rows;
  /// Only every so many ranks holds coarse rows.
  int rank_stride;

  /// The whole matrix, of either kind.
  [[nodiscard]] Csr matrix() const;
};

/// Collective. When too few rows per rank would be left, the coarse ones are given to fewer ranks than `rank_stride`
/// leaves; that needs a smoothed prolongator.
Prolongator make_prolongator(const Operator& matrix, const double* diagonal, Coarsening kind, int rank_stride);

}  // namespace plenum::sparse::detail
