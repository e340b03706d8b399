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

// Whether side 1 lies mostly on the lower ranks, so that fewer vertices move if it stays there.
bool second_side_is_lower(const Communicator& comm, const Sides& sides, const detail::Weights& counts) {
  const auto second = static_cast<double>(std::count(sides.begin(), sides.end(), 1));
  const double first = static_cast<double>(sides.size()) - second;
  return comm.sum(comm.rank() * (first / static_cast<double>(counts[0]) - second / static_cast<double>(counts[1]))) > 0;
}

struct RankRange {
  int first;
  int count;
};

// Deals each side's vertices evenly, in their order, to its ranks.
std::vector<int> deal(const Communicator& comm, const Sides& sides, const detail::Weights& counts,
                      const std::array<RankRange, 2>& ranges) {
  std::vector<int> ranks(sides.size());
  for (int side = 0; side < 2; ++side) {
    const std::int64_t share = (counts[side] + ranges[side].count - 1) / ranges[side].count;
    std::int64_t number = comm.sum_before(std::count(sides.begin(), sides.end(), side));
    for (std::size_t v = 0; v < sides.size(); ++v) {
      if (sides[v] == side) ranks[v] = ranges[side].first + static_cast<int>(number++ / share);
    }
  }
  return ranks;
}

// If `spent` is not null, it holds the graph and is emptied as soon as the halves have been made.
std::vector<int> divide(const SpreadGraph& graph, PartRange parts, const Limits& limits, bool refined,
                        detail::LocalGraph* spent) {
  const Communicator& comm = graph.comm();
  const auto locally = [&](const detail::LocalGraph& whole) {
    return partition_locally(whole, parts, limits, refined);
  };
  if (comm.size() == 1 || parts.count == 1) return locally(graph.local);
  if (graph.global_size() <= detail::small_size) return on_one_rank(graph, locally);
  const detail::Window window = limits.window(graph.over_ranks(Reduction::sum, graph.local.total()), parts.count);
  Sides sides = spread_bisect(graph, window, refined);
  const detail::Weights counts = fill_and_count(comm, sides);
  const std::array<PartRange, 2> halves = parts.split(counts[0], counts[1]);
  if (parts.count == 2) {
    std::vector<int> part_of(sides.size());
    for (std::size_t v = 0; v < sides.size(); ++v) part_of[v] = parts.first + sides[v];
    return part_of;
  }
  const int lower = second_side_is_lower(comm, sides, counts) ? 1 : 0;
  const double fraction = static_cast<double>(halves[lower].count) / parts.count;
  const int lower_ranks = std::clamp(static_cast<int>(std::lround(fraction * comm.size())), 1, comm.size() - 1);
  std::array<RankRange, 2> ranges{};
  ranges[lower] = {0, lower_ranks};
  ranges[1 - lower] = {lower_ranks, comm.size() - lower_ranks};
  detail::Moved half = move_vertices(graph, deal(comm, sides, counts, ranges), lower_ranks);
  half.targets = std::vector<detail::RowId>();
  if (spent != nullptr) *spent = {};
  const int side = comm.rank() < lower_ranks ? lower : 1 - lower;
  return half.route.pull(divide(half.graph, halves[side], limits, refined, &half.graph.local));
}

std::vector<int> partition_spread(SpreadGraph whole, const Settings& settings, Quality* quality) {
  check_settings(whole.comm(), settings, whole.global_size());
  detail::LocalGraph& local = whole.local;
  detail::Weights total = whole.over_ranks(Reduction::sum, local.total());
  if (total == detail::Weights{}) {
    local.weights.assign(local.size(), {1, 0});
    total[0] = whole.global_size();
  }
  const Limits limits(total, whole.over_ranks(Reduction::max, local.heaviest()), settings);
  std::vector<int> part_of = divide(whole, {0, settings.parts}, limits, settings.refine, quality ? nullptr : &local);
  if (quality != nullptr) *quality = measure_spread(whole, part_of, settings.parts);
  return part_of;
}

}  // namespace

std::vector<int> detail::partition_share(const Communicator& comm, Share share, const Settings& settings,
                                         Quality* quality) {
  return partition_spread(spread(comm, std::move(share)), settings, quality);
}

std::vector<int> partition_graph(const Communicator& comm, const Graph& graph, const Settings& settings) {
  detail::check_graph(comm, graph);
  return partition_spread(detail::spread(comm, graph), settings, nullptr);
}

Eigenpair fiedler_pair(const Communicator& comm, const Graph& graph, double tolerance) {
  constexpr int max_steps = 100000;
  detail::check_graph(comm, graph);
  const SpreadGraph whole = detail::spread(comm, graph);
  if (whole.global_size() < 2) throw InputError("a Fiedler vector needs at least 2 vertices");
  return spread_fiedler(whole, {tolerance, max_steps});
}

}  // namespace plenum::partition
