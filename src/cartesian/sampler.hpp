// Shows the flow to monitors and statistics: at cell centres, and on planes and lines along the grid.
#pragma once
#include <plenum/cartesian/stepper.hpp>

namespace plenum::cartesian {

/// It must not outlive the stepper.
std::unique_ptr<physics::Sampler> make_sampler(Stepper& stepper);

}  // namespace plenum::cartesian
