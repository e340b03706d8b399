// The force on the fluid over its density: the case's own, buoyancy, and a program's.
#pragma once
#include <plenum/physics/sampled_expressions.hpp>
#include <plenum/sem/flow_settings.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {

class BodyForce {
 public:
  BodyForce(const Space& space, const FlowSettings& settings);

  /// `temperature` is null if there is none.
  void add_to(double time, double scale, const double* temperature, double* field);
  /// `work` is a vector field.
  void add_user_force(double time, const double* velocity, const double* temperature, double* work, double* field);
  /// This rank's largest component so far.
  [[nodiscard]] double largest() const { return largest_; }
  /// The largest frequency at which a displaced parcel would swing, or rate at which it would run away. Collective.
  [[nodiscard]] double buoyancy_rate(const double* temperature, double* work) const;

 private:
  const Space& space_;
  double inverse_density_;
  Vector3 constants_{};
  std::array<std::optional<physics::SampledExpressions>, 3> fields_;
  std::optional<physics::Buoyancy> buoyancy_;
  physics::UserSource user_force_;
  double largest_ = 0;
};

}  // namespace plenum::sem
