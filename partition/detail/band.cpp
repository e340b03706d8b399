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

}  // namespace plenum::partition::detail
