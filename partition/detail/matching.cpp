#include <numeric>
#include <plenum/partition/detail/matching.hpp>
#include <unordered_map>

namespace plenum::partition::detail {
namespace {

// Shuffled only within blocks, which stay in cache.
std::vector<int> visiting_order(int count, std::uint64_t seed) {
  constexpr int block = 4096;
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  seed = scramble(seed);
  for (int i = 0; i < count; ++i) {
    const auto back = static_cast<std::uint32_t>(scramble(seed + i)) % (i % block + 1);
    std::swap(order[i], order[i - back]);
  }
  return order;
}

void match_leftovers(const LocalGraph& graph, std::vector<int>& mates) {
  if (std::count(mates.begin(), mates.end(), unmatched) <= graph.size() / 2) return;
  std::unordered_map<int, int> waiting_at;
  for (int v = 0; v < graph.size(); ++v) {
    if (mates[v] != unmatched) continue;
    const int hub = graph.row(v).size() > 0 ? graph.row(v).begin()->to : unmatched;
    const auto [waiting, is_first] = waiting_at.emplace(hub, v);
    if (is_first) continue;
    mates[v] = waiting->second;
    mates[waiting->second] = v;
    waiting_at.erase(waiting);
  }
}

}  // namespace

std::vector<float> masses_of(const LocalGraph& graph) {
  std::vector<float> masses(graph.size());
  for_each_row(graph.size(), [&](int v) { masses[v] = static_cast<float>(graph.mass(v)); });
  return masses;
}

std::vector<int> match_neighbours(const LocalGraph& graph, const std::vector<float>& masses, std::uint64_t seed) {
  const int size = graph.size();
  const auto known = static_cast<int>(masses.size());
  std::vector<int> mates(known, unmatched);
  const bool takes_last = seed % 2 == 1;
  const std::vector<int> order = seed < 2 ? std::vector<int>() : visiting_order(size, seed);
  for (int i = 0; i < size; ++i) {
    const int v = order.empty() ? i : order[i];
    if (mates[v] != unmatched) continue;
    int best = size;
    float best_rating = -1;
    for (const Edge& edge : graph.row(v)) {
      if (edge.to >= known || mates[edge.to] != unmatched) continue;
      const float rated = rating(edge.weight, masses[v], masses[edge.to]);
      if (rated > best_rating || (rated == best_rating && (best >= size || (takes_last && edge.to < size)))) {
        best = edge.to;
        best_rating = rated;
      }
    }
    if (best >= size) continue;
    mates[v] = best;
    mates[best] = v;
  }
  mates.resize(size);
  return mates;
}

Grouping groups_of(const LocalGraph& graph, std::vector<int> mates) {
  match_leftovers(graph, mates);
  int count = 0;
  for (int v = 0; v < graph.size(); ++v) mates[v] = mates[v] == unmatched || mates[v] > v ? count++ : mates[mates[v]];
  return {std::move(mates), count};
}

Grouping coarse_groups(const LocalGraph& graph, std::uint64_t seed) {
  return groups_of(graph, match_neighbours(graph, masses_of(graph), seed));
}

}  // namespace plenum::partition::detail
