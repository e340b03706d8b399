#include <fmt/core.h>

#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/partition/detail/check.hpp>
#include <plenum/partition/detail/recursion.hpp>
#include <plenum/partition/detail/spread_graph.hpp>

namespace plenum::partition {
namespace {

using detail::Limits;
using detail::PartRange;
using detail::Sides;
using detail::SpreadGraph;

void check_settings(const Communicator& comm, const Settings& settings, GlobalIndex vertices) {
  const int parts = comm.max(settings.parts);
  const double imbalance = comm.max(settings.imbalance);
  const bool refine = comm.max(settings.refine);
  comm.agree([&] {
    if (settings.parts < 1 || settings.parts > vertices) {
      throw InputError(fmt::format("cannot make {} parts of {} vertices", settings.parts, vertices));
    }
    if (!(settings.imbalance >= 0 && settings.imbalance <= 1)) {
      throw InputError(
          fmt::format("the imbalance must be from 0 to 1, such as 0.03 for 3%, not {}", settings.imbalance));
    }
    if (settings.parts != parts || settings.imbalance != imbalance || settings.refine != refine) {
      throw InputError("the partition's settings differ between ranks");
    }
  });
}

// Returns how many vertices each side has, after giving one to a side that had none.
detail::Weights fill_and_count(const Communicator& comm, Sides& sides) {
  const auto own = static_cast<std::int64_t>(sides.size());
  const std::int64_t total = comm.sum(own);
  std::int64_t second = comm.sum(std::count(sides.begin(), sides.end(), 1));
  if (second == 0 || second == total) {
    if (comm.sum_before(own) == 0 && own > 0) sides[0] ^= 1;
    second = second == 0 ? 1 : total - 1;
  }
  return {total - second, second};
}

// Deals each side's vertices evenly, in their order, to its ranks.
std::vector<detail::RowId> deal(const Communicator& comm, const Sides& sides, const detail::Weights& counts,
                                const std::array<int, 2>& ranks) {
  std::vector<detail::RowId> targets(sides.size());
  for (int side = 0; side < 2; ++side) {
    const std::int64_t share = (counts[side] + ranks[side] - 1) / ranks[side];
    std::int64_t number = comm.sum_before(std::count(sides.begin(), sides.end(), side));
    for (std::size_t v = 0; v < sides.size(); ++v) {
      if (sides[v] != side) continue;
      targets[v] = detail::row_id(side * ranks[0] + static_cast<int>(number / share), static_cast<int>(number % share));
      ++number;
    }
  }
  return targets;
}

std::vector<int> divide(SpreadGraph graph, PartRange parts, const Limits& limits, bool refined) {
  const Communicator comm = graph.comm();
  if (comm.size() == 1 || parts.count == 1) return partition_locally(std::move(graph.local), parts, limits, refined);
  const detail::Window window = limits.window(graph.over_ranks(Reduction::sum, graph.local.total()), parts.count);
  Sides sides = spread_bisect(graph, window, refined);
  const detail::Weights counts = fill_and_count(comm, sides);
  const std::array<PartRange, 2> halves = parts.split(counts[0], counts[1]);
  if (parts.count == 2) {
    std::vector<int> part_of(sides.size());
    for (std::size_t v = 0; v < sides.size(); ++v) part_of[v] = parts.first + sides[v];
    return part_of;
  }
  const double fraction = static_cast<double>(halves[0].count) / parts.count;
  const int first_ranks = std::clamp(static_cast<int>(std::lround(fraction * comm.size())), 1, comm.size() - 1);
  const int side = comm.rank() < first_ranks ? 0 : 1;
  detail::Regrouped half =
      regroup(graph, deal(comm, sides, counts, {first_ranks, comm.size() - first_ranks}), comm.split(side));
  graph.local = {};
  return half.pull(divide(std::move(half.graph), halves[side], limits, refined));
}

}  // namespace

std::vector<int> partition_graph(const Communicator& comm, const Graph& graph, const Settings& settings) {
  detail::check_graph(comm, graph);
  SpreadGraph whole = detail::spread(comm, graph);
  check_settings(comm, settings, whole.global_size());
  detail::LocalGraph& local = whole.local;
  if (whole.over_ranks(Reduction::sum, local.total()) == detail::Weights{}) local.weights.assign(local.size(), {1, 0});
  const Limits limits(whole.over_ranks(Reduction::sum, local.total()),
                      whole.over_ranks(Reduction::max, local.heaviest()), settings);
  return divide(std::move(whole), {0, settings.parts}, limits, settings.refine);
}

Eigenpair fiedler_pair(const Communicator& comm, const Graph& graph, double tolerance) {
  constexpr int max_steps = 100000;
  detail::check_graph(comm, graph);
  const SpreadGraph whole = detail::spread(comm, graph);
  if (whole.global_size() < 2) throw InputError("a Fiedler vector needs at least 2 vertices");
  return spread_fiedler(whole, {tolerance, max_steps});
}

}  // namespace plenum::partition
