// A mesh as a graph to partition.
#pragma once
#include <plenum/mesh/mesh.hpp>
#include <plenum/partition/graph.hpp>

namespace plenum::mesh {

/// One vertex for each element, in the order of the file or generator. An edge weighs as many as the corner nodes that
/// two elements share, periodic images included. With solid elements, fluid and solid are two weights. Collective.
plenum::partition::Graph dual_graph(const Communicator& comm, const Mesh& mesh);

}  // namespace plenum::mesh
