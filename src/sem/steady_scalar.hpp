// The steady state of a scalar in a flow that is held as it is.
#pragma once
#include <plenum/sem/scalar_equation.hpp>

namespace plenum::sem {

/// Replaces `values`, which `around` may point to as the temperature. A scalar that no boundary ties to a level keeps
/// its mean. Returns the iterations. Throws a ComputationError if there is no steady state, or none is found.
int settle(ScalarEquation& equation, const Surroundings& around, const OpenBoundary& open, int max_iterations,
           const FlowWork& work, double* values);

}  // namespace plenum::sem
