// Corner nodes, as stars: the sets of element corners that meet through joined faces. Every call is collective.
#pragma once
#include <plenum/mesh/detail/adjacency.hpp>

namespace plenum::mesh {

struct Sharing {
  /// Over the nodes, the pairs of elements that meet there and lie in different parts: the cut of dual_graph.
  std::int64_t cut = 0;
  /// The nodes that lie in more than one part.
  GlobalIndex nodes = 0;
};

Sharing count_sharing(const Communicator& comm, const Adjacency& adjacency, const std::vector<int>& part_of);

struct CornerNumbers {
  /// [element][8], from 0.
  Buffer<int> of;
  GlobalIndex count = 0;
};

/// Throws an InputError if the numbers would not fit.
CornerNumbers number_corners(const Communicator& comm, const Adjacency& adjacency);

}  // namespace plenum::mesh
