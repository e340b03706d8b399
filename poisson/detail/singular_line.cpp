#include <numeric>
#include <plenum/poisson/detail/singular_line.hpp>

namespace plenum::poisson::detail {
namespace singular {

/// A line is summed in this many runs, whatever the number of threads, so that the result does not depend on it.
constexpr int runs = 32;

/// The second mean of the source is the rounding error of the first, which would otherwise all land in the last row.
enum Slot { of_source, of_remainder, of_solution, slots };

/// A sum that keeps its rounding errors (Knuth's two-sum), since a GPU has no long double.
struct WideSum {
  double high = 0;
  double low = 0;

  KOKKOS_FUNCTION void add(double term) {
    const double sum = high + term;
    const double taken = sum - high;
    low += (high - (sum - taken)) + (term - taken);
    high = sum;
  }
};

using Policy = Kokkos::TeamPolicy<Execution>;

struct Line {
  double* values;
  Index stride;
  int length;
  double* mean;
};

/// Sets the line's mean to this rank's part of it. It is the work of one team.
struct Weigh {
  Line line;
  const double* shares;
  double* run_sums;

  KOKKOS_FUNCTION void operator()(const Policy::member_type& team) const {
    for (int run = team.team_rank(); run < runs; run += team.team_size()) {
      WideSum sum;
      for (int k = run; k < line.length; k += runs) sum.add(shares[k] * line.values[k * line.stride]);
      run_sums[2 * run] = sum.high;
      run_sums[2 * run + 1] = sum.low;
    }
    team.team_barrier();
    if (team.team_rank() > 0) return;
    WideSum sum;
    for (int part = 0; part < 2 * runs; ++part) sum.add(run_sums[part]);
    *line.mean = sum.high + sum.low;
  }
};

void subtract_mean(const Line line) {
  for_each_index(
      "plenum::poisson::subtract_mean", line.length,
      KOKKOS_LAMBDA(Index k) { line.values[k * line.stride] -= *line.mean; });
}

}  // namespace singular

SingularLine::SingularLine(Communicator comm, const Communicator* sharers, const Chain& chain, const Modes& modes)
    : comm_(std::move(comm)),
      axis_(modes.axis),
      held_(modes.ranges[axis_]),
      sums_(allocate<double>("plenum::poisson::singular_sums", singular::slots + 2 * singular::runs)) {
  for (const int axis : other_axes(axis_)) {
    if (modes.ranges[axis].first > 0 || modes.ranges[axis].count == 0) held_ = {};
  }
  const long double total = std::accumulate(chain.masses.begin(), chain.masses.end(), 0.0L);
  std::vector<double> shares(held_.count);
  for (int k = 0; k < held_.count; ++k) shares[k] = static_cast<double>(chain.masses[held_.first + k] / total);
  shares_ = to_device("plenum::poisson::shares", shares);
  if (sharers != nullptr) over_sharers_.emplace(*sharers, 1);
}

void SingularLine::remove_mean(const Block& block, int slot) const {
  if (held_.count == 0) return;
  const singular::Line line{block.data, block.stride[axis_], held_.count, sums_.data() + slot};
  const int threads = on_gpu ? singular::runs : device_layout ? std::min(2, Execution().concurrency()) : 1;
  Kokkos::parallel_for("plenum::poisson::singular_mean", singular::Policy(1, threads),
                       singular::Weigh{line, shares_.data(), sums_.data() + singular::slots});
  if (over_sharers_) over_sharers_->apply(line.mean);
  singular::subtract_mean(line);
}

void SingularLine::balance_source(const Block& block) const {
  remove_mean(block, singular::of_source);
  remove_mean(block, singular::of_remainder);
}

void SingularLine::centre_solution(const Block& block) const { remove_mean(block, singular::of_solution); }

double SingularLine::source_mean() const {
  const std::vector<double> means = to_host(sums_.data(), singular::slots);
  return comm_.sum(held_.first == 0 ? means[singular::of_source] + means[singular::of_remainder] : 0.0);
}

}  // namespace plenum::poisson::detail
