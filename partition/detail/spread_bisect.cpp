// Bisection across ranks. Rank 0 cuts the coarsest graph, and refines a band about the cut of each finer one.
#include <plenum/partition/detail/bisect.hpp>
#include <plenum/partition/detail/spread_graph.hpp>

namespace plenum::partition::detail {
namespace {

/// The most vertices of a graph that one rank takes whole.
constexpr GlobalIndex small_size = 8192;

Regrouped gather(const SpreadGraph& graph) {
  std::vector<RowId> targets(graph.local.size());
  auto row = static_cast<int>(graph.comm().sum_before(graph.local.size()));
  for (RowId& target : targets) target = row_id(0, row++);
  return regroup(graph, targets, graph.comm());
}

// The next graph on the way down: a coarser one, or all on rank 0 once it is small or will shrink no further.
std::pair<Regrouped, bool> descend(const SpreadGraph& graph) {
  const GlobalIndex size = graph.global_size();
  if (size > small_size) {
    Regrouped coarse = coarsen(graph);
    if (coarse.graph.global_size() < size - size / 50) return {std::move(coarse), false};
  }
  return {gather(graph), true};
}

Weights side_0_of(const SpreadGraph& graph, const Sides& sides) {
  return graph.over_ranks(Reduction::sum, weight_of_side_0(graph.local, sides));
}

// Marks up to `quota` vertices, in layers from the cut.
Sides band_about_cut(const SpreadGraph& graph, const Sides& sides, int quota) {
  constexpr int layers = 4;
  const LocalGraph& local = graph.local;
  Sides in_band(local.size());
  for (int layer = 0; layer < layers; ++layer) {
    const Sides known = graph.with_ghosts(layer == 0 ? sides : in_band);
    for (int v = 0; v < local.size() && quota > 0; ++v) {
      const auto differs = [&](const Edge& edge) { return known[edge.to] != known[v]; };
      if (in_band[v] != 0 || std::none_of(local.row(v).begin(), local.row(v).end(), differs)) continue;
      in_band[v] = 1;
      --quota;
    }
  }
  return in_band;
}

// For when the band has too little of a weight to restore the balance, or there is no cut.
void add_ballast(const SpreadGraph& graph, const Sides& sides, const Window& window, int quota, Sides& in_band) {
  const Weights weight = side_0_of(graph, sides);
  for (int v = 0; v < graph.local.size() && quota > 0; ++v) {
    Weights after = weight;
    add(after, graph.local.weights[v], 2 * sides[v] - 1);
    if (in_band[v] != 0 || window.violation(after) >= window.violation(weight)) continue;
    in_band[v] = 1;
    --quota;
  }
}

// What lies outside the band becomes two anchors, one for each side.
void refine_band(const SpreadGraph& graph, const Sides& in_band, const Window& window, Moves moves, Sides& sides) {
  constexpr int anchors = 2;
  const Communicator& comm = graph.comm();
  const std::int64_t count = std::count(in_band.begin(), in_band.end(), 1);
  if (comm.sum(count) == 0) return;
  auto row = static_cast<int>(anchors + comm.sum_before(count));
  std::vector<RowId> targets(sides.size());
  Mail<std::uint8_t> to_first;
  for (std::size_t v = 0; v < sides.size(); ++v) {
    targets[v] = row_id(0, in_band[v] != 0 ? row++ : sides[v]);
    if (in_band[v] != 0) to_first[0].push_back(sides[v]);
  }
  const Regrouped band = regroup(graph, targets, comm);
  Sides band_sides{0, 1};
  for (const auto& [from, some] : comm.deliver(to_first)) band_sides.insert(band_sides.end(), some.begin(), some.end());
  if (comm.rank() == 0) {
    const Problem problem{band.graph.local, window, anchors};
    refine(problem, band_sides, moves);
    if (moves == Moves::any) reconnect(problem, band_sides);
  }
  sides = band.pull(band_sides);
}

void refine_spread(const SpreadGraph& graph, const Window& window, Moves moves, Sides& sides) {
  // The band is no larger than one rank's share of the graph.
  const int ranks = graph.comm().size();
  const auto quota = static_cast<int>(std::max(small_size, graph.global_size() / ranks) / ranks) + 2;
  refine_band(graph, band_about_cut(graph, sides, quota), window, moves, sides);
  for (double violation = window.violation(side_0_of(graph, sides)); violation > 0;) {
    Sides in_band = band_about_cut(graph, sides, quota / 2);
    add_ballast(graph, sides, window, quota / 2, in_band);
    refine_band(graph, in_band, window, moves, sides);
    const double left = window.violation(side_0_of(graph, sides));
    violation = left < violation ? left : 0;
  }
}

// `own` is the window of this graph, and `finest` that of the graph from which it was coarsened.
Sides cut_multilevel(const SpreadGraph& graph, const Window& own, const Window& finest) {
  Sides sides;
  {
    const std::pair<Regrouped, bool> step = descend(graph);
    const SpreadGraph& next = step.first.graph;
    if (step.second) return step.first.pull(graph.comm().rank() == 0 ? bisect_refined(next.local, own, 0) : Sides());
    const Window wider = finest.widened(next.over_ranks(Reduction::max, next.local.heaviest()));
    sides = step.first.pull(cut_multilevel(next, wider, finest));
  }
  refine_spread(graph, own, Moves::any, sides);
  return sides;
}

}  // namespace

Eigenpair spread_fiedler(const SpreadGraph& graph, Accuracy accuracy) {
  if (graph.comm().size() == 1) return multilevel_fiedler(graph.local, true, accuracy);
  const std::pair<Regrouped, bool> step = descend(graph);
  const SpreadGraph& next = step.first.graph;
  Eigenpair coarse;
  if (!step.second) {
    coarse = spread_fiedler(next, median_accuracy);
  } else if (graph.comm().rank() == 0) {
    coarse = multilevel_fiedler(next.local, true, median_accuracy);
  }
  return lowest_pair(graph.local, graph.team(), step.first.pull(coarse.vector), accuracy);
}

Sides spread_bisect(const SpreadGraph& graph, const Window& window, bool refined) {
  if (refined) return cut_multilevel(graph, window, window);
  Sides sides = split_at_median(graph.local, graph.team(), spread_fiedler(graph, median_accuracy).vector, window);
  refine_spread(graph, window, Moves::balancing, sides);
  return sides;
}

}  // namespace plenum::partition::detail
