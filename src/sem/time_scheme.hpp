// The coefficients of variable-step BDFk/EXTk, and the fields that they apply to.
#pragma once
#include <array>
#include <plenum/core/loops.hpp>

namespace plenum::sem {

inline constexpr int max_time_order = 3;

/// The latest values of a field, newest first.
struct History {
  explicit History(Shape shape);

  std::array<Array<double>, max_time_order> levels;
  /// steps[j] is the step that ended at level j.
  std::array<double, max_time_order> steps{};
  /// How many levels hold a value.
  int known = 1;

  /// The times of the first `count` levels, counted from the newest.
  [[nodiscard]] std::vector<double> times(int count) const;
  /// The weights of the first `count` levels in the polynomial through them, `time` after the newest.
  [[nodiscard]] std::vector<double> weights_at(double time, int count) const;
  /// out = the sum of factors[j] levels[j], less `offset`, in either precision. It may be one of the levels.
  template <class T>
  void combine(Shape shape, const std::vector<double>& factors, T* out, double offset = 0) const;
  /// Starts a new level, `step` later, with that sum. The oldest is dropped.
  void push(Shape shape, const std::vector<double>& factors, double step);
};

/// du/dt is implicit u_new - the sum of history[j] u_j.
struct TimeScheme {
  /// `viscous_number` is the step over the time that viscosity needs to cross the finest node spacing.
  TimeScheme(const History& velocity, int order, double step, double viscous_number);

  double step;
  double implicit;
  std::vector<double> history;
  /// Weights that estimate u_new: as well as the history allows, for advection, and for the viscous term in the
  /// pressure's boundary condition.
  std::vector<double> guess;
  std::vector<double> extrapolation;
  std::vector<double> viscous_extrapolation;
};

}  // namespace plenum::sem
