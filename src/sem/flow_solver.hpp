// Incompressible Navier-Stokes on the fluid elements of a mesh.
#pragma once
#include <memory>
#include <plenum/core/timers.hpp>
#include <plenum/mesh/mesh.hpp>
#include <plenum/sem/flow_settings.hpp>

namespace plenum::sem {

struct StepReport {
  /// The CFL number that the step was taken at.
  double cfl = 0;
  /// Sub-cycles per step; 0 if advection was extrapolated.
  int subcycles = 0;
  /// The first step takes several solves of each kind, and the others one.
  int solves = 0;
  int pressure_iterations = 0;
  int velocity_iterations = 0;
};

/// Volume means, unless named otherwise.
struct FlowMeasures {
  std::array<double, 3> mean_velocity{};
  /// Of |u|^2 / 2.
  double kinetic_energy = 0;
  /// Of |curl u|^2 / 2.
  double enstrophy = 0;
  double max_speed = 0;
  double max_divergence = 0;
};

struct ErrorNorms {
  /// The largest nodal error; for a vector, the length of the error.
  double max = 0;
  /// Root of the volume mean of the squared error.
  double rms = 0;
};

enum class FlowField { velocity_x, velocity_y, velocity_z, pressure };

/// Every call that computes something is collective.
class FlowSolver {
 public:
  /// Throws an InputError if an expression is not finite somewhere, or if a closed domain has a net inflow.
  FlowSolver(const Communicator& comm, const mesh::Mesh& mesh, const FlowSettings& settings, Timers& timers);
  FlowSolver(const FlowSolver&) = delete;
  FlowSolver& operator=(const FlowSolver&) = delete;
  ~FlowSolver();

  /// An upper estimate of what a solver on this rank's share would allocate.
  static std::int64_t predicted_bytes(const mesh::Mesh& mesh, const FlowSettings& settings);

  [[nodiscard]] double time() const;
  [[nodiscard]] std::int64_t steps() const;
  /// The size of the last step; 0 before the first.
  [[nodiscard]] double last_step() const;
  /// The step that would have this CFL number. For a fluid at or near rest it allows for the acceleration by the
  /// force and for the viscous time across an element, so it is always finite.
  [[nodiscard]] double step_for_cfl(double cfl) const;

  /// Steps may differ in size, but each change costs some work. Throws a ComputationError that says where the flow
  /// blew up or which solve failed, and what to try.
  StepReport advance(double step);

  [[nodiscard]] FlowMeasures measures() const;
  [[nodiscard]] ErrorNorms velocity_error(const VectorExpression& exact) const;
  [[nodiscard]] ErrorNorms error(FlowField field, const expression::Expression& exact) const;
  /// [element][node] in the order of the mesh, on the host; zero in solid elements.
  /// With no outflow the pressure has zero mean, and its error is taken after matching means.
  [[nodiscard]] std::vector<double> values(FlowField field) const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace plenum::sem
