// Problems with scalars, for the tests of heat transfer.
#pragma once
#include "flows.hpp"

namespace plenum::sem::test {

inline physics::ScalarBoundary fixed_value(const Expression& value) { return {value, {}, {}, {}}; }
inline physics::ScalarBoundary fixed_flux(const Expression& flux) { return {std::nullopt, flux, {}, {}}; }

inline physics::ScalarSettings& add_scalar(Problem& problem, double conductivity,
                                           const char* name = physics::temperature_name) {
  physics::ScalarSettings& scalar = problem.flow.scalars.emplace_back();
  scalar.name = name;
  scalar.fluid.conductivity = conductivity;
  return scalar;
}

/// Laminar flow along x between plates at y = 0 and 1, held at a bulk velocity of 1.
inline Problem held_channel(int order = 5) {
  Problem problem;
  problem.mesh.source = box({0, 0}, {2, 1}, {3, 3}, {true, false});
  problem.mesh.order = order;
  problem.flow.viscosity = 0.1;
  problem.flow.held_flow = {{1, 0, 0}, 1, false};
  problem.velocity = vector("6*y*(1 - y)", "0");
  problem.flow.initial_velocity = problem.velocity;
  return problem;
}

}  // namespace plenum::sem::test
