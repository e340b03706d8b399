// How fast a flow changes: the step that it can take, and how far it is from steady. Both are collective.
#pragma once
#include <plenum/sem/flow_stepper.hpp>

namespace plenum::sem {

/// As physics::Flow describes it.
double step_for_cfl(const Space& space, FlowStepper& stepper, const FlowState& state, double cfl);

/// As physics::StepReport describes it. Notes each field's size in `state`.
double unsteadiness(const Space& space, const FlowSettings& settings, const FlowStepper& stepper, FlowState& state);

}  // namespace plenum::sem
