// What a step depends on, and the stages that it takes.
#pragma once
#include <plenum/cartesian/block.hpp>

namespace plenum::cartesian {

/// Between stages, the ghosts of all fields are current.
struct State {
  VectorField velocity;
  /// Over density.
  Field pressure;
  std::vector<Field> scalars;

  double time = 0;
  std::int64_t steps = 0;
  double last_step = 0;
  /// The CFL number at a step of 1, and how fast it rose in the last step.
  double rate = 0;
  double rate_growth = 0;
  /// The acceleration that holds the flow: that of the last stage, and its mean over the last step.
  double holding = 0;
  double mean_holding = 0;
  /// With watch_steadiness, the largest size that the velocity and each scalar have had.
  std::vector<double> peaks;
};

/// One of the three stages of Wray's low-storage Runge-Kutta scheme.
/// It adds `now` times the explicit terms, `before` times those of the stage before, and `span` times the rest.
struct Stage {
  double now;
  double before;
  double span;
  double start_time;
  double end_time;
  bool is_last;
  /// Whether diffusion is Crank-Nicolson, and so no part of the explicit terms.
  bool implicit;
};

inline std::array<Stage, 3> stages_of(double time, double step, bool implicit) {
  const double second = time + step * 8 / 15;
  const double third = time + step * 2 / 3;
  return {{{step * 8 / 15, 0, step * 8 / 15, time, second, false, implicit},
           {step * 5 / 12, -step * 17 / 60, step * 2 / 15, second, third, false, implicit},
           {step * 3 / 4, -step * 5 / 12, step / 3, third, time + step, true, implicit}}};
}

/// A field's way through a stage. The next stage finds its explicit terms in `history`.
struct Update {
  double* next;
  double* history;

  /// `explicit_terms` is a rate, and `rest` a change.
  template <bool Remember>
  KOKKOS_FORCEINLINE_FUNCTION void set(const Stage& stage, Index at, double value, double explicit_terms,
                                       double rest) const {
    next[at] = value + (stage.now * explicit_terms + stage.before * history[at] + rest);
    if (Remember) history[at] = explicit_terms;
  }
  /// After set().
  template <bool Remember>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Stage& stage, Index at, double explicit_term) const {
    next[at] += stage.now * explicit_term;
    if (Remember) history[at] += explicit_term;
  }
};

}  // namespace plenum::cartesian
