#include <algorithm>
#include <cmath>
#include <numeric>
#include <plenum/sparse/detail/aggregation.hpp>
#include <plenum/sparse/detail/prolongator.hpp>

namespace plenum::sparse::detail {
namespace {

constexpr RowId no_row = -1;

struct Ownership {
  /// Of this rank's first aggregate.
  RowId first;
  int own_rows;
};

// The middle one of each run, so that every stride has holders of its own and none collects a level from each.
int holder_for(const Communicator& comm, int stride) {
  const int first = comm.rank() / stride * stride;
  int middle = stride / 2;
  while (first + middle >= comm.size()) middle /= 2;
  return first + middle;
}

Ownership hand_over(const Communicator& comm, int rows, int leader) {
  Mail<int> first_rows;
  int total = 0;
  for (const auto& [rank, count] : comm.deliver(Mail<int>{{leader, std::vector<int>(rows > 0 ? 1 : 0, rows)}}))
    first_rows[rank] = {std::exchange(total, total + count[0])};
  first_rows = comm.deliver(first_rows);
  return {row_id(leader, rows > 0 ? first_rows[leader][0] : 0), total};
}

// One damped Jacobi step on the plain rows, with weak entries moved to the diagonal so that it spreads only along
// strong ones.
Csr smoothed_rows(const Csr& matrix, const double* diagonal, const std::vector<char>& strong, const int* targets,
                  int width) {
  constexpr double damping = 0.8;  // 4/3 over the largest eigenvalue, which is near 1.7 on coarse levels
  return collect_rows(matrix.rows, width, [&](int row, const auto& add) {
    double row_sum = 0;
    double pulls = 0;
    for (Index k = matrix.starts(row); k < matrix.starts(row + 1); ++k) {
      row_sum += matrix.values(k);
      pulls -= strong[k] * matrix.values(k);
    }
    const double filtered = std::max(std::abs(pulls), std::copysign(1.0, diagonal[row]) * (row_sum + pulls));
    const double scale = pulls == 0 ? 0 : damping / std::copysign(filtered, diagonal[row]);
    add(targets[row], 1 - scale * (row_sum + pulls));
    for (Index k = matrix.starts(row); k < matrix.starts(row + 1); ++k) {
      add(strong[k] != 0 ? targets[matrix.columns(k)] : width, -scale * matrix.values(k));
    }
  });
}

struct LentEntry {
  RowId fine_row;
  RowId coarse_row;
  double value;
};

Csr with_ghost_rows(const Csr& own, const Ghosts& ghosts, CoarseColumns& columns) {
  if (ghosts.comm.size() == 1) return own;
  Mail<LentEntry> outgoing;
  auto lent = ghosts.lent.begin();
  for (const ExchangePlan::Neighbour& neighbour : ghosts.neighbours) {
    for (const auto end = lent + neighbour.send_count; lent != end; ++lent) {
      for (Index k = own.starts(*lent); k < own.starts(*lent + 1); ++k) {
        outgoing[neighbour.rank].push_back(
            {row_id(ghosts.comm.rank(), *lent), columns.id(own.columns(k)), own.values(k)});
      }
    }
  }
  const Mail<LentEntry> incoming = ghosts.comm.deliver(outgoing);
  const HostArray<Index> lengths("plenum::sparse::starts", own.rows + ghosts.size() + 1);
  for (int row = 0; row < own.rows; ++row) lengths(row) = own.starts(row + 1) - own.starts(row);
  for (const auto& [rank, entries] : incoming) {
    for (const LentEntry& entry : entries) ++lengths(own.rows + ghosts.index_of(entry.fine_row));
  }
  Csr all(lengths, 0);
  Index next = own.entries();
  std::copy_n(own.columns.data(), next, all.columns.data());
  std::copy_n(own.values.data(), next, all.values.data());
  // They arrive in the order of the ghosts.
  for (const auto& [rank, entries] : incoming) {
    for (const LentEntry& entry : entries) {
      all.columns(next) = columns.column(entry.coarse_row);
      all.values(next++) = entry.value;
    }
  }
  all.width = columns.size();
  return all;
}

/// Piecewise constant. If it `will_spread`, its ghosts include the aggregates of the fine ghosts. A row in no aggregate
/// has a column past the last.
Prolongator unsmoothed(const Operator& matrix, const Aggregates& aggregates, Ownership ownership, bool will_spread) {
  const Communicator& comm = matrix.ghosts.comm;
  const int rows = matrix.csr.rows;
  const std::vector<RowId> of_ghosts = matrix.ghosts.fetch_each([&](int row) {
    return aggregates.of_row(row) == Aggregates::none ? no_row : ownership.first + aggregates.of_row(row);
  });
  std::vector<RowId> foreign;
  const auto is_foreign = [&](RowId id) { return id != no_row && rank_of(id) != comm.rank(); };
  if (will_spread) std::copy_if(of_ghosts.begin(), of_ghosts.end(), std::back_inserter(foreign), is_foreign);
  for (int k = 0; is_foreign(ownership.first) && k < aggregates.count; ++k) foreign.push_back(ownership.first + k);
  const Ghosts ghosts(comm, std::move(foreign));
  CoarseColumns columns(comm.rank(), ownership.own_rows);
  for (const RowId id : ghosts.ids) columns.column(id);

  // Aggregates are consecutive in either numbering.
  const HostArray<int> targets = allocate_host<int>("plenum::sparse::targets", rows + of_ghosts.size());
  const int first = aggregates.count == 0 ? 0 : columns.column(ownership.first);
  for (std::size_t k = 0; k < of_ghosts.size(); ++k)
    targets(rows + k) = of_ghosts[k] == no_row ? -1 : columns.column(of_ghosts[k]);
  const int width = columns.size();
  for (int row = 0; row < rows; ++row)
    targets(row) = aggregates.of_row(row) == Aggregates::none ? width : first + aggregates.of_row(row);
  std::replace(targets.data() + rows, targets.data() + targets.size(), -1, width);

  const HostArray<Index> lengths = allocate_host<Index>("plenum::sparse::starts", targets.size() + 1);
  std::fill_n(lengths.data(), targets.size(), 1);
  const Csr csr(lengths, width);
  std::copy_n(targets.data(), targets.size(), csr.columns.data());
  std::fill_n(csr.values.data(), targets.size(), 1.0);
  return {csr, columns, ghosts, comm.sum(GlobalIndex{aggregates.count})};
}

}  // namespace

Prolongator make_prolongator(const Operator& matrix, const double* diagonal) {
  const std::vector<char> strong = strong_entries(matrix, diagonal);
  const Aggregates aggregates = neighbourhood_aggregates(matrix.csr, diagonal, strong);
  Prolongator result = unsmoothed(matrix, aggregates, {row_id(matrix.ghosts.comm.rank(), 0), aggregates.count}, true);
  const Csr own = smoothed_rows(matrix.csr, diagonal, strong, result.csr.columns.data(), result.csr.width);
  result.csr = with_ghost_rows(own, matrix.ghosts, result.columns);
  return result;
}

Prolongator make_gathering(const Operator& matrix, int rank_stride) {
  const Communicator& comm = matrix.ghosts.comm;
  const int rows = matrix.csr.rows;
  const Aggregates singles{allocate_host<int>("plenum::sparse::aggregates", rows), rows};
  std::iota(singles.of_row.data(), singles.of_row.data() + rows, 0);
  return unsmoothed(matrix, singles, hand_over(comm, rows, holder_for(comm, rank_stride)), false);
}

}  // namespace plenum::sparse::detail
