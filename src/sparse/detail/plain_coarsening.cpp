#include <algorithm>
#include <plenum/core/table_loops.hpp>
#include <plenum/sparse/detail/aggregation.hpp>
#include <plenum/sparse/detail/plain_coarsening.hpp>

namespace plenum::sparse::detail {
namespace {

// On a CPU, each short loop over members would end in a mispredicted branch.
constexpr bool restricts_by_members = plenum::detail::thread_per_point;

}  // namespace

PlainCoarsening::PlainCoarsening(const FloatRows& fine, const Ghosts& ghosts) : fine_rows_(fine.rows) {
  constexpr RowId no_row = -1;
  const Aggregates aggregates = grow_aggregates(fine, padded(fine_rows_) + ghosts.size());
  coarse_rows_ = aggregates.count;
  targets_ = aggregates.of_row;
  int* targets = targets_.data();
  const std::vector<RowId> of_ghosts = ghosts.fetch_each(
      [&](int row) { return targets[row] == Aggregates::none ? no_row : row_id(ghosts.comm.rank(), targets[row]); });
  std::vector<RowId> wanted;
  std::remove_copy(of_ghosts.begin(), of_ghosts.end(), std::back_inserter(wanted), no_row);
  const Ghosts& coarse_ghosts = coarse_ghosts_.emplace(ghosts.comm, std::move(wanted));
  const int width = coarse_rows_ + coarse_ghosts.size();
  std::replace(targets, targets + fine_rows_, Aggregates::none, width);
  std::transform(of_ghosts.begin(), of_ghosts.end(), targets + padded(fine_rows_),
                 [&](RowId id) { return id == no_row ? width : coarse_rows_ + coarse_ghosts.index_of(id); });

  // Rows in no aggregate come last. Each cursor holds a count, then a start, and at last an end.
  member_starts_ = HostArray<int>("plenum::sparse::member_starts", coarse_rows_ + 2);
  members_ = allocate_host<int>("plenum::sparse::members", fine_rows_);
  int* cursors = member_starts_.data() + 1;
  const int last = coarse_rows_;
  for (int row = 0; row < fine.rows; ++row) ++cursors[std::min(targets[row], last)];
  for (int k = 0, total = 0; k <= last; ++k) total += std::exchange(cursors[k], total);
  for (int row = 0; row < fine.rows; ++row) members_(cursors[std::min(targets[row], last)]++) = row;
  device_targets_ = on_device(targets_);
  if (!restricts_by_members) return;
  device_member_starts_ = on_device(member_starts_);
  device_members_ = on_device(members_);
}

// Most couplings stay within the aggregate and cancel. Sorting those out first keeps them from queueing for one sum.
auto PlainCoarsening::coarse_terms(const FloatRows& fine) const {
  return [&fine, starts = member_starts_.data(), members = members_.data(), targets = targets_.data()](
             int aggregate, const auto& add) {
    constexpr int room = 128;
    int outside[room];
    float couplings[room];
    int count = 0;
    double diagonal = 0;
    const auto flush = [&] {
      for (int k = 0; k < count; ++k) {
        add(outside[k], couplings[k]);
        diagonal -= couplings[k];
      }
      count = 0;
    };
    for (int k = starts[aggregate], last = starts[aggregate + 1]; k < last; ++k) {
      diagonal += fine.row_sums(members[k]);
      fine.couplings.visit_row(members[k], [&](int column, float value) {
        couplings[count] = value;
        outside[count] = targets[column];
        if ((count += static_cast<int>(targets[column] != aggregate)) == room) flush();
      });
    }
    flush();
    add(aggregate, diagonal);
  };
}

void PlainCoarsening::clear_null_rows(const FloatRows& fine, const Csr& coarse) const {
  for (int row = 0; row < coarse.rows; ++row) {
    clear_if_null(coarse, row, [&] { return 1 / static_cast<double>(fine.weights(members_(member_starts_(row)))); });
  }
}

Operator PlainCoarsening::product(const FloatRows& fine) const {
  const Csr coarse = collect_rows(coarse_rows_, coarse_rows_ + coarse_ghosts_->size(), coarse_terms(fine));
  clear_null_rows(fine, coarse);
  return {coarse, *coarse_ghosts_};
}

void PlainCoarsening::restrict_to(float* coarse, const float* fine) const {
  if (!restricts_by_members) {
    // No aggregate spans two parts.
    fill({coarse_rows_}, 0.0F, coarse);
    return for_each_part("plenum::sparse::restrict", host_parts(fine_rows_),
                         [=, targets = targets_.data(), count = coarse_rows_](int, int begin, int end) {
                           for (int row = begin; row < end; ++row) {
                             if (targets[row] < count) coarse[targets[row]] += fine[row];
                           }
                         });
  }
  const int* starts = device_member_starts_.data();
  const int* members = device_members_.data();
  for_each_index(
      "plenum::sparse::restrict", coarse_rows_, KOKKOS_LAMBDA(Index aggregate) {
        float sum = 0;
        for (int k = starts[aggregate]; k < starts[aggregate + 1]; ++k) sum += fine[members[k]];
        coarse[aggregate] = sum;
      });
}

void PlainCoarsening::prolong_from(const float* coarse, float* fine) const {
  // Piecewise constants overstate the energy of a smooth error, and so correct too little of it.
  constexpr float over_correction = 1.8F;
  const int* targets = device_targets_.data();
  const int count = coarse_rows_;
  for_each(
      "plenum::sparse::prolong", {fine_rows_}, KOKKOS_LAMBDA(At at) {
        const bool has_aggregate = targets[at.i] < count;
        fine[at.i] += (has_aggregate ? over_correction : 0.0F) * coarse[has_aggregate ? targets[at.i] : 0];
      });
}

}  // namespace plenum::sparse::detail
