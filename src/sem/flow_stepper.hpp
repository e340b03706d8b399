// The equal-order splitting of Tomboulides, Lee and Orszag (J. Sci. Comput. 12, 1997): explicit advection, a Poisson
// problem for the pressure, and a Helmholtz problem for the velocity. All terms are divided by the density.
#pragma once
#include <plenum/sem/advection.hpp>
#include <plenum/sem/flow_boundaries.hpp>
#include <plenum/sem/flow_solver.hpp>

namespace plenum::sem {

/// Vector fields that any stage may overwrite.
struct FlowWork {
  explicit FlowWork(const Space& space);
  /// Doubles per point.
  static int pool_size(int dimension);

  Array<double> momentum;
  Array<double> first;
  Array<double> second;
  /// Advection and the Krylov methods take turns with this.
  Array<double> pool;

  template <class T>
  [[nodiscard]] T* pooled() const {
    return reinterpret_cast<T*>(pool.data());
  }
};

/// The body force over density.
class BodyForce {
 public:
  BodyForce(const Space& space, const FlowSettings& settings);
  void add_to(double time, double scale, double* field);
  /// This rank's largest component, as last added.
  [[nodiscard]] double largest() const { return largest_; }

 private:
  Index points_;
  double inverse_density_;
  Vector3 constants_{};
  std::array<std::optional<SampledExpressions>, 3> fields_;
  double largest_ = 0;
};

/// A solve that broke down or ran out of iterations.
struct SolveFailure {
  const char* unknown;
  SolveReport report;
};

class FlowStepper {
 public:
  static constexpr int pressure_projection_size = 8;
  static constexpr int velocity_projection_size = 3;

  FlowStepper(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, Timers& timers);

  /// A fluid at rest, with no history.
  [[nodiscard]] FlowState make_state() const;
  /// Takes the gradient part off the newest velocity and gives it its boundary values. These throw SolveFailure.
  void make_admissible(FlowState& state);
  StepReport advance(FlowState& state, double step);

  [[nodiscard]] bool pressure_is_singular() const { return pressure_solver_.singular(); }

  FlowBoundaries boundaries;
  BodyForce force;

 private:
  void start(FlowState& state, double step, StepReport& report);
  void take_step(FlowState& state, double step, int order, StepReport& report);
  template <class T>
  void form_momentum(FlowState& state, const TimeScheme& scheme, bool subcycled);
  [[nodiscard]] bool has_own_viscous_velocity(const TimeScheme& scheme) const {
    return boundaries.any() && scheme.viscous_extrapolation != scheme.guess;
  }
  void form_acceleration(const double* velocity);
  SolveReport solve_pressure(double flux_scale, const double* velocity, double speed, double tolerance,
                             double* pressure, SolutionHistory& history);
  void subtract_gradient(const double* pressure, double* integrals) const;

  const Space& space_;
  Timers& timers_;
  double viscosity_;
  int time_order_;
  Advection advection_;
  SolverSettings solver_;
  double inverse_spacing_squared_;
  OpenBoundary open_boundary_;
  EllipticSolver pressure_solver_;
  EllipticSolver velocity_solver_;

 public:
  // Last, so that it takes memory only after set-up has given its own back.
  FlowWork work;
};

}  // namespace plenum::sem
