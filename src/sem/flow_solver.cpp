// Sets a flow up, watches over its steps and answers questions about it.
#include <fmt/format.h>

#include <plenum/core/errors.hpp>
#include <plenum/sem/flow_fields.hpp>
#include <plenum/sem/flow_stepper.hpp>
#include <plenum/sem/measures.hpp>

namespace plenum::sem {
namespace {

using expression::Expression;

// No flow that is being resolved comes near either of these.
constexpr double blown_up_speed_ratio = 1e5;
constexpr double blown_up_cfl = 200;

const FlowSettings& validated(const mesh::Mesh& mesh, const FlowSettings& settings) {
  if (settings.boundaries.size() != mesh.boundary_names.size()) {
    throw InputError(fmt::format("the mesh has {} boundaries, but {} conditions were given", mesh.boundary_names.size(),
                                 settings.boundaries.size()));
  }
  if (!(settings.density > 0 && settings.viscosity.constant() > 0))
    throw InputError("density and viscosity must be positive");
  if (settings.time_order < 1 || settings.time_order > max_time_order)
    throw InputError("the time order must be 1, 2 or 3");
  return settings;
}

const Space& nonempty(const Space& space) {
  if (space.global_elements == 0) throw InputError("the mesh has no fluid elements");
  return space;
}

std::string describe(const SolveFailure& failure, const SolverSettings& solver) {
  return fmt::format("the {} solve reduced its residual only to {:.1e} of the start in {} iterations", failure.unknown,
                     failure.report.reduction, std::min(failure.report.iterations, solver.max_iterations));
}

}  // namespace

class FlowSolver::Implementation {
 public:
  Implementation(const Communicator& comm, const mesh::Mesh& mesh, const FlowSettings& settings, Timers& timers)
      : settings(validated(mesh, settings)),
        space(comm, mesh, mesh::Region::fluid),
        stepper(nonempty(space), mesh, settings, timers),
        state(stepper.make_state()),
        timers_(timers) {
    set_initial_fields();
    check_given_values<InputError>(0);
    try {
      stepper.make_admissible(state);
    } catch (const SolveFailure& failure) {
      throw ComputationError("cannot make the initial velocity free of divergence: " +
                             describe(failure, settings.solver));
    }
    survey(0);
  }

  [[nodiscard]] double* velocity() const { return state.velocity.levels[0].data(); }
  [[nodiscard]] double* scratch() const { return stepper.work.first.data(); }

  void evaluate(const Expression& expression, double* values) const {
    expression::Evaluator(expression).evaluate(space.nodes(), state.time, values);
    Kokkos::fence();
  }

  /// A copy of a field as users see it.
  void copy(FlowField field, double* values) const {
    if (field != FlowField::pressure) {
      const int axis = static_cast<int>(field);
      if (axis >= space.dimension()) return fill(space.scalar(), 0.0, values);
      return assign(space.scalar(), 1, velocity() + axis * space.points(), values);
    }
    assign(space.scalar(), settings.density, state.pressure.data(), values);
    remove_free_constant(field, values);
  }

  void remove_free_constant(FlowField field, double* values) const {
    if (field == FlowField::pressure && stepper.pressure_is_singular())
      add_constant(space.scalar(), -space.mean(values), values);
  }

  /// Sets `difference` to the computed field minus the exact one.
  void subtract_exact(FlowField field, const Expression& exact, double* difference) const {
    double* expected = stepper.work.second.data();
    evaluate(exact, expected);
    remove_free_constant(field, expected);
    copy(field, difference);
    add(space.scalar(), -1, expected, difference);
  }

  [[nodiscard]] ErrorNorms norms(int components, const double* field) const {
    return {largest_length(space, components, field), std::sqrt(mean_square(space, components, field))};
  }

  double step_for_cfl(double cfl) {
    // Viscous time across a mean element, a tenth of it per unit of CFL number.
    const double element_size =
        std::pow(space.volume / static_cast<double>(space.global_elements), 1.0 / space.dimension());
    const double viscous_step =
        0.1 * cfl * element_size * element_size * settings.density / settings.viscosity.constant();
    // The root of (rate + growth step) step = cfl.
    const double rate = state.cfl_rate;
    double step = std::min(viscous_step, 2 * cfl / (rate + std::sqrt(rate * rate + 4 * cfl * state.cfl_growth)));
    if (state.steps > 0 && rate > 0) return step;
    for (int attempt = 0; attempt < 100; ++attempt) {
      const double excess = foreseen_cfl(step) / cfl;
      if (!(excess > 1.02)) break;
      step /= std::min(excess, std::max(2.0, std::min(10.0, std::sqrt(excess))));
    }
    return step;
  }

