// The normal velocity on an outflow. Ranks that do not touch the side do nothing.
#pragma once
#include <plenum/cartesian/ghosts.hpp>

namespace plenum::cartesian {

/// Gives the side the velocity of the faces before it, but under the pressure gradient of its own place, so that the
/// given pressure acts. Where `present` flows back in, adds the drag (u . n) u / 2, which takes away the kinetic energy
/// that it brings (Braack and Mucha, J. Comput. Math. 32, 2014). With a span of 0 it only copies.
void predict_outflow(const Block& block, Side side, double span, const Components& present, const double* pressure,
                     const GhostRule& pressure_rule, const Components& next);

/// Corrects the faces of a lower side, which belong to no cell.
void correct_outflow(const Block& block, Side side, const double* potential, const Components& velocity);

}  // namespace plenum::cartesian
