// Which steps are stable, and in which of them diffusion is implicit.
#pragma once
#include <plenum/cartesian/stepper.hpp>

namespace plenum::cartesian {

class StepControl {
 public:
  StepControl(Stepper& stepper, Diffusion diffusion);

  /// Collective.
  [[nodiscard]] double step_for_cfl(double cfl) const;
  /// Throws an InputError if diffusion must be explicit, and cannot be at this step.
  [[nodiscard]] bool is_implicit(double step) const;

 private:
  [[nodiscard]] double step_from_rest(double cfl, double step) const;
  [[nodiscard]] double foreseen_cfl(double step) const;

  Stepper& stepper_;
  Diffusion diffusion_;
  /// The rates at which the most diffusive field loses its longest and its shortest waves.
  double slowest_decay_;
  double fastest_decay_;
};

}  // namespace plenum::cartesian
