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
  /// Why the mesh was refused, if Leniency::keeps_refused let it through. It then has no links and no boundaries.
  std::string refusal{};
};

struct Leniency {
  /// The order of a mesh that would have more is lowered to an even one, though not below 2.
  double most_nodes = infinity;
  /// Whether to return a mesh whose elements are inverted or do not fit together, so that it can be looked at.
  bool keeps_refused = false;
};

/// As build_mesh, but without Mesh::topology, and hanging nodes are only listed in Mesh::flaws. Collective.
Inspection inspect_mesh(const Communicator& comm, const MeshSettings& settings, const Leniency& leniency = {});

}  // namespace plenum::mesh
