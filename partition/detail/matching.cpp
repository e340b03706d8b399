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
  if (seed == 0) return order;
  seed = scramble(seed);
  for (int i = 0; i < count; ++i) {
    const auto back = static_cast<std::uint32_t>(scramble(seed + i)) % (i % block + 1);
    std::swap(order[i], order[i - back]);
  }
  return order;
}

}  // namespace

std::vector<float> masses_of(const LocalGraph& graph) {
  std::vector<float> masses(graph.size());
  for (int v = 0; v < graph.size(); ++v) masses[v] = static_cast<float>(graph.mass(v));
  return masses;
}

std::vector<int> match_neighbours(const LocalGraph& graph, const std::vector<float>& masses, std::uint64_t seed) {
  std::vector<int> mates(masses.size(), unmatched);
  const int size = graph.size();
  for (const int v : visiting_order(size, seed)) {
    if (mates[v] != unmatched) continue;
    int best = size;
    float best_rating = -1;
    for (const Edge& edge : graph.row(v)) {
      if (mates[edge.to] != unmatched) continue;
      const float rated = rating(edge.weight, masses[v], masses[edge.to]);
      if (rated > best_rating || (rated == best_rating && best >= size)) {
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

Grouping coarse_groups(const LocalGraph& graph, std::uint64_t seed) {
  Grouping groups{match_neighbours(graph, masses_of(graph), seed)};
  match_leftovers(graph, groups.of);
  for (int v = 0; v < graph.size(); ++v) {
    const int mate = groups.of[v];
    groups.of[v] = mate == unmatched || mate > v ? groups.count++ : groups.of[mate];
  }
  return groups;
}

}  // namespace plenum::partition::detail