  StepReport advance(double step) {
    if (!(step > 0) || !std::isfinite(step))
      throw InputError(fmt::format("a time step must be positive, not {}", step));
    const double cfl = state.cfl_rate * step;
    if (cfl > blown_up_cfl) fail(fmt::format("the CFL number reached {:.3g}", cfl));
    if (!stepper.boundaries.velocity_is_steady()) check_boundary_velocity<ComputationError>(state.time + step);
    StepReport report;
    const double time = state.time;
    try {
      report = stepper.advance(state, step);
    } catch (const SolveFailure& failure) {
      check_given_values<ComputationError>(state.time);
      state.time = time;
      if (failure.report.outcome == krylov::Outcome::breakdown) fail("the solution stopped being finite");
      throw ComputationError(
          fmt::format("in step {} (t = {:.6g}), {}. Try a smaller time step, a looser tolerance or a higher iteration "
                      "limit, and look for badly shaped elements",
                      state.steps + 1, time, describe(failure, settings.solver)));
    }
    const Timers::Phase phase(timers_, "CFL number");
    survey(step);
    if (!(state.speed <= blown_up_speed_ratio * state.plausible_speed)) {
      fail(fmt::format("the speed reached {:.3g}", state.speed));
    }
    return report;
  }

  FlowSettings settings;
  Space space;
  FlowStepper stepper;
  FlowState state;

 private:
  template <class Error>
  double require_finite(const char* what, double time, int components, const double* field) const {
    const double largest = largest_length(space, components, field);
    if (std::isfinite(largest)) return largest;
    throw Error(fmt::format("{} is not a finite number in {}, t = {:.6g}", what,
                            place_of_longest(space, components, field), time));
  }

  void set_initial_fields() {
    for (int a = 0; a < space.dimension(); ++a) evaluate(settings.initial_velocity[a], velocity() + a * space.points());
    evaluate(settings.initial_pressure, state.pressure.data());
    state.plausible_speed = require_finite<InputError>("the initial velocity", 0, space.dimension(), velocity());
    require_finite<InputError>("the initial pressure", 0, 1, state.pressure.data());
    assign(space.scalar(), 1 / settings.density, state.pressure.data(), state.pressure.data());
    space.make_continuous(space.dimension(), velocity());
    space.make_continuous(1, state.pressure.data());
  }

  template <class Error>
  void check_boundary_velocity(double time) {
    fill(space.vector(), 0.0, scratch());
    stepper.boundaries.impose_velocity(time, scratch());
    const double speed = require_finite<Error>("a boundary velocity", time, space.dimension(), scratch());
    state.plausible_speed = std::max(state.plausible_speed, speed);
    if (!stepper.pressure_is_singular()) return;
    const auto [net_inflow, tolerance] = stepper.boundaries.balance(scratch());
    if (std::abs(net_inflow) > tolerance) {
      throw Error(
          fmt::format("the boundary velocities give a net inflow of {:.4g} at t = {:.6g}, but the domain has no "
                      "outflow boundary to balance it",
                      net_inflow, time));
    }
  }

  template <class Error>
  void check_given_values(double time) {
    check_boundary_velocity<Error>(time);
    fill(space.vector(), 0.0, scratch());
    stepper.force.add_to(time, 1, scratch());
    require_finite<Error>("the force", time, space.dimension(), scratch());
    stepper.boundaries.impose_pressure(time, scratch());
    require_finite<Error>("an outflow pressure", time, 1, scratch());
  }

  // The CFL number at the end of a step from rest or from the start, judged from the force and the boundaries alone.
  double foreseen_cfl(double step) {
    const double time = state.time + step;
    double* trial = stepper.work.second.data();
    assign(space.vector(), 1, velocity(), trial);
    stepper.force.add_to(time, step, trial);
    stepper.boundaries.impose_velocity(time, trial);
    const double pushed =
        step * stepper.boundaries.pressure_range(time) / std::pow(space.volume, 1.0 / space.dimension());
    add_constant(space.vector(), pushed, trial);
    return step * cfl_rate(space, trial, scratch());
  }

