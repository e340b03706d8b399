// Checks on the finished coordinates. Both are collective and throw one InputError on every rank.
#pragma once
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

/// The Jacobian must be positive at every node.
void check_jacobians(const Communicator& comm, const Mesh& mesh, bool transformed);

/// Every periodic face must be a translated copy of its partner, node for node.
void check_periodic_shapes(const Communicator& comm, const Mesh& mesh, const std::vector<Link>& links,
                           bool transformed);

}  // namespace plenum::mesh
