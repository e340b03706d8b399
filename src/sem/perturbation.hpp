// Random velocities that start turbulence.
#pragma once
#include <plenum/sem/flow_settings.hpp>
#include <plenum/sem/flow_work.hpp>

namespace plenum::sem {

/// Adds the curl of a random potential that fades towards every boundary but the outflows. Throws SolveFailure.
void perturb(const Space& space, const physics::Perturbation& settings, EllipticSolver& velocity_solver,
             const FlowWork& work, double* velocity);

}  // namespace plenum::sem
