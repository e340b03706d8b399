// The kinematic viscosity, of the fluid and of its unresolved eddies, and the stress that its variation adds.
#pragma once
#include <plenum/sem/flow_work.hpp>
#include <plenum/sem/material_field.hpp>

namespace plenum::sem {

/// The velocity gradient lies at the start of the pool from find_eddies() to stress_force().
class Viscosity {
 public:
  Viscosity(const Space& space, const FlowSettings& settings);

  [[nodiscard]] bool uniform() const { return coefficient().field == nullptr; }
  [[nodiscard]] bool steady() const { return molecular_.steady() && eddy() == nullptr; }
  [[nodiscard]] Coefficient coefficient() const;
  /// Null without a model for it.
  [[nodiscard]] const double* eddy() const { return has_eddies_ ? eddy_.data() : nullptr; }
  [[nodiscard]] double largest() const { return extreme(1); }
  [[nodiscard]] double smallest() const { return extreme(-1); }
  /// The largest |grad viscosity|^2 / viscosity of the fluid itself: how fast the explicit part of the stress acts.
  /// That of the eddies is slower than advection.
  [[nodiscard]] double stiffness() const { return stiffness_; }

  void find_eddies(const double* velocity, const FlowWork& work);
  void update(double time, const double* temperature, const FlowWork& work);
  /// Returns the integrals of div(viscosity (grad u)^T), in the pool. Overwrites work.first.
  const double* stress_force(const FlowWork& work) const;

  /// Public for nvcc.
  [[nodiscard]] double extreme(double sign) const;

 private:
  const Space& space_;
  MaterialField molecular_;
  bool has_eddies_;
  double stiffness_ = 0;
  /// The square of the model's constant times the mean distance between an element's nodes.
  Array<double> lengths_squared_;
  Array<double> eddy_;
  Array<double> total_;
};

}  // namespace plenum::sem
