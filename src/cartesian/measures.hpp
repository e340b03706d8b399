// Sums and extremes over the whole grid. All are collective.
#pragma once
#include <plenum/cartesian/stepper.hpp>

namespace plenum::cartesian {

physics::FlowMeasures measure(const Stepper& stepper);

/// Each component is compared on its own faces. Both use the stepper's free fields.
physics::ErrorNorms velocity_error(Stepper& stepper, const physics::VectorExpression& exact);
physics::ErrorNorms field_error(Stepper& stepper, physics::FlowField field, const expression::Expression& exact);

/// "the cell at x = .., y = .., z = .." where the velocity is largest for the cell's size.
std::string place_of_fastest(const Stepper& stepper);

}  // namespace plenum::cartesian
