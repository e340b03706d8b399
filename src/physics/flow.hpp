// A flow solver, as the run loop sees it.
#pragma once
#include <plenum/core/errors.hpp>
#include <plenum/physics/archive.hpp>
#include <plenum/physics/sampler.hpp>

namespace plenum::physics {

struct StepReport {
  /// The CFL number that the step was taken at.
  double cfl = 0;
  /// Sub-cycles per step; 0 if advection was extrapolated.
  int subcycles = 0;
  /// The first step takes several solves of each kind, and the others one.
  int solves = 0;
  int pressure_iterations = 0;
  int velocity_iterations = 0;
  /// Of all scalars together.
  int scalar_iterations = 0;
  /// With watch_steadiness: how far the least steady field would move, at its present rate, in as much time again as
  /// the run has had, relative to the largest size that it has had.
  std::optional<double> unsteadiness;
};

/// Volume means, unless named otherwise.
struct FlowMeasures {
  Vector3 mean_velocity{};
  /// Of |u|^2 / 2.
  double kinetic_energy = 0;
  /// Of |curl u|^2 / 2.
  double enstrophy = 0;
  /// Of the kinematic viscosity, with any eddy viscosity, times |curl u|^2.
  double dissipation = 0;
  double max_speed = 0;
  double max_divergence = 0;
  /// The force per volume that holds the flow rate, which is the mean pressure gradient.
  std::optional<double> driving_force;
};

struct ErrorNorms {
  /// The largest nodal error; for a vector, the length of the error.
  double max = 0;
  /// Root of the volume mean of the squared error.
  double rms = 0;
};

enum class FlowField : int { velocity_x, velocity_y, velocity_z, pressure, first_scalar };

/// `number` is its place in FlowSettings::scalars.
constexpr FlowField scalar_field(int number) {
  return static_cast<FlowField>(static_cast<int>(FlowField::first_scalar) + number);
}

/// Every call that computes something is collective.
class Flow {
 public:
  Flow() = default;
  Flow(const Flow&) = delete;
  Flow& operator=(const Flow&) = delete;
  virtual ~Flow() = default;

  [[nodiscard]] virtual double time() const = 0;
  [[nodiscard]] virtual std::int64_t steps() const = 0;
  /// The size of the last step; 0 before the first.
  [[nodiscard]] virtual double last_step() const = 0;
  /// The step that would have this CFL number. For a fluid at or near rest it allows for the acceleration by the
  /// force and for the time that diffusion takes, so it is always finite.
  [[nodiscard]] virtual double step_for_cfl(double cfl) const = 0;

  /// Steps may differ in size, but each change costs some work. Throws a ComputationError that says where the flow
  /// blew up or which solve failed, and what to try.
  virtual StepReport advance(double step) = 0;

  [[nodiscard]] virtual FlowMeasures measures() const = 0;
  [[nodiscard]] virtual ErrorNorms velocity_error(const VectorExpression& exact) const = 0;
  /// With no outflow the pressure has zero mean, and its error is taken after matching means.
  [[nodiscard]] virtual ErrorNorms error(FlowField field, const expression::Expression& exact) const = 0;
  /// For monitors and statistics. It must not outlive the flow.
  [[nodiscard]] virtual std::unique_ptr<Sampler> sampler() const = 0;
  /// A copy on the host, in the order of the solver's Grid; zero where the field does not reach.
  [[nodiscard]] virtual std::vector<double> values(FlowField field) const = 0;

  /// Replaces the scalars with their steady state in the present flow, which stays as it is.
  virtual void settle_scalars() { throw InputError("this solver cannot solve for a steady temperature"); }

  /// All that later steps depend on, under names that start with "flow/".
  virtual void save(ArchiveWriter& /*archive*/) const { throw InputError("this solver cannot write checkpoints"); }
  /// Goes on from what save() wrote on the same grid: bit for bit if nothing else has changed. The ranks, the order
  /// and the settings may have, and a scalar that was not saved keeps its initial values. Call it before any step.
  virtual void resume(const ArchiveReader& /*archive*/) { throw InputError("this solver cannot resume"); }
  /// Takes only the fields that the archive has, as initial values at t = 0. Call it before any step.
  virtual void start_from(const ArchiveReader& /*archive*/) {
    throw InputError("this solver cannot start from a file");
  }
};

}  // namespace plenum::physics
