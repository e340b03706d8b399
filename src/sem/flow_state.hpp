// All that a step depends on, beyond the mesh and the settings.
#pragma once
#include <plenum/sem/elliptic_solver.hpp>
#include <plenum/sem/open_boundary.hpp>
#include <plenum/sem/time_scheme.hpp>

namespace plenum::sem {

struct FlowState {
  double time = 0;
  std::int64_t steps = 0;
  VelocityHistory velocity;
  /// Over density.
  Array<double> pressure;
  SolutionHistory velocity_solutions;
  SolutionHistory pressure_solutions;
  InflowMemory inflow;
  /// The CFL number of a unit step, and how fast that grew in the last step.
  double cfl_rate = 0;
  double cfl_growth = 0;
  /// How far the last velocity lay from its extrapolation, relative to its size.
  double guess_error = 0;
  /// The largest at any node.
  double speed = 0;
  /// The speed that the start, the boundaries and the forces so far could account for.
  double plausible_speed = 0;
};

}  // namespace plenum::sem
