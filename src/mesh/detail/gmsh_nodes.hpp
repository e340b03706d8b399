// Finding the nodes that a rank's cells name, wherever they were read.
#pragma once
#include <plenum/mesh/detail/gmsh_file.hpp>

namespace plenum::mesh::gmsh {

/// Turns every tag in Contents::cell_nodes and in the links into an index into Contents::nodes, which gains the nodes
/// of other ranks. The vertices of all cells of `facet_dimension` are marked. Collective.
void resolve_nodes(const Communicator& comm, const std::filesystem::path& path, int facet_dimension,
                   Contents& contents);

}  // namespace plenum::mesh::gmsh
