// Deciding which faces are joined and which are boundaries.
#pragma once
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

/// Sets the mesh's face_boundaries, and its boundary_names, which come in as the source's. Returns [element][face], the
/// links between joined faces. Collective.
std::vector<Link> connect(const Communicator& comm, std::vector<Element> elements,
                          const std::vector<PeriodicPair>& periodic, Mesh& mesh);

}  // namespace plenum::mesh
