// Periodicity as Gmsh states it: translations between surfaces, whose faces are matched by position.
#pragma once
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

/// Joins outer faces that one of the translations takes onto each other, and clears their boundaries. The faces that
/// Element::masters and Element::slaves mark must find a partner; those without a boundary may. Collective.
void join_linked_faces(const Communicator& comm, const std::vector<Vector>& translations, int dimension,
                       std::vector<Element>& elements, std::vector<Link>& links);

}  // namespace plenum::mesh
