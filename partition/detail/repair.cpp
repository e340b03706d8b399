// Reconnecting the sides of a bisection.
#include <plenum/partition/detail/refine.hpp>

namespace plenum::partition::detail {
namespace {

// Every piece of the side goes over, but for the heaviest, the anchored and those that touch nothing.
void hand_over_strays(const Problem& problem, int side, Sides& sides) {
  const LocalGraph& graph = problem.graph;
  const Grouping pieces = pieces_of(graph, sides);
  std::vector<double> masses(pieces.count);
  std::vector<bool> goes(pieces.count);
  for (int v = 0; v < graph.size(); ++v) {
    if (sides[v] != side) continue;
    masses[pieces.of[v]] += graph.mass(v);
    for (const Edge& edge : graph.row(v)) {
      if (sides[edge.to] != side) goes[pieces.of[v]] = true;
    }
  }
  goes[std::max_element(masses.begin(), masses.end()) - masses.begin()] = false;
  for (int v = problem.movable(); v < graph.size(); ++v) goes[pieces.of[v]] = false;
  for (int v = 0; v < graph.size(); ++v) sides[v] ^= goes[pieces.of[v]] ? 1 : 0;
}

}  // namespace

int reconnect(const Problem& problem, Sides& sides) {
  const auto strays_of = [&](const Sides& some) { return std::max(0, pieces_of(problem.graph, some).count - 2); };
  const int strays = strays_of(sides);
  if (strays == 0) return 0;
  const double violation = problem.window.violation(weight_of_side_0(problem.graph, sides));
  Sides repaired = sides;
  hand_over_strays(problem, 0, repaired);
  hand_over_strays(problem, 1, repaired);
  if (repaired == sides) return strays;
  if (refine(problem, repaired, Moves::connected).violation > violation &&
      refine(problem, repaired, Moves::any).violation > violation) {
    return strays;
  }
  const int left = strays_of(repaired);
  if (left < strays) sides = std::move(repaired);
  return std::min(left, strays);
}

}  // namespace plenum::partition::detail
