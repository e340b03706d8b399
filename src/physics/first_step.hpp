// The step of a flow that has no speed yet to set its pace.
#pragma once
#include <algorithm>
#include <cmath>

namespace plenum::physics {

/// Shortens `step` until foreseen_cfl(step), the CFL number that the forces and boundaries would bring about by its
/// end, is about `cfl` or less. That number grows as the step or as some higher power of it.
template <class Foresee>
double step_from_rest(double cfl, double step, const Foresee& foreseen_cfl) {
  for (int attempt = 0; attempt < 100; ++attempt) {
    const double excess = foreseen_cfl(step) / cfl;
    if (!(excess > 1.02)) break;
    step /= std::min(excess, std::clamp(std::sqrt(excess), 2.0, 10.0));
  }
  return step;
}

}  // namespace plenum::physics
