// Matching across ranks, without which a graph numbered at random would not coarsen.
#include <plenum/partition/detail/matching.hpp>
#include <plenum/partition/detail/spread_graph.hpp>

namespace plenum::partition::detail {
namespace {

// The same from both ends of an edge.
std::uint64_t lot_of(RowId a, RowId b) { return scramble(scramble(std::min(a, b)) + std::max(a, b)); }

// Each free vertex chooses its best free neighbour, and those that choose each other are matched.
void shake_hands(const SpreadGraph& graph, const std::vector<float>& masses, std::vector<int>& mates) {
  const int size = graph.local.size();
  const std::vector<int> taken = graph.with_ghosts(mates);
  std::vector<int> choices(size, unmatched);
  std::vector<RowId> chosen_ids(size, unmatched);
  for (int v = 0; v < size; ++v) {
    if (mates[v] != unmatched) continue;
    std::pair<float, std::uint64_t> best{-1.0F, 0};
    for (const Edge& edge : graph.local.row(v)) {
      if (taken[edge.to] != unmatched) continue;
      const std::pair<float, std::uint64_t> merit{rating(edge.weight, masses[v], masses[edge.to]),
                                                  lot_of(graph.id(v), graph.id(edge.to))};
      if (merit < best) continue;
      best = merit;
      choices[v] = edge.to;
      chosen_ids[v] = graph.id(edge.to);
    }
  }
  chosen_ids = graph.with_ghosts(std::move(chosen_ids));
  for (int v = 0; v < size; ++v) {
    if (choices[v] != unmatched && chosen_ids[choices[v]] == graph.id(v)) mates[v] = choices[v];
  }
}

}  // namespace

Regrouped coarsen(const SpreadGraph& graph) {
  constexpr int handshakes = 4;
  const int size = graph.local.size();
  const std::vector<float> masses = graph.with_ghosts(masses_of(graph.local));
  std::vector<int> mates = match_neighbours(graph.local, masses, 0);
  for (int round = 0; round < handshakes; ++round) shake_hands(graph, masses, mates);
  match_leftovers(graph.local, mates);

  // A pair that spans two ranks goes to either by lot, so that the ranks keep like shares.
  const auto leads = [&](int v) {
    if (mates[v] == unmatched) return true;
    const RowId own = graph.id(v);
    const RowId other = graph.id(mates[v]);
    return (own < other) == (mates[v] < size || lot_of(own, other) % 2 == 0);
  };
  std::vector<RowId> targets(size, dropped);
  for (int v = 0, count = 0; v < size; ++v) {
    if (leads(v)) targets[v] = row_id(graph.comm().rank(), count++);
  }
  const std::vector<RowId> of_leaders = graph.with_ghosts(targets);
  for (int v = 0; v < size; ++v) {
    if (targets[v] == dropped) targets[v] = of_leaders[mates[v]];
  }
  return regroup(graph, targets, graph.comm());
}

}  // namespace plenum::partition::detail
