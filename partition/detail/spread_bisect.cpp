// Bisection across ranks. One of them cuts the coarsest graph.
#include <plenum/partition/detail/bisect.hpp>
#include <plenum/partition/detail/spread_graph.hpp>

namespace plenum::partition::detail {
namespace {

// None if the graph is small, or will shrink no further.
std::optional<Coarsened> coarser(const SpreadGraph& graph) {
  const GlobalIndex size = graph.global_size();
  if (size <= small_size) return std::nullopt;
  Coarsened coarse = coarsen(graph);
  if (coarse.graph.global_size() >= size - size / 50) return std::nullopt;
  return coarse;
}

// `finest` is the window of the graph that is to be cut, from which this one may have been coarsened.
Sides cut_multilevel(const SpreadGraph& graph, const Window& finest, bool is_finest) {
  const Window own = is_finest ? finest : finest.widened(graph.over_ranks(Reduction::max, graph.local.heaviest()));
  constexpr int attempts = 3;
  std::optional<Coarsened> coarse = coarser(graph);
  if (!coarse)
    return on_one_rank(graph, [&](const LocalGraph& whole) { return bisect_refined(whole, own, 0, attempts); });
  Sides sides = coarse->pull(cut_multilevel(coarse->graph, finest, false));
  coarse.reset();
  refine_spread(graph, own, Moves::any, is_finest, sides);
  return sides;
}

std::vector<double> fiedler_guess(const SpreadGraph& graph) {
  const std::optional<Coarsened> coarse = coarser(graph);
  if (coarse) return coarse->pull(spread_fiedler(coarse->graph, median_accuracy).vector);
  return on_one_rank(graph, [](const LocalGraph& whole) { return multilevel_fiedler(whole, median_accuracy).vector; });
}

}  // namespace

Eigenpair spread_fiedler(const SpreadGraph& graph, Accuracy accuracy) {
  if (graph.comm().size() == 1) return multilevel_fiedler(graph.local, accuracy);
  return lowest_pair(graph.local, graph.team(), fiedler_guess(graph), accuracy);
}

Sides spread_bisect(const SpreadGraph& graph, const Window& window, bool refined) {
  if (refined) return cut_multilevel(graph, window, true);
  Sides sides = split_at_median(graph.local, graph.team(), spread_fiedler(graph, median_accuracy).vector, window);
  refine_spread(graph, window, Moves::balancing, false, sides);
  return sides;
}

}  // namespace plenum::partition::detail
