// A component of the force, or the source of a scalar.
#pragma once
#include <plenum/cartesian/formulas.hpp>
#include <plenum/cartesian/state.hpp>

namespace plenum::cartesian {

class Source {
 public:
  /// `scalar` is its place in the settings, for a source at the centres. The settings must outlive the source.
  Source(const Block& block, Formulas& formulas, const physics::FlowSettings& settings, Location location,
         int scalar = -1);

  /// Collective. Evaluates what may have changed.
  void update(const State& state, double time);

  /// Per volume, the source is this plus field(), where that is not null.
  [[nodiscard]] double constant() const { return field_.data() == nullptr ? formula_.expression() : 0; }
  [[nodiscard]] const double* field() const { return field_.data(); }
  /// Both are collective.
  [[nodiscard]] double mean() const;
  [[nodiscard]] double largest() const;

 private:
  void add_user_source(const State& state, double time, const double* temperature);

  const Block& block_;
  Formulas& formulas_;
  Location location_;
  int scalar_;
  bool has_temperature_;
  Formula formula_;
  /// Or null.
  const physics::UserSource* user_;
  Field field_;
  Array<double> user_arrays_;
  bool evaluated_ = false;
};

}  // namespace plenum::cartesian
