// One rank's share of an undirected graph.
#pragma once
#include <plenum/core/communicator.hpp>
#include <vector>

namespace plenum::partition {

/// Vertices are numbered from 0, rank after rank, and a rank may have none. Each edge is listed at both of its ends,
/// with the same weight. No weight is negative.
struct Graph {
  /// The neighbours of this rank's vertex v are entries offsets[v] to offsets[v + 1] - 1.
  std::vector<std::int64_t> offsets{0};
  std::vector<GlobalIndex> neighbours;
  /// One for each neighbour, or empty if all are 1.
  std::vector<int> edge_weights;
  /// 1 or 2, and the same on every rank. Each of the two is balanced on its own.
  int weights_per_vertex = 1;
  /// [vertex][weight], or empty if all are 1.
  std::vector<int> vertex_weights;

  [[nodiscard]] int vertices() const { return static_cast<int>(offsets.size()) - 1; }
  [[nodiscard]] int edge_weight(std::int64_t entry) const { return edge_weights.empty() ? 1 : edge_weights[entry]; }
};

}  // namespace plenum::partition
