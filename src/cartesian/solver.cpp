// Sets a flow up, watches over its steps and answers questions about it.
#include <fmt/core.h>

#include <plenum/cartesian/checkpoint.hpp>
#include <plenum/cartesian/initial.hpp>
#include <plenum/cartesian/measures.hpp>
#include <plenum/cartesian/sampler.hpp>
#include <plenum/cartesian/solver.hpp>
#include <plenum/cartesian/step_control.hpp>

namespace plenum::cartesian {
namespace {

using physics::FlowField;
using physics::FlowSettings;

// Explicit steps are unstable far below the first. Implicit ones can be stable above it, in a very viscous fluid.
constexpr double blown_up_explicit_cfl = 10;
constexpr double blown_up_implicit_cfl = 200;

/// The saved plan, if it suits these ranks and this build and the user has pinned nothing.
poisson::Plan plan_to_repeat(const Communicator& comm, const poisson::Problem& problem, const poisson::Plan& pinned,
                             const physics::ArchiveReader* saved) {
  if (saved == nullptr || !saved->has("flow/plan") || to_string(pinned) != to_string(poisson::Plan())) return pinned;
  try {
    return poisson::complete_plan(problem, comm.size(), poisson::parse_plan(saved->text("flow/plan")));
  } catch (const InputError&) {
    return pinned;
  }
}

poisson::Plan untimed_plan(const Communicator& comm, const Grid& grid, const FlowSettings& settings,
                           const Options& options) {
  return poisson::complete_plan(pressure_problem(grid, settings), comm.size(),
                                with_thick_pencils(grid, comm.size(), options.poisson));
}

}  // namespace

class Solver::Implementation {
 public:
  Implementation(const Communicator& comm, const Grid& grid, const FlowSettings& settings, const Options& options,
                 Timers& timers, const physics::ArchiveReader* saved)
      : stepper(comm, grid, settings, plan_to_repeat(comm, pressure_problem(grid, settings), options.poisson, saved),
                timers),
        control(stepper, options.diffusion) {
    for (int a = 0; a < grid.dimension; ++a) fields_.push_back(static_cast<FlowField>(a));
    for (std::size_t s = 0; s < settings.scalars.size(); ++s) {
      fields_.push_back(physics::scalar_field(static_cast<int>(s)));
    }
    for (std::size_t k = 0; k < fields_.size() && settings.watch_steadiness; ++k) {
      earlier_.push_back(stepper.block.field("plenum::cartesian::earlier"));
    }
    if (options.diffusion != Diffusion::explicitly)
      stepper.allow_implicit_steps(options.diffusion == Diffusion::implicitly);
    evaluate_initial_fields(stepper.block, settings, stepper.formulas, &stepper.state);
    if (saved == nullptr) start(true);
  }

  void start(bool with_new_velocity) {
    if (with_new_velocity) perturb(stepper);
    remove_free_level(stepper, stepper.state.pressure.data());
    stepper.make_admissible();
  }

  physics::StepReport advance(double step) {
    if (!(step > 0) || !std::isfinite(step)) {
      throw InputError(fmt::format("a time step must be positive, not {}", step));
    }
    State& state = stepper.state;
    const bool implicit = control.is_implicit(step);
    const double rate = state.rate;
    require_stable(step, implicit);
    for (std::size_t k = 0; k < earlier_.size(); ++k) stepper.block.copy(data(k), earlier_[k].data());
    stepper.advance(step, implicit);
    state.rate_growth = std::max(0.0, state.rate - rate) / step;
    require_stable(step, implicit);
    for (std::size_t s = 0; s < state.scalars.size(); ++s) {
      if (std::isfinite(stepper.block.largest_difference(state.scalars[s].data(), nullptr))) continue;
      fail(fmt::format("'{}' stopped being finite", stepper.settings.scalars[s].name));
    }
    physics::StepReport report;
    report.cfl = rate * step;
    report.solves = 3;
    report.pressure_iterations = 3;
    report.velocity_iterations = implicit ? 3 : 0;
    report.scalar_iterations = report.velocity_iterations * static_cast<int>(state.scalars.size());
    if (!earlier_.empty()) report.unsteadiness = unsteadiness();
    return report;
  }

  Stepper stepper;
  StepControl control;

 private:
  [[nodiscard]] double* data(std::size_t k) const { return stepper.field(fields_[k]).data(); }

  double unsteadiness() {
    State& state = stepper.state;
    std::vector<double> changes(state.peaks.size());
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      const int group = std::max(0, static_cast<int>(fields_[k]) - static_cast<int>(FlowField::pressure));
      state.peaks[group] = std::max(state.peaks[group], stepper.block.largest_difference(data(k), nullptr));
      changes[group] = std::max(changes[group], stepper.block.largest_difference(data(k), earlier_[k].data()));
    }
    double largest = 0;
    for (std::size_t group = 0; group < changes.size(); ++group) {
      if (changes[group] > 0) largest = std::max(largest, changes[group] / state.peaks[group]);
    }
    return largest * state.time / state.last_step;
  }

  void require_stable(double step, bool implicit) const {
    const double cfl = stepper.state.rate * step;
    if (!std::isfinite(cfl)) fail("the solution stopped being finite");
    if (cfl <= (implicit ? blown_up_implicit_cfl : blown_up_explicit_cfl)) return;
    fail(fmt::format("the CFL number reached {:.3g}, worst in {}", cfl, place_of_fastest(stepper)));
  }

