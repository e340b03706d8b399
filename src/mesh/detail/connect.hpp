// Deciding which faces are joined and which are boundaries.
#pragma once
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

struct Connection {
  /// [element][face]
  std::vector<Link> links;
  /// The outer faces that the source left without a boundary. Some may since have been paired.
  std::vector<int> unnamed_faces;
};

/// Sets the boundaries of the elements, the mesh's face_boundaries, and its boundary_names, which come in as the
/// source's. Collective.
Connection connect(const Communicator& comm, std::vector<Element>& elements, const std::vector<Vector>& translations,
                   const std::vector<PeriodicPair>& periodic, Mesh& mesh);

}  // namespace plenum::mesh
