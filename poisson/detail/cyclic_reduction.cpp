// Parallel cyclic reduction: a team takes one line, and at each step every row drops its two neighbours for theirs.
// It does log2(length) times the work of Thomas's method, and pays on a GPU that has few, long lines.
#include <plenum/poisson/detail/line_kernels.hpp>

namespace plenum::poisson::detail {
namespace reduction {

struct Row {
  double lower;
  double upper;
  double excess;
  double source;
};

using Policy = Kokkos::TeamPolicy<Execution>;

struct Reduce {
  LineSet lines;
  const double* joints;
  int level;
  std::size_t bytes;

  [[nodiscard]] KOKKOS_FUNCTION Row first_row(int k, int n, Index number, double sigma, double f) const {
    Row row{lines.links[k], lines.links[k + 1], sigma * lines.masses[k], -lines.scale * lines.masses[k] * f};
    if (k == lines.length - 1 && sigma == 0) row.excess += lines.ground;
    for (int side = 0; side < 2; ++side) {
      if (k != side * (n - 1)) continue;
      double& link = side == 0 ? row.lower : row.upper;
      row.excess += link;
      if (joints != nullptr) row.source += link * joints[side * lines.count() + number];
      link = 0;
    }
    return row;
  }

  KOKKOS_FUNCTION static Row reduced(const Row* rows, int k, int n, int reach) {
    Row row{0, 0, rows[k].excess, rows[k].source};
    for (int side = 0; side < 2; ++side) {
      const int index = side == 0 ? k - reach : k + reach;
      if (index < 0 || index >= n) continue;
      const Row other = rows[index];
      const double part = (side == 0 ? rows[k].lower : rows[k].upper) / (other.lower + other.upper + other.excess);
      (side == 0 ? row.lower : row.upper) = part * (side == 0 ? other.lower : other.upper);
      row.excess += part * other.excess;
      row.source += part * other.source;
    }
    return row;
  }

  KOKKOS_FUNCTION void operator()(const Policy::member_type& team) const {
    const int number = team.league_rank();
    const int n = joints == nullptr ? lines.length : lines.length - 1;
    const double sigma = lines.sigma(number % lines.lanes, number / lines.lanes);
    double* line = lines.line(number % lines.lanes, number / lines.lanes);
    Row* const both = static_cast<Row*>(team.team_scratch(level).get_shmem(bytes));
    Row* rows = both;
    for (int k = team.team_rank(); k < n; k += team.team_size())
      rows[k] = first_row(k, n, number, sigma, line[k * lines.along]);
    for (int reach = 1; reach < n; reach *= 2) {
      team.team_barrier();
      Row* next = rows == both ? both + n : both;
      for (int k = team.team_rank(); k < n; k += team.team_size()) next[k] = reduced(rows, k, n, reach);
      rows = next;
    }
    for (int k = team.team_rank(); k < lines.length; k += team.team_size()) {
      line[k * lines.along] = k < n ? rows[k].source / rows[k].excess : joints[lines.count() + number];
    }
  }
};

}  // namespace reduction

void cyclic_reduction(const LineSet& lines, const double* joints) {
  if (lines.count() == 0) return;
  const std::size_t bytes = 2 * sizeof(reduction::Row) * lines.length;
  const reduction::Reduce kernel{lines, joints, on_gpu && bytes <= 32 * 1024 ? 0 : 1, bytes};
  const int threads = on_gpu ? 128 : device_layout ? std::min(2, Execution().concurrency()) : 1;
  reduction::Policy policy(static_cast<int>(lines.count()), threads);
  Kokkos::parallel_for("plenum::poisson::cyclic_reduction",
                       policy.set_scratch_size(kernel.level, Kokkos::PerTeam(bytes)), kernel);
}

}  // namespace plenum::poisson::detail
