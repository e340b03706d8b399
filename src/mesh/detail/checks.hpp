// Checks on the finished coordinates. All are collective and throw one InputError on every rank.
#pragma once
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {

/// The Jacobian must be positive at every node.
void check_jacobians(const Communicator& comm, const Mesh& mesh, bool transformed);

/// The same at the nodes of a higher order, for the elements whose Jacobian varies enough to make that worth a look.
void check_jacobians_at_order(const Communicator& comm, const Mesh& mesh, int order);

/// Every periodic face must be a translated copy of its partner, node for node.
void check_periodic_shapes(const Communicator& comm, const Mesh& mesh, const std::vector<Link>& links,
                           bool transformed);

}  // namespace plenum::mesh
