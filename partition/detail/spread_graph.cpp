#include <numeric>
#include <plenum/partition/detail/check.hpp>
#include <plenum/partition/detail/spread_graph.hpp>

namespace plenum::partition::detail {
namespace {

struct SentVertex {
  int row;
  int degree;
  Weights weights;
};

struct SentEdge {
  int rank;
  int row;
  float weight;
};

struct Shipment {
  Mail<SentVertex> vertices;
  Mail<SentEdge> edges;
};

// Merging before sending keeps the messages as small as the new graph.
Shipment pack(const LocalGraph& graph, const Grouping& groups, const std::vector<RowId>& ids) {
  const LocalGraph merged = contract(graph, groups);
  std::vector<bool> has_members(groups.count);
  for (int v = 0; v < graph.size(); ++v) {
    if (groups.of[v] != dropped) has_members[groups.of[v]] = true;
  }
  Shipment shipment;
  for (int group = 0; group < groups.count; ++group) {
    if (!has_members[group]) continue;
    const int rank = rank_of(ids[group]);
    shipment.vertices[rank].push_back({row_of(ids[group]), merged.row(group).size(), merged.weights[group]});
    std::vector<SentEdge>& edges = shipment.edges[rank];
    for (const Edge& edge : merged.row(group))
      edges.push_back({rank_of(ids[edge.to]), row_of(ids[edge.to]), edge.weight});
  }
  return shipment;
}

// `first_rank` is what the shipment calls rank 0 of `comm`.
SpreadGraph unpack(Shipment shipment, const Communicator& comm, int first_rank) {
  const auto is_ghost = [&](int rank) { return rank != comm.rank() && rank >= 0 && rank < comm.size(); };
  std::vector<RowId> wanted;
  for (auto& [from, edges] : shipment.edges) {
    for (SentEdge& edge : edges) {
      edge.rank -= first_rank;
      if (is_ghost(edge.rank)) wanted.push_back(row_id(edge.rank, edge.row));
    }
  }
  Ghosts ghosts(comm, std::move(wanted));
  Grouping groups;
  for (const auto& [from, vertices] : shipment.vertices) {
    for (const SentVertex& vertex : vertices) groups.of.push_back(vertex.row);
    groups.count = std::max(groups.count, vertices.back().row + 1);
  }
  // Edges point past the received rows, at entries of the grouping that stand for the final vertices.
  const int received = static_cast<int>(groups.of.size());
  groups.of.resize(groups.of.size() + groups.count + ghosts.size());
  std::iota(groups.of.begin() + received, groups.of.end(), 0);
  LocalGraph rows;
  for (const auto& [from, vertices] : shipment.vertices) {
    const std::vector<SentEdge> edges = std::move(shipment.edges[from]);
    const SentEdge* edge = edges.data();
    for (const SentVertex& vertex : vertices) {
      for (int k = 0; k < vertex.degree; ++k, ++edge) {
        if (edge->rank == comm.rank()) rows.edges.push_back({received + edge->row, edge->weight});
        if (!is_ghost(edge->rank)) continue;
        rows.edges.push_back({received + groups.count + ghosts.index_of(row_id(edge->rank, edge->row)), edge->weight});
      }
      rows.end_row(vertex.weights);
    }
  }
  return {contract(rows, groups), std::move(ghosts)};
}

}  // namespace

Team SpreadGraph::team() const {
  return {[this](std::vector<double>& values) { values = with_ghosts(std::move(values)); },
          [this](double value) { return comm().sum(value); }, true};
}

SpreadGraph spread(const Communicator& comm, const Graph& graph) {
  const int size = graph.vertices();
  const Owners owners(comm, size);
  const GlobalIndex first = owners.first(comm.rank());
  const auto is_own = [&](GlobalIndex vertex) { return vertex >= first && vertex < first + size; };
  const auto id_of = [&](GlobalIndex vertex) {
    const int holder = owners.holder(vertex);
    return row_id(holder, static_cast<int>(vertex - owners.first(holder)));
  };
  std::vector<RowId> wanted;
  for (const GlobalIndex to : graph.neighbours) {
    if (!is_own(to)) wanted.push_back(id_of(to));
  }
  SpreadGraph result{{graph.offsets, std::vector<Edge>(graph.neighbours.size()), std::vector<Weights>(size)},
                     Ghosts(comm, std::move(wanted))};
  for (std::int64_t k = 0; k < graph.offsets.back(); ++k) {
    const GlobalIndex to = graph.neighbours[k];
    result.local.edges[k] = {is_own(to) ? static_cast<int>(to - first) : size + result.ghosts.index_of(id_of(to)),
                             static_cast<float>(graph.edge_weight(k))};
  }
  std::size_t next = 0;
  for (Weights& weights : result.local.weights) {
    for (int c = 0; c < graph.weights_per_vertex; ++c)
      weights[c] = graph.vertex_weights.empty() ? 1 : graph.vertex_weights[next++];
  }
  return result;
}

Regrouped regroup(const SpreadGraph& graph, const std::vector<RowId>& targets, const Communicator& comm) {
  const std::vector<RowId> all = graph.with_ghosts(targets);
  std::vector<RowId> wanted;
  for (const RowId target : all) {
    if (target != dropped && (wanted.empty() || wanted.back() != target)) wanted.push_back(target);
  }
  Ghosts distinct(graph.comm(), std::move(wanted));
  Grouping groups{std::vector<int>(all.size()), distinct.size()};
  for (std::size_t v = 0; v < all.size(); ++v) groups.of[v] = all[v] == dropped ? dropped : distinct.index_of(all[v]);
  Shipment shipment = pack(graph.local, groups, distinct.ids);
  shipment.vertices = graph.comm().deliver(shipment.vertices);
  shipment.edges = graph.comm().deliver(shipment.edges);
  groups.of.resize(targets.size());
  return {unpack(std::move(shipment), comm, graph.comm().rank() - comm.rank()), std::move(distinct),
          std::move(groups.of)};
}

}  // namespace plenum::partition::detail
