// Integrals of a formula over a mesh's zones and boundaries.
#pragma once
#include <plenum/mesh/build.hpp>

namespace plenum::mesh {

/// The summary with each volume and area replaced by the integral of `weight` over it, at t = 0. Collective.
MeshSummary integrate(const Communicator& comm, const Mesh& mesh, const expression::Expression& weight);

}  // namespace plenum::mesh
