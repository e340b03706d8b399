// All that a step depends on, beyond the mesh and the settings.
#pragma once
#include <plenum/sem/elliptic_solver.hpp>
#include <plenum/sem/open_boundary.hpp>
#include <plenum/sem/time_scheme.hpp>

namespace plenum::sem {

/// The velocity, or a scalar.
struct Transported {
  History history;
  SolutionHistory solutions;
  InflowMemory inflow;
  /// How far the last value lay from its extrapolation, relative to its size.
  double guess_error = 0;
  /// Of a scalar, the volume mean; float arithmetic works on the difference from it.
  double mean = 0;
  /// The largest so far of the root mean square difference from `mean`, if steadiness is watched.
  double largest_size = 0;

  [[nodiscard]] double* values() const { return history.levels[0].data(); }
};

/// Of a held flow rate.
struct DriveState {
  /// Over density.
  double force = 0;
  /// The velocity that a unit force adds in one step, for this coefficient of the time derivative.
  Array<double> response;
  double response_implicit = 0;
  /// Steps since the response was computed, and the coefficient in the last of them.
  int age = 0;
  double last_implicit = 0;
};

struct FlowState {
  double time = 0;
  std::int64_t steps = 0;
  Transported velocity;
  /// Over density.
  Array<double> pressure;
  SolutionHistory pressure_solutions;
  /// In the order of the settings.
  std::vector<Transported> scalars;
  DriveState drive;
  /// The CFL number of a unit step, and how fast that grew in the last step.
  double cfl_rate = 0;
  double cfl_growth = 0;
  /// The largest at any node: of the speed, the kinematic viscosity, any scalar's diffusivity at the start, and the
  /// frequency at which buoyancy moves the fluid.
  double speed = 0;
  double viscosity = 0;
  double diffusivity = 0;
  double buoyancy_rate = 0;
  /// The speed that the start, the boundaries and the forces so far could account for.
  double plausible_speed = 0;
};

}  // namespace plenum::sem
