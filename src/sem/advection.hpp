// The explicit part of a time step: the history term of BDF together with advection.
#pragma once
#include <plenum/sem/flow_state.hpp>

namespace plenum::sem {

/// Doubles per point and velocity component that the functions below may overwrite.
inline constexpr int advection_work = 4;

/// The sub-cycles that keep Runge-Kutta stable over a step of this CFL number.
int subcycles_for(double cfl);

/// integrals -= the integral of (basis function) u . grad u for the extrapolated u, computed in precision T.
template <class T>
void subtract_advection(const Space& space, const VelocityHistory& velocity, const TimeScheme& scheme,
                        double* integrals, T* work);

/// The sum of history[j] u_j, where each u_j is first carried to the new time by the flow (Maday, Patera and Ronquist,
/// An operator-integration-factor splitting method, 1990). Only the changes are computed in precision T.
template <class T>
void advect_history(const Space& space, const OpenBoundary& open, const TimeScheme& scheme, FlowState& state,
                    double* sum, T* work);

}  // namespace plenum::sem