  [[noreturn]] void fail(const std::string& symptom) const {
    throw ComputationError(
        fmt::format("the flow blew up at step {} (t = {:.6g}): {}. Steps are stable up to a CFL number of {}: try a "
                    "smaller time step or CFL number, and check the boundary conditions",
                    stepper.state.steps, stepper.state.time, symptom, largest_cfl));
  }

  /// The velocity components and the scalars, and with watch_steadiness their values before the step.
  std::vector<FlowField> fields_;
  std::vector<Field> earlier_;
};

Solver::Solver(const Communicator& comm, const Grid& grid, const FlowSettings& settings, const Options& options,
               Timers& timers, const physics::ArchiveReader* saved) {
  check_settings(grid, settings, options);
  implementation_ = std::make_unique<Implementation>(comm, grid, settings, options, timers, saved);
}

Solver::~Solver() = default;

void Solver::check(const Communicator& comm, const Grid& grid, const FlowSettings& settings, const Options& options) {
  check_settings(grid, settings, options);
  const poisson::Plan plan = untimed_plan(comm, grid, settings, options);
  // Going through more cells would take minutes. A run on enough ranks for them checks as it starts.
  constexpr std::int64_t most_cells_per_rank = 200'000'000;
  if (grid.cells() / comm.size() > most_cells_per_rank) return;
  const Block block(comm, grid, poisson::pencil_of(pressure_problem(grid, settings), plan.ranks, comm.rank()));
  Formulas formulas(block);
  const Boundaries boundaries(block, settings, formulas);
  for (int a = 0; a < grid.dimension; ++a) {
    const expression::Expression& force = settings.force[a];
    if (force.is_constant() || force.depends_on(expression::Variable::temperature)) continue;
    formulas.fill({"the force", force}, a, 0, nullptr);
  }
  evaluate_initial_fields(block, settings, formulas, nullptr);
}

std::int64_t Solver::predicted_bytes(const Communicator& comm, const Grid& grid, const FlowSettings& settings,
                                     const Options& options) {
  const poisson::Problem problem = pressure_problem(grid, settings);
  const poisson::Plan plan = untimed_plan(comm, grid, settings, options);
  const Range padded = Block::padded_range(grid, poisson::pencil_of(problem, plan.ranks, comm.rank()).box);
  const auto scalars = static_cast<int>(settings.scalars.size());
  // The velocity, its prediction and its history; the same of each scalar; the pressure and the potential.
  int fields = 3 * (3 + scalars) + 2 + (settings.watch_steadiness ? grid.dimension + scalars : 0);
  if (grid.dimension == 2) fields -= 2;
  for (const expression::Expression& force : settings.force)
    fields += force.is_constant() && !settings.user_force ? 0 : 1;
  for (const physics::ScalarSettings& scalar : settings.scalars) {
    fields += scalar.fluid.source.is_constant() && settings.user_sources.count(scalar.name) == 0 ? 0 : 1;
  }
  // For formulas, sums, boundary values and messages.
  const int layers =
      12 + Block::most_reports + 4 * scalars + (comm.size() > 1 ? 4 * (Ghosts::most_targets + 3 + scalars) : 0);
  const int solvers = options.diffusion == Diffusion::explicitly ? 1 : 1 + grid.dimension + scalars;
  return std::int64_t{sizeof(double)} * (fields * Block::field_size(padded) + layers * Formulas::capacity(padded)) +
         solvers * poisson::workspace_bytes(problem, plan);
}

double Solver::time() const { return implementation_->stepper.state.time; }
std::int64_t Solver::steps() const { return implementation_->stepper.state.steps; }
double Solver::last_step() const { return implementation_->stepper.state.last_step; }
double Solver::step_for_cfl(double cfl) const { return implementation_->control.step_for_cfl(cfl); }
physics::StepReport Solver::advance(double step) { return implementation_->advance(step); }
physics::FlowMeasures Solver::measures() const { return measure(implementation_->stepper); }

physics::ErrorNorms Solver::velocity_error(const physics::VectorExpression& exact) const {
  return cartesian::velocity_error(implementation_->stepper, exact);
}

physics::ErrorNorms Solver::error(FlowField field, const expression::Expression& exact) const {
  return field_error(implementation_->stepper, field, exact);
}

std::unique_ptr<physics::Sampler> Solver::sampler() const { return make_sampler(implementation_->stepper); }

std::vector<double> Solver::values(FlowField field) const {
  return values_in_planes(field, 0, implementation_->stepper.block.owned.count(2));
}

std::vector<double> Solver::values_in_planes(FlowField field, int first, int count) const {
  return centred_values(implementation_->stepper, field, first, count);
}

physics::RectilinearGrid Solver::grid() const { return implementation_->stepper.block.rectilinear(); }
poisson::Plan Solver::plan() const { return implementation_->stepper.pressure_solver.plan(); }

void Solver::save(physics::ArchiveWriter& archive) const { save_state(implementation_->stepper, archive); }

void Solver::resume(const physics::ArchiveReader& archive) {
  Stepper& stepper = implementation_->stepper;
  load_clock(stepper.state, archive);
  if (!load_fields(stepper, archive)) throw InputError("the checkpoint holds no velocity on a Cartesian grid");
  stepper.refresh();
}

void Solver::start_from(const physics::ArchiveReader& archive) {
  implementation_->start(load_fields(implementation_->stepper, archive));
}

}  // namespace plenum::cartesian
