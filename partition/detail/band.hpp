// The vertices near a cut, as a small graph in which two anchors stand for the rest of the two sides.
#pragma once
#include <plenum/partition/detail/refine.hpp>
#include <utility>

namespace plenum::partition::detail {

struct Band {
  /// The anchor of side 0 is the last vertex but one, and that of side 1 the last.
  LocalGraph graph;
  Sides sides;

  /// `rows` may have edges to the anchors, and `totals` are the weights of the two whole sides.
  Band(LocalGraph rows, Sides sides_of_rows, std::array<Weights, 2> totals);

  [[nodiscard]] Problem problem(const Window& window) const { return {graph, window, 2}; }
};

/// The band of `members` and of those within some steps of them, which are added. side_of(v) is 0, 1, or `dropped` for
/// a vertex of neither side. `places` is scratch, which is all `dropped` before and after. The last `fixed` vertices
/// stay out of the band.
template <class SideOf>
Band grow_band(const LocalGraph& graph, const SideOf& side_of, const std::array<Weights, 2>& totals, int steps,
               std::vector<int>& members, Buffer<int>& places, int fixed = 0) {
  const auto reach = [&](int v) {
    if (v >= graph.size() - fixed || side_of(v) == dropped || places[v] != dropped) return;
    places[v] = static_cast<int>(members.size());
    members.push_back(v);
  };
  for (const int v : std::exchange(members, {})) reach(v);
  for (std::size_t next = 0; steps > 0; --steps) {
    for (const std::size_t end = members.size(); next < end; ++next) {
      for (const Edge& edge : graph.row(members[next])) reach(edge.to);
    }
  }
  const auto anchors = static_cast<int>(members.size());
  LocalGraph rows = subgraph(graph, members, [&](int v) {
    if (side_of(v) == dropped) return dropped;
    return places[v] != dropped ? places[v] : anchors + side_of(v);
  });
  Sides sides;
  sides.reserve(members.size() + 2);
  for (const int v : members) {
    sides.push_back(side_of(v));
    places[v] = dropped;
  }
  return {std::move(rows), std::move(sides), totals};
}

/// Of the least cuts between the two anchors, one that comes close to the window.
Sides least_cut(const Problem& problem);

/// Takes the least cut if it is better once its balance is restored. Returns whether it was.
bool refine_by_flow(const Problem& problem, Sides& sides);

/// The same in a narrow band about the cut, again while that helps.
void refine_by_flows(const Problem& problem, Sides& sides);

}  // namespace plenum::partition::detail
