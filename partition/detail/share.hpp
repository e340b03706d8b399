// Partitioning a graph that Plenum itself has made, and that needs neither a check nor a copy.
#pragma once
#include <plenum/partition/detail/local_graph.hpp>
#include <plenum/partition/partition.hpp>

namespace plenum::partition::detail {

/// Where a vertex is held.
struct Place {
  int rank;
  int row;
};

/// One rank's vertices, and the place of each ghost. Several ghosts may have one place.
struct Share {
  LocalGraph local;
  std::vector<Place> ghosts;
};

/// As partition_graph, and then as measure if `quality` is not null.
std::vector<int> partition_share(const Communicator& comm, Share share, const Settings& settings, Quality* quality);

}  // namespace plenum::partition::detail
