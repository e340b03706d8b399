#include <plenum/partition/detail/band.hpp>

namespace plenum::partition::detail {

Band::Band(LocalGraph rows, Sides sides_of_rows, std::array<Weights, 2> totals)
    : graph(std::move(rows)), sides(std::move(sides_of_rows)) {
  const int size = graph.size();
  std::array<std::vector<Edge>, 2> from_anchors;
  for (int v = 0; v < size; ++v) {
    add(totals[sides[v]], graph.weights[v], -1);
    for (const Edge& edge : graph.row(v)) {
      if (edge.to >= size) from_anchors[edge.to - size].push_back({v, edge.weight});
    }
  }
  for (int side = 0; side < 2; ++side) {
    graph.edges.insert(graph.edges.end(), from_anchors[side].begin(), from_anchors[side].end());
    graph.end_row(totals[side]);
    sides.push_back(side);
  }
}

bool refine_by_flow(const Problem& problem, Sides& sides) {
  const Score before = score_of(problem, sides);
  Sides least = least_cut(problem);
  if (score_of(problem, least).cut >= before.cut || !(refine(problem, least, Moves::any) < before)) return false;
  sides = std::move(least);
  return true;
}

void refine_by_flows(const Problem& problem, Sides& sides) {
  const LocalGraph& graph = problem.graph;
  constexpr int most_rounds = 4;
  constexpr int steps = 2;
  Buffer<int> places(graph.size(), dropped);
  const Weights total = graph.total();
  for (int round = 0; round < most_rounds; ++round) {
    std::array<Weights, 2> totals{weight_of_side_0(graph, sides), total};
    add(totals[1], totals[0], -1);
    std::vector<int> members = boundary_of(graph, sides);
    Band band = grow_band(
        graph, [&](int v) { return int{sides[v]}; }, totals, steps, members, places, problem.anchors);
    if (!refine_by_flow(band.problem(problem.window), band.sides)) return;
    for (std::size_t k = 0; k < members.size(); ++k) sides[members[k]] = band.sides[k];
  }
}

}  // namespace plenum::partition::detail
