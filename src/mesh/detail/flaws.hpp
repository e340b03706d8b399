// Finding the faces that probably should have been joined or named.
#pragma once
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

/// Adds to Mesh::flaws, once Mesh::face_boundaries is set. `unnamed` lists the faces that the source left without a
/// boundary. Collective.
void find_flaws(const Communicator& comm, const FaceMatcher& matcher, const std::vector<Link>& links,
                const std::vector<int>& unnamed, Mesh& mesh);

/// Throws an InputError if there are any.
void refuse_hanging_nodes(const Mesh& mesh);

}  // namespace plenum::mesh
