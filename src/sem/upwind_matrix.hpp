// A finite-volume scheme on the lines between the nodes, which is near enough to steady advection and diffusion by
// spectral elements to precondition them.
#pragma once
#include <plenum/sem/flow_fields.hpp>
#include <plenum/sem/node_rows.hpp>

namespace plenum::sem {

/// `reaction` is a scalar field that multiplies the mass matrix, and `velocity` a vector field of `fluid`.
sparse::Matrix upwind_matrix(const ScalarFields& scalar, const double* reaction, const Space& fluid,
                             const double* velocity, NodeRows& rows);

}  // namespace plenum::sem
