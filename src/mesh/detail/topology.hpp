// Mesh::topology labels a lattice of 4 points a side in each element. Points that are joined through any chain of faces
// share a label. With two points inside each edge and four inside each face, the labels also tell how those are
// turned, even where one element spans a periodic direction and its corners are all one point.
#pragma once
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

inline constexpr int topology_side = 4;

/// The labels do not depend on the partition. Collective.
std::vector<GlobalIndex> label_topology(const Communicator& comm, const Mesh& mesh, const std::vector<Link>& links);

}  // namespace plenum::mesh
