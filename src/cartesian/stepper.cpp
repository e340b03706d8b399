#include <plenum/cartesian/outflow.hpp>
#include <plenum/cartesian/stepper.hpp>

namespace plenum::cartesian {
namespace {

poisson::Solver make_pressure_solver(const Communicator& comm, const Grid& grid, const physics::FlowSettings& settings,
                                     const poisson::Plan& plan) {
  poisson::Settings choices;
  choices.plan = with_thick_pencils(grid, comm.size(), plan);
  return {comm, pressure_problem(grid, settings), choices};
}

}  // namespace

Stepper::Stepper(const Communicator& comm, const Grid& grid, physics::FlowSettings flow, const poisson::Plan& plan,
                 Timers& timers)
    : settings(std::move(flow)),
      pressure_solver(make_pressure_solver(comm, grid, settings, plan)),
      block(comm, grid, pressure_solver.pencil()),
      ghosts(block),
      formulas(block),
      boundaries(block, settings, formulas),
      next(block.vector_field("plenum::cartesian::velocity")),
      potential(block.field("plenum::cartesian::potential")),
      history_(block.vector_field("plenum::cartesian::history")),
      timers_(timers) {
  state.velocity = block.vector_field("plenum::cartesian::velocity");
  state.pressure = block.field("plenum::cartesian::pressure");
  for (int a = 0; a < 3; ++a) force.emplace_back(block, formulas, settings, a);
  for (int number = 0; number < static_cast<int>(settings.scalars.size()); ++number) {
    scalars.emplace_back(block, formulas, settings, number);
    state.scalars.push_back(block.field("plenum::cartesian::scalar"));
  }
  state.peaks.resize(1 + scalars.size());
}

const Field& Stepper::field(physics::FlowField which) const {
  using physics::FlowField;
  if (which < FlowField::pressure) return state.velocity.part[static_cast<int>(which)];
  if (which == FlowField::pressure) return state.pressure;
  return state.scalars.at(static_cast<int>(which) - static_cast<int>(FlowField::first_scalar));
}

double Stepper::held_velocity() const {
  const physics::HeldFlow& held = *settings.held_flow;
  if (!held.is_flow_rate) return held.target;
  double length = 0;
  for (int a = 0; a < block.grid.dimension; ++a) length += std::abs(held.direction[a]) * block.grid.length(a);
  return held.target * length / block.grid.volume();
}

void Stepper::refresh() {
  boundaries.update(state.time, state.time);
  fill_flow_ghosts(0);
  for (std::size_t s = 0; s < scalars.size(); ++s) ghosts.fill({{state.scalars[s].data(), &boundaries.scalars[s]}});
  prepare_sources(state.time);
}

void Stepper::prepare(double time) {
  boundaries.update(time, time);
  prepare_sources(time);
}

void Stepper::prepare_sources(double time) {
  for (Source& part : force) part.update(state, time);
  for (Scalar& scalar : scalars) scalar.prepare(state, boundaries, time);
}

void Stepper::make_admissible() {
  Timers part_of_set_up;
  // The second projection removes the round-off of the first, which is large where the given field was far off.
  for (int pass = 0; pass < 2; ++pass) {
    std::swap(state.velocity, next);
    if (pass == 0) predict_outflows(0);
    fill_faces();
    take_divergence(block, divergence());
    project({0, 0, 0, state.time, state.time, true, false}, part_of_set_up);
  }
  refresh();
}

void Stepper::allow_implicit_steps(bool of_any_length) {
  const std::array<int, 2>& ranks = pressure_solver.plan().ranks;
  for (int a = 0; a < block.grid.dimension; ++a) implicit_.emplace_back(block, boundaries.velocity[a], ranks);
  for (const FieldRules& rules : boundaries.scalars) implicit_.emplace_back(block, rules, ranks);
  if (!of_any_length) return;
  for (ImplicitDiffusion& diffusion : implicit_) diffusion.set_up_direct_solves();
}

void Stepper::advance(double step, bool implicit) {
  double impulse = 0;
  for (const Stage& stage : stages_of(state.time, step, implicit)) {
    {
      const Timers::Phase phase(timers_, "given values");
      prepare_sources(stage.start_time);
      boundaries.update(stage.end_time, (stage.start_time + stage.end_time) / 2);
    }
    for (std::size_t s = 0; s < scalars.size(); ++s) {
      const Timers::Phase phase(timers_, "scalars");
      scalars[s].predict(stage, state, implicit ? &implicit_.at(block.grid.dimension + s) : nullptr);
    }
    predict_velocity(stage);
    project(stage, timers_);
    impulse += stage.span * state.holding;
    for (std::size_t s = 0; s < scalars.size(); ++s) {
      const Timers::Phase phase(timers_, "scalars");
      scalars[s].commit(state);
      ghosts.fill({{state.scalars[s].data(), &boundaries.scalars[s]}});
    }
  }
  state.mean_holding = impulse / step;
  state.time += step;
  state.last_step = step;
  ++state.steps;
}

Prediction Stepper::prediction(const Stage& stage) const {
  Prediction prediction{};
  prediction.stage = stage;
  prediction.velocity = state.velocity.data();
  prediction.pressure = state.pressure.data();
  prediction.viscosity = viscosity();
  prediction.per_force = 1 / settings.density;
  for (int a = 0; a < 3; ++a) prediction.update[a] = {next.part[a].data(), history_.part[a].data()};
  for (int a = 0; a < block.grid.dimension; ++a) {
    prediction.force[a] = force[a].field();
    prediction.uniform[a] = force[a].constant() / settings.density;
    if (settings.held_flow) prediction.uniform[a] += state.holding * settings.held_flow->direction[a];
    if (settings.buoyancy) prediction.buoyancy[a] = -settings.buoyancy->expansion * settings.buoyancy->gravity[a];
  }
  if (settings.buoyancy) {
    prediction.temperature = state.scalars.front().data();
    prediction.reference = settings.buoyancy->reference_temperature;
  }
  return prediction;
}

Divergence Stepper::divergence() const {
  Divergence divergence{next.data(), boundaries.velocity[0].axis[0], potential.data(), nullptr, {}};
  if (!settings.held_flow) return divergence;
  divergence.flow_by_row = block.by_row.data();
  std::copy_n(settings.held_flow->direction.begin(), block.grid.dimension, divergence.direction);
  return divergence;
}

/// Leaves the prediction in `next`, and its divergence in `potential`.
void Stepper::predict_velocity(const Stage& stage) {
  const Timers::Phase phase(timers_, "momentum");
  if (!stage.implicit && boundaries.outflows.empty()) {
    return predict_and_take_divergence(
        block, prediction(stage), [this] { fill_faces(); }, divergence());
  }
  predict(block, prediction(stage));
  for (int a = 0; a < block.grid.dimension && stage.implicit; ++a) {
    implicit_.at(a).solve(stage.span * viscosity() / 2, state.velocity.part[a].data(), next.part[a].data());
  }
  predict_outflows(stage.span);
  fill_faces();
  take_divergence(block, divergence());
}

void Stepper::predict_outflows(double span) {
  for (const Side& side : boundaries.outflows) {
    predict_outflow(block, side, span, state.velocity.data(), state.pressure.data(), boundaries.pressure.at(side),
                    next.data());
  }
}

void Stepper::fill_faces() const {
  for (int a = 1; a < 3; ++a) ghosts.fill_along(a, {{next.part[a].data(), &boundaries.velocity[a]}});
}

void Stepper::fill_flow_ghosts(int first_axis) const {
  const Components velocity = state.velocity.data();
  ghosts.fill({{velocity[0], &boundaries.velocity[0]},
               {velocity[1], &boundaries.velocity[1]},
               {velocity[2], &boundaries.velocity[2]},
               {state.pressure.data(), &boundaries.pressure}},
              first_axis);
}

/// Makes the corrected prediction the state's velocity. A stage of no span leaves the pressure alone.
void Stepper::project(const Stage& stage, Timers& timers) {
  {
    const Timers::Phase phase(timers, "pressure");
    pressure_solver.launch_in_place(block.strided(potential.data()));
  }
  const Timers::Phase phase(timers, "correction");
  std::swap(state.velocity, next);
  const double per_span = stage.span > 0 ? 1 / stage.span : 0;
  Correction correction{
      potential.data(),
      {},
      state.velocity.data(),
      state.pressure.data(),
      per_span,
      stage.implicit ? -viscosity() / 2 : 0,
      boundaries.correction.axis[0],
      {boundaries.velocity[0].axis[0], boundaries.velocity[1].axis[0], boundaries.velocity[2].axis[0]},
      boundaries.pressure.axis[0],
      stage.is_last ? block.by_row.data() : nullptr};
  if (settings.held_flow) {
    // A uniform shift along periodic axes has no divergence, and the projection does not change their mean flow.
    const double missing = held_velocity() - block.comm.sum(block.sum_of_rows(block.owned)) / block.grid.volume();
    for (int a = 0; a < block.grid.dimension; ++a) correction.shift[a] = missing * settings.held_flow->direction[a];
    state.holding += missing * per_span;
  }
  ghosts.fill({{potential.data(), &boundaries.correction}}, 1);
  for (const Side& side : boundaries.outflows) correct_outflow(block, side, potential.data(), correction.velocity);
  correct(block, correction);
  fill_flow_ghosts(boundaries.outflows.empty() ? 1 : 0);
  if (stage.is_last) state.rate = std::max(block.comm.max(block.largest_of_rows(block.owned)), boundaries.rate());
}

}  // namespace plenum::cartesian