  void survey(double step) {
    const double before = std::exchange(state.cfl_rate, cfl_rate(space, velocity(), scratch()));
    state.cfl_growth = step > 0 ? std::max(0.0, state.cfl_rate - before) / step : 0;
    state.speed = largest_length(space, space.dimension(), velocity());
    // Speeds that the force, and a pressure difference by Bernoulli, could add.
    state.plausible_speed += step * space.comm.max(stepper.force.largest());
    state.plausible_speed =
        std::max(state.plausible_speed, std::sqrt(2 * stepper.boundaries.pressure_range(state.time)));
    // The first step sets the scale if nothing else does: round-off alone stirs a fluid at rest.
    if (state.plausible_speed == 0 && std::isfinite(state.speed)) state.plausible_speed = state.speed;
  }

  [[noreturn]] void fail(const std::string& symptom) const {
    throw ComputationError(
        fmt::format("the flow blew up at step {} (t = {:.6g}): {}, worst in {}. Try a smaller time step or CFL number, "
                    "a finer mesh or a higher order there, or a larger viscosity",
                    state.steps, state.time, symptom, place_of_longest(space, space.dimension(), velocity())));
  }

  Timers& timers_;
};

FlowSolver::FlowSolver(const Communicator& comm, const mesh::Mesh& mesh, const FlowSettings& settings, Timers& timers)
    : implementation_(std::make_unique<Implementation>(comm, mesh, settings, timers)) {}

FlowSolver::~FlowSolver() = default;

std::int64_t FlowSolver::predicted_bytes(const mesh::Mesh& mesh, const FlowSettings& settings) {
  const int d = mesh.dimension;
  const int factors = 1 + d * d + kernels::symmetric_count(d);
  const int varying_forces = static_cast<int>(std::count_if(settings.force.begin(), settings.force.end(),
                                                            [](const Expression& e) { return !e.is_constant(); }));
  // Coordinates, masses, pressure, history, three work vectors and two more for the first step.
  const int doubles = factors + d + 2 + 1 + (max_time_order + 5) * d + FlowWork::pool_size(d) + varying_forces;
  // Diagonals and weights, projection bases, and the multigrid levels with their indices.
  const int floats =
      factors + 6 + (FlowStepper::pressure_projection_size + 1) + (FlowStepper::velocity_projection_size + 1) * d + 10;
  const std::int64_t per_element = mesh.nodes_per_element() * (8 * doubles + 4 * floats) + 4 * (1 << (2 * d)) +
                                   16 * d * (mesh.order + 2) * (mesh.order + 2);
  return per_element * kernels::whole_blocks(
                           static_cast<int>(std::count(mesh.regions.begin(), mesh.regions.end(), mesh::Region::fluid)));
}

double FlowSolver::time() const { return implementation_->state.time; }
std::int64_t FlowSolver::steps() const { return implementation_->state.steps; }
double FlowSolver::last_step() const { return implementation_->state.velocity.steps[0]; }
double FlowSolver::step_for_cfl(double cfl) const { return implementation_->step_for_cfl(cfl); }
StepReport FlowSolver::advance(double step) { return implementation_->advance(step); }

FlowMeasures FlowSolver::measures() const {
  const Implementation& flow = *implementation_;
  FlowMeasures measures = measure_flow(flow.space, flow.velocity(), flow.scratch());
  measures.dissipation = 2 * fields().viscosity.constant * measures.enstrophy;
  return measures;
}

FlowFields FlowSolver::fields() const {
  const Implementation& flow = *implementation_;
  return {&flow.settings,
          &flow.space,
          flow.velocity(),
          flow.state.pressure.data(),
          flow.stepper.pressure_is_singular(),
          {flow.settings.viscosity.constant() / flow.settings.density},
          {},
          {},
          flow.stepper.work.pool.data()};
}

ErrorNorms FlowSolver::velocity_error(const VectorExpression& exact) const {
  const Implementation& flow = *implementation_;
  for (int a = 0; a < flow.space.dimension(); ++a) {
    flow.subtract_exact(static_cast<FlowField>(a), exact[a], flow.scratch() + a * flow.space.points());
  }
  return flow.norms(flow.space.dimension(), flow.scratch());
}

ErrorNorms FlowSolver::error(FlowField field, const Expression& exact) const {
  const Implementation& flow = *implementation_;
  flow.subtract_exact(field, exact, flow.scratch());
  return flow.norms(1, flow.scratch());
}

std::vector<double> FlowSolver::values(FlowField field) const {
  const Implementation& flow = *implementation_;
  flow.copy(field, flow.scratch());
  return flow.space.in_mesh_order(flow.scratch());
}

}  // namespace plenum::sem
