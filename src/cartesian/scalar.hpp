// Carries one scalar through the stages.
#pragma once
#include <plenum/cartesian/boundaries.hpp>
#include <plenum/cartesian/diffusion.hpp>
#include <plenum/cartesian/source.hpp>

namespace plenum::cartesian {

class Scalar {
 public:
  /// `number` is its place in the settings, which must outlive it.
  Scalar(const Block& block, Formulas& formulas, const physics::FlowSettings& settings, int number);

  /// Collective. Brings the source and the sink of periodic heating to `time`, at which the boundaries must be.
  void prepare(const State& state, const Boundaries& boundaries, double time);
  /// Collective. Computes the values at the end of the stage, at which the boundaries must be, and keeps them apart.
  /// Only an implicit stage needs `implicit`.
  void predict(const Stage& stage, const State& state, ImplicitDiffusion* implicit);
  /// Puts them into the state, without their ghosts.
  void commit(State& state) { std::swap(state.scalars[number_], next_); }

  [[nodiscard]] double capacity() const { return settings_.fluid.density * settings_.fluid.specific_heat.constant(); }
  [[nodiscard]] double conductivity() const { return settings_.fluid.conductivity.constant(); }
  [[nodiscard]] double diffusivity() const { return conductivity() / capacity(); }
  /// That of the linear part which periodic heating leaves out.
  [[nodiscard]] const physics::Vector3& mean_gradient() const { return mean_gradient_; }

  Source source;

 private:
  const Block& block_;
  const physics::ScalarSettings& settings_;
  int number_;
  Field next_;
  Field history_;
  physics::Vector3 mean_gradient_{};
  /// Takes the place of the gradient's sink while nothing flows.
  double even_sink_ = 0;
};

}  // namespace plenum::cartesian
