// Coarsening across ranks. Mates on different ranks are sought only in a graph that would not coarsen without them.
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

Coarsened merge(const SpreadGraph& graph, Grouping groups) {
  const std::vector<int> rows = graph.ghosts.fetch(groups.of.data());
  std::vector<RowId> ids(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) ids[k] = row_id(rank_of(graph.ghosts.ids[k]), rows[k]);
  Ghosts ghosts(graph.comm(), ids);
  for (const RowId id : ids) groups.of.push_back(groups.count + ghosts.index_of(id));
  LocalGraph coarse = contract(graph.local, groups);
  groups.of.resize(graph.local.size());
  return {{std::move(coarse), std::move(ghosts)}, std::nullopt, std::move(groups.of)};
}

Coarsened merge_across_ranks(const SpreadGraph& graph) {
  constexpr int handshakes = 4;
  const std::vector<float> masses = graph.with_ghosts(masses_of(graph.local));
  std::vector<int> mates = match_neighbours(graph.local, masses, 0);
  for (int round = 0; round < handshakes; ++round) shake_hands(graph, masses, mates);
  // A pair that spans two ranks goes to either by lot, so that the ranks keep like shares.
  std::vector<int> ranks(mates.size());
  for (int v = 0; v < graph.local.size(); ++v) {
    const RowId own = graph.id(v);
    const RowId other = mates[v] == unmatched ? own : graph.id(mates[v]);
    ranks[v] = rank_of(lot_of(own, other) % 2 == 0 ? std::min(own, other) : std::max(own, other));
  }
  Moved moved = move_vertices(graph, ranks);
  for (int& mate : mates) {
    if (mate != unmatched) mate = row_of(moved.targets[mate]);
  }
  Coarsened coarse = merge(moved.graph, groups_of(moved.graph.local, moved.route.push(mates)));
  coarse.route = std::move(moved.route);
  return coarse;
}

}  // namespace

Coarsened coarsen(const SpreadGraph& graph) {
  const bool scattered = graph.comm().sum(GlobalIndex{graph.ghosts.size()}) > graph.global_size() / 2;
  return scattered ? merge_across_ranks(graph) : merge(graph, coarse_groups(graph.local, 0));
}

}  // namespace plenum::partition::detail
