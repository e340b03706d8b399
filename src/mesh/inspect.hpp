// A mesh for describing or writing, which may have flaws that a run refuses.
#pragma once
#include <map>
#include <plenum/mesh/build.hpp>
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

struct Inspection {
  Mesh mesh;
  /// [element][face]
  std::vector<Link> links;
  /// By name, for the boundaries that the file numbers.
  std::map<std::string, int> boundary_numbers;
};

/// As build_mesh, but without Mesh::topology, and hanging nodes are only listed in Mesh::flaws. If the mesh would have
/// more than `most_nodes`, its order is lowered to an even one, though not below 2. Collective.
Inspection inspect_mesh(const Communicator& comm, const MeshSettings& settings, double most_nodes = infinity);

}  // namespace plenum::mesh
