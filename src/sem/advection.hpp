// The explicit part of a time step: the history term of BDF together with advection.
#pragma once
#include <plenum/sem/flow_state.hpp>

namespace plenum::sem {

/// The sub-cycles that keep Runge-Kutta stable over a step of this CFL number.
int subcycles_for(double cfl);

/// A field that the flow carries, on the fluid's points.
struct Cargo {
  Transported* field;
  int components;
  /// Gets the history term less advection, at each element's own nodes.
  double* result;
};

/// What is carried together shares the work on the velocity. It may have one component more than the velocity has.
struct Transport {
  const Space& space;
  const OpenBoundary& open;
  const TimeScheme& scheme;
  const History& velocity;
  double cfl_rate;
  std::vector<Cargo> cargo;

  // Both compute only the changes in precision T. `work` holds the velocity and three fields per component.

  /// Takes advection from the extrapolated fields.
  template <class T>
  void extrapolate(T* work) const;
  /// Carries each level of the history to the new time (Maday, Patera and Ronquist, An operator-integration-factor
  /// splitting method, 1990).
  template <class T>
  void subcycle(T* work) const;
};

}  // namespace plenum::sem
