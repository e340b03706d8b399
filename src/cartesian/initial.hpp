// The fields that a run starts from.
#pragma once
#include <plenum/cartesian/stepper.hpp>

namespace plenum::cartesian {

/// Evaluates the initial formulas into `state`, or only checks them if that is null. Collective.
void evaluate_initial_fields(const Block& block, const physics::FlowSettings& settings, Formulas& formulas,
                             const State* state);

/// Adds the random perturbation of the settings to the velocity. Collective.
void perturb(Stepper& stepper);

/// Subtracts the mean of a pressure whose level no outflow sets. Collective.
void remove_free_level(const Stepper& stepper, double* pressure);

}  // namespace plenum::cartesian
