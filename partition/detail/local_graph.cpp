#include <plenum/partition/detail/local_graph.hpp>

namespace plenum::partition::detail {

LocalGraph LocalGraph::with_room(int rows, std::size_t most_edges) {
  LocalGraph graph;
  graph.offsets.resize(rows + 1);
  graph.edges.resize(most_edges);
  graph.weights.resize(rows);
  return graph;
}

Weights LocalGraph::total() const {
  return sum_weights(size(), [&](int v) { return weights[v]; });
}

Weights LocalGraph::heaviest() const {
  Weights most{};
  for (const Weights& weight : weights) most = {std::max(most[0], weight[0]), std::max(most[1], weight[1])};
  return most;
}

LocalGraph join(std::vector<LocalGraph> pieces) {
  if (pieces.size() == 1) return std::move(pieces[0]);
  std::vector<int> first_rows{0};
  std::vector<std::int64_t> first_edges{0};
  for (const LocalGraph& piece : pieces) {
    first_rows.push_back(first_rows.back() + piece.size());
    first_edges.push_back(first_edges.back() + piece.offsets.back());
  }
  LocalGraph whole = LocalGraph::with_room(first_rows.back(), first_edges.back());
  for_each_task(static_cast<int>(pieces.size()), [&](int i) {
    const LocalGraph piece = std::move(pieces[i]);
    std::copy(piece.edges.begin(), piece.edges.end(), whole.edges.begin() + first_edges[i]);
    std::copy(piece.weights.begin(), piece.weights.end(), whole.weights.begin() + first_rows[i]);
    std::transform(piece.offsets.begin() + 1, piece.offsets.end(), whole.offsets.begin() + first_rows[i] + 1,
                   [shift = first_edges[i]](std::int64_t offset) { return offset + shift; });
  });
  return whole;
}

namespace {

// The groups from `begin` to `end` as rows. Their vertices are chained from first[group - begin] through `next`.
LocalGraph merged_rows(const LocalGraph& graph, const Grouping& groups, int columns, int begin, int end,
                       Buffer<int>& next) {
  const int* group_of = groups.of.data();
  Buffer<int> first(end - begin, dropped);
  std::size_t most_edges = 0;
  for (int v = graph.size() - 1; v >= 0; --v) {
    if (group_of[v] < begin || group_of[v] >= end) continue;
    next[v] = first[group_of[v] - begin];
    first[group_of[v] - begin] = v;
    most_edges += graph.row(v).size();
  }
  // A spare edge takes the weights within a group, which saves a branch that no processor could predict.
  LocalGraph coarse = LocalGraph::with_room(end - begin, most_edges + 2);
  Edge* edges = coarse.edges.data();
  const auto spare = static_cast<std::int64_t>(most_edges + 1);
  edges[spare].weight = 0;
  Buffer<std::int64_t> entry_of(columns, -1);
  std::int64_t entries = 0;
  for (int group = begin; group < end; ++group) {
    const std::int64_t row_begin = entries;
    entry_of[group] = spare;
    Weights weight{};
    for (int v = first[group - begin]; v != dropped; v = next[v]) {
      add(weight, graph.weights[v]);
      for (const Edge& edge : graph.row(v)) {
        const int to = group_of[edge.to];
        const std::int64_t is_new = entry_of[to] < row_begin ? 1 : 0;
        const std::int64_t entry = entry_of[to] + is_new * (entries - entry_of[to]);
        edges[entries] = {to, 0};
        edges[entry].weight += edge.weight;
        entry_of[to] = entry;
        entries += is_new;
      }
    }
    entry_of[group] = -1;
    coarse.set_row(group - begin, edges + entries, weight);
  }
  coarse.close();
  return coarse;
}

}  // namespace

LocalGraph contract(const LocalGraph& graph, const Grouping& groups) {
  int columns = groups.count;
  for (std::size_t ghost = graph.size(); ghost < groups.of.size(); ++ghost)
    columns = std::max(columns, groups.of[ghost] + 1);
  Buffer<int> next(graph.size());
  return make_in_runs(groups.count,
                      [&](int begin, int end) { return merged_rows(graph, groups, columns, begin, end, next); });
}

}  // namespace plenum::partition::detail
