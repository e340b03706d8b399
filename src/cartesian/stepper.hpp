// Takes steps: three Runge-Kutta stages, each ended by a projection.
#pragma once
#include <plenum/cartesian/momentum.hpp>
#include <plenum/cartesian/scalar.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/physics/flow.hpp>

namespace plenum::cartesian {

/// Every call is collective.
class Stepper {
 public:
  /// The settings must have passed check_settings. The state starts as zeros.
  Stepper(const Communicator& comm, const Grid& grid, physics::FlowSettings flow, const poisson::Plan& plan,
          Timers& timers);
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  /// Brings the boundaries, the ghosts and the sources to the state's time and values.
  void refresh();
  /// Brings the boundaries and the sources, but not the ghosts, to some time.
  void prepare(double time);
  /// Gives the velocity its boundary values and the held flow, and makes it free of divergence.
  void make_admissible();
  /// Once, before any implicit step. Unless `of_any_length`, the first that is very long allocates what it needs.
  void allow_implicit_steps(bool of_any_length);
  void advance(double step, bool implicit);

  [[nodiscard]] double viscosity() const { return settings.viscosity.constant() / settings.density; }
  /// The mean velocity that a held flow has.
  [[nodiscard]] double held_velocity() const;
  /// A field's place in the state, and where its values lie.
  [[nodiscard]] const Field& field(physics::FlowField which) const;
  [[nodiscard]] static Location location(physics::FlowField which) {
    return which < physics::FlowField::pressure ? static_cast<Location>(which) : centres;
  }
  /// What a field's stored values are multiplied by for users.
  [[nodiscard]] double unit(physics::FlowField which) const {
    return which == physics::FlowField::pressure ? settings.density : 1;
  }

  const physics::FlowSettings settings;
  poisson::Solver pressure_solver;
  const Block block;
  const Ghosts ghosts;
  Formulas formulas;
  Boundaries boundaries;
  std::vector<Source> force;
  std::vector<Scalar> scalars;
  State state;
  /// Between steps these are free for any use that leaves them finite, but for the third component in 2-D.
  VectorField next;
  Field potential;

 private:
  void prepare_sources(double time);
  void predict_velocity(const Stage& stage);
  void predict_outflows(double span);
  void project(const Stage& stage, Timers& timers);
  void fill_faces() const;
  void fill_flow_ghosts(int first_axis) const;
  [[nodiscard]] Prediction prediction(const Stage& stage) const;
  [[nodiscard]] Divergence divergence() const;

  VectorField history_;
  /// For the velocity's components, and then the scalars.
  std::vector<ImplicitDiffusion> implicit_;
  Timers& timers_;
};

}  // namespace plenum::cartesian
