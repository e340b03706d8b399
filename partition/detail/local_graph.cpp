#include <plenum/partition/detail/local_graph.hpp>

namespace plenum::partition::detail {

Weights LocalGraph::total() const {
  Weights sum{};
  for (const Weights& weight : weights) add(sum, weight);
  return sum;
}

Weights LocalGraph::heaviest() const {
  Weights most{};
  for (const Weights& weight : weights) most = {std::max(most[0], weight[0]), std::max(most[1], weight[1])};
  return most;
}

LocalGraph contract(const LocalGraph& graph, const Grouping& groups) {
  std::vector<int> first(groups.count, dropped);
  std::vector<int> next(graph.size());
  for (int v = graph.size() - 1; v >= 0; --v) {
    if (groups.of[v] == dropped) continue;
    next[v] = first[groups.of[v]];
    first[groups.of[v]] = v;
  }
  const int columns = groups.of.empty() ? 0 : 1 + *std::max_element(groups.of.begin(), groups.of.end());
  std::vector<std::int64_t> entry_of(columns, -1);
  LocalGraph coarse;
  coarse.edges.reserve(graph.edges.size());
  coarse.weights.reserve(groups.count);
  coarse.offsets.reserve(groups.count + 1);
  for (int group = 0; group < groups.count; ++group) {
    const std::int64_t row_begin = coarse.offsets.back();
    Weights weight{};
    for (int v = first[group]; v != dropped; v = next[v]) {
      add(weight, graph.weights[v]);
      for (const Edge& edge : graph.row(v)) {
        const int to = groups.of[edge.to];
        if (to == dropped || to == group) continue;
        if (entry_of[to] >= row_begin) {
          coarse.edges[entry_of[to]].weight += edge.weight;
        } else {
          entry_of[to] = static_cast<std::int64_t>(coarse.edges.size());
          coarse.edges.push_back({to, edge.weight});
        }
      }
    }
    coarse.end_row(weight);
  }
  return coarse;
}

}  // namespace plenum::partition::detail
