// Holds the flow rate of a periodic domain. A step is taken with the last step's force, and then gets as much of the
// response to a unit force as it lacks.
#pragma once
#include <plenum/sem/flow_state.hpp>
#include <plenum/sem/flow_work.hpp>

namespace plenum::sem {

/// How far apart, along a unit vector, the periodic images of a node lie at most; 0 if there are none. Collective.
double period_along(const Space& space, const Vector3& direction);
/// The volume mean of weight times the component of a vector field along `direction`. Collective.
double mean_along(const Space& space, const Vector3& direction, Coefficient weight, const double* field);

class FlowDrive {
 public:
  /// Throws an InputError if no flow can pass along the direction. The solvers must outlive the drive.
  FlowDrive(const Space& space, const physics::HeldFlow& settings, EllipticSolver& pressure_solver,
            EllipticSolver& velocity_solver, const FlowWork& work);

  [[nodiscard]] const Vector3& direction() const { return direction_; }

  /// Brings an initial velocity near the flow rate.
  void prepare(double* velocity) const;
  void add_force(double force, double* field) const;
  /// Corrects a step that the velocity solver has just ended with these coefficients. Throws SolveFailure.
  void correct(Coefficients coefficients, bool steady_viscosity, FlowState& state);

 private:
  /// The integrals of a unit force, less the gradient of the pressure that it causes.
  void find_net_force(double* integrals) const;

  const Space& space_;
  Vector3 direction_;
  double bulk_velocity_;
  EllipticSolver& velocity_solver_;
  const FlowWork& work_;
  Array<double> pressure_;
  SolutionHistory no_history_;
};

}  // namespace plenum::sem
