// The equal-order splitting of Tomboulides, Lee and Orszag (J. Sci. Comput. 12, 1997): explicit advection, a Poisson
// problem for the pressure, and a Helmholtz problem for the velocity. All terms are divided by the density. Scalars
// are solved for between advection and pressure, so that buoyancy and viscosity have the new temperature.
#pragma once
#include <plenum/core/timers.hpp>
#include <plenum/sem/body_force.hpp>
#include <plenum/sem/flow_drive.hpp>
#include <plenum/sem/recycling.hpp>
#include <plenum/sem/relaxation.hpp>
#include <plenum/sem/scalar_set.hpp>
#include <plenum/sem/viscosity.hpp>

namespace plenum::sem {

class FlowStepper {
 public:
  static constexpr int pressure_projection_size = 8;
  static constexpr int velocity_projection_size = 3;

  /// The arguments must outlive the stepper. Whatever solves may throw SolveFailure, this included.
  FlowStepper(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, Timers& timers,
              const std::optional<MultigridPlan>& pinned);

  /// A fluid at rest, with no history.
  [[nodiscard]] FlowState make_state() const;
  /// Brings the newest velocity to a held flow rate, and adds the perturbation.
  void stir(FlowState& state);
  /// Takes the gradient part off the newest velocity, and gives it and the scalars their boundary values.
  void make_admissible(FlowState& state);
  /// Evaluates properties and sources for the newest levels, which a step does by itself.
  void refresh(const FlowState& state);
  StepReport advance(FlowState& state, double step);
  /// Gives every level of each scalar its steady state.
  void settle_scalars(FlowState& state);

  [[nodiscard]] bool pressure_is_singular() const { return pressure_solver_.singular(); }
  [[nodiscard]] const MultigridPlan& plan() const { return pressure_solver_.plan(); }
  [[nodiscard]] const OpenBoundary& open_boundary() const { return open_boundary_; }

  FlowBoundaries boundaries;
  BodyForce force;
  Viscosity viscosity;
  ScalarSet scalars;

 private:
  void start(FlowState& state, double step, StepReport& report);
  void take_step(FlowState& state, double step, int order, StepReport& report);
  [[nodiscard]] bool float_serves(const FlowState& state, double cfl, double tolerance) const;
  template <class T>
  void advect(FlowState& state, const TimeScheme& scheme, bool subcycled);
  void form_momentum(FlowState& state, const TimeScheme& scheme, bool subcycled);
  void form_acceleration(const double* velocity);
  SolveReport solve_pressure(double flux_scale, const double* velocity, double speed, double tolerance,
                             double* pressure, SolutionHistory& history);
  void subtract_gradient(const double* pressure, double* integrals) const;
  int solve_velocity(FlowState& state, double implicit, double tolerance);

  const Space& space_;
  const FlowSettings& settings_;
  Timers& timers_;
  double inverse_spacing_squared_;
  OpenBoundary open_boundary_;
  std::deque<Recycling> recyclings_;
  std::optional<Relaxation> relaxation_;
  EllipticSolver pressure_solver_;
  EllipticSolver velocity_solver_;
  /// For each transported field, room for two copies that only the first step needs. It gives them back.
  std::vector<Array<double>> start_fields_;

 public:
  // Last, so that it takes memory only after set-up has given its own back.
  FlowWork work;
  std::optional<FlowDrive> drive;
};

}  // namespace plenum::sem
