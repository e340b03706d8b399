// Recursive spectral bisection. Each call is collective, and bad input is an InputError on every rank.
#pragma once
#include <plenum/partition/graph.hpp>

namespace plenum::partition {

struct Settings {
  /// From 1 to the number of vertices.
  int parts = 1;
  /// How far a part may exceed the mean weight, as a fraction of it. With 0, parts differ by one vertex at most.
  double imbalance = 0;
  /// Whether to shorten the cuts and reconnect the parts. Without, each cut is at the median of a Fiedler vector.
  bool refine = true;
};

/// The part, from 0, of each of this rank's vertices. No part is empty. The number of threads has no effect.
std::vector<int> partition_graph(const Communicator& comm, const Graph& graph, const Settings& settings);

struct Quality {
  /// The summed weight of the edges between parts.
  std::int64_t cut = 0;
  /// The heaviest part over the mean, less 1. Of two vertex weights, the worse.
  double imbalance = 0;
  int disconnected_parts = 0;
};

/// `part_of` has a number from 0 to parts - 1 for each of this rank's vertices.
Quality measure(const Communicator& comm, const Graph& graph, const std::vector<int>& part_of, int parts);

struct Eigenpair {
  double value = 0;
  std::vector<double> vector;
};

/// The second eigenpair of L x = value M x, for the Laplacian L and the vertices' summed weights M, taken as at
/// least 1. The vector has this rank's entries. The iteration ends at a residual of `tolerance` times the value, or
/// after 100000 steps.
Eigenpair fiedler_pair(const Communicator& comm, const Graph& graph, double tolerance = 1e-6);

}  // namespace plenum::partition
