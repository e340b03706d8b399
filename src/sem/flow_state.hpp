// All that a step depends on, beyond the mesh and the settings.
#pragma once
#include <plenum/sem/elliptic_solver.hpp>

namespace plenum::sem {

inline constexpr int max_time_order = 3;

/// The latest velocities, newest first.
struct VelocityHistory {
  std::vector<Array<double>> levels;
  /// steps[j] is the step that ended at level j.
  std::array<double, max_time_order> steps{};

  /// The times of the first `count` levels, counted from the newest.
  [[nodiscard]] std::vector<double> times(int count) const {
    std::vector<double> result{0};
    for (int j = 1; j < count; ++j) result.push_back(result.back() - steps[j - 1]);
    return result;
  }

  /// out = the sum of factors[j] levels[j], in either precision. It may be one of the levels.
  template <class T>
  void combine(Shape shape, const std::vector<double>& factors, T* out) const {
    // A level that is not used reads the first again, which costs no traffic.
    const auto level = [&](std::size_t j) { return levels[j < factors.size() ? j : 0].data(); };
    const auto factor = [&](std::size_t j) { return j < factors.size() ? factors[j] : 0; };
    combine_three(shape, factor(0), level(0), factor(1), level(1), factor(2), level(2), out);
  }

  template <class T>
  static void combine_three(Shape shape, double a, const double* u, double b, const double* v, double c,
                            const double* w, T* out) {
    for_each(
        "plenum::sem::combine_levels", shape,
        KOKKOS_LAMBDA(At at) { out[at.i] = static_cast<T>(a * u[at.i] + b * v[at.i] + c * w[at.i]); });
  }
};

struct FlowState {
  double time = 0;
  std::int64_t steps = 0;
  VelocityHistory velocity;
  /// Over density.
  Array<double> pressure;
  SolutionHistory velocity_solutions;
  SolutionHistory pressure_solutions;
  /// The CFL number of a unit step, and how fast that grew in the last step.
  double cfl_rate = 0;
  double cfl_growth = 0;
  /// How far the last velocity lay from its extrapolation, relative to its size.
  double guess_error = 0;
  /// The largest at any node.
  double speed = 0;
  /// The speed that the start, the boundaries and the forces so far could account for.
  double plausible_speed = 0;
};

}  // namespace plenum::sem
