#include <plenum/sem/flow_stepper.hpp>
#include <plenum/sem/measures.hpp>
#include <plenum/sem/perturbation.hpp>
#include <plenum/sem/steady_scalar.hpp>

namespace plenum::sem {
namespace {

using kernels::Derivative;
using kernels::DerivativeKind;

// BDF3/EXT3 is stable up to 0.63 on the imaginary axis. Per unit of CFL number, the spectrum of advection reaches from
// 1.5 at low orders down to 1.16 at high ones.
double extrapolation_cfl_limit(int n) { return n > 6 ? 0.55 : 0.42; }

// A step's own error is smaller than the error of its guess by about the fraction that the flow changes in a step, and
// the solves should stay below that. The first guesses are cruder still.
double tightening(std::int64_t steps, double guess_error, double cfl) {
  const double change = std::clamp(0.05 * cfl, 1e-3, 0.1);
  if (steps == 0) return change * change;
  if (steps < max_time_order) return change;
  return std::clamp(10 * std::cbrt(guess_error), 0.05, 1.0);
}

// Where the viscosity varies steeply, its explicit terms are as stiff as the implicit one, and extrapolating them would
// be unstable. They then lag towards the last velocity.
std::vector<double> tempered(const TimeScheme& scheme, double stiffness) {
  constexpr double stable_number = 0.5;
  std::vector<double> weights = scheme.viscous_extrapolation;
  const double share = std::min(1.0, stable_number / (stiffness * scheme.step));
  for (double& weight : weights) weight *= share;
  weights[0] += 1 - share;
  return weights;
}

// Of the nodes where they lie closest.
double inverse_spacing_squared(const Space& space) {
  const float* stiffness = space.stiffness_diagonal.data();
  const double* inverse_mass = space.inverse_mass.data();
  return space.comm.max(max_each(
      "plenum::sem::spacing", space.scalar(), KOKKOS_LAMBDA(At at) { return stiffness[at.i] * inverse_mass[at.i]; }));
}

std::vector<std::pair<Transported*, Shape>> transported_fields(const Space& space, const ScalarSet& scalars,
                                                               FlowState& state) {
  std::vector<std::pair<Transported*, Shape>> fields{{&state.velocity, space.vector()}};
  for (std::size_t k = 0; k < state.scalars.size(); ++k)
    fields.emplace_back(&state.scalars[k], scalars.equations[k].space.scalar());
  return fields;
}

std::vector<Array<double>> make_start_fields(const Space& space, const ScalarSet& scalars) {
  std::vector<Array<double>> fields{space.make_field("plenum::sem::start", 2 * space.dimension())};
  for (const ScalarEquation& equation : scalars.equations)
    fields.push_back(equation.space.make_field("plenum::sem::start", 2));
  return fields;
}

}  // namespace

FlowStepper::FlowStepper(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, Timers& timers,
                         const std::optional<MultigridPlan>& pinned)
    : boundaries(space, settings),
      force(space, settings),
      viscosity(space, settings),
      scalars(space, mesh, settings),
      space_(space),
      settings_(settings),
      timers_(timers),
      inverse_spacing_squared_(inverse_spacing_squared(space)),
      open_boundary_(space, settings.boundaries),
      pressure_solver_(space, mesh, boundaries.outflows()),
      velocity_solver_(space, space.dimension(), boundaries.velocity_constraints()),
      work(space, scalars.largest_space(), !settings.scalars.empty()) {
  pressure_solver_.choose_plan(mesh, pinned, settings.solver.pressure_tolerance,
                               {work.second.data(), work.pooled<float>()});
  for (int boundary = 0; boundary < static_cast<int>(settings.boundaries.size()); ++boundary) {
    if (settings.boundaries[boundary].recycle) recyclings_.emplace_back(space, mesh, settings, boundary);
  }
  if (settings.les.model == physics::LesModel::relaxation) relaxation_.emplace(space, settings.les);
  if (settings.held_flow) drive.emplace(space, *settings.held_flow, pressure_solver_, velocity_solver_, work);
  if (settings.time_order > 1) start_fields_ = make_start_fields(space, scalars);
}

FlowState FlowStepper::make_state() const {
  FlowState state{
      0,
      0,
      {History(space_.vector()), velocity_solver_.make_history(viscosity.steady() ? velocity_projection_size : 0),
       open_boundary_.make_memory(space_.dimension())},
      space_.make_field("plenum::sem::pressure", 1),
      pressure_solver_.make_history(pressure_projection_size),
      {},
      {}};
  for (const ScalarEquation& equation : scalars.equations) state.scalars.push_back(equation.make_state(open_boundary_));
  if (drive) state.drive.response = space_.make_field("plenum::sem::drive_response", space_.dimension());
  return state;
}

// Solves K p = (the weak divergence of work.second) - flux_scale (the flux of `velocity` through the boundary).
SolveReport FlowStepper::solve_pressure(double flux_scale, const double* velocity, double speed, double tolerance,
                                        double* pressure, SolutionHistory& history) {
  double* source = work.first.data();
  apply(kernels::WeakDivergence<double>{space_.elements<double>(), work.second.data(), source}, space_.layout.all());
  boundaries.add_flux(-flux_scale, velocity, source);
  return checked("pressure", pressure_solver_.solve({1, 0}, source, flux_scale * speed * std::sqrt(space_.volume),
                                                    pressure, {tolerance, settings_.solver.max_iterations}, history,
                                                    {work.second.data(), work.pooled<float>()}));
}

void FlowStepper::subtract_gradient(const double* pressure, double* integrals) const {
  apply(Derivative<double>{space_.elements<double>(), DerivativeKind::gradient, pressure, integrals, -1, integrals},
        space_.layout.all());
}

void FlowStepper::make_admissible(FlowState& state) {
  double* velocity = state.velocity.values();
  double* integrals = work.momentum.data();
  assign(space_.vector(), 1, velocity, work.second.data());
  assign(space_.vector(), 1, velocity, integrals);
  multiply(space_.vector(), space_.mass.data(), integrals);
  boundaries.impose_velocity(state.time, velocity);
  const Array<double> potential = space_.make_field("plenum::sem::potential", 1);
  SolutionHistory none = pressure_solver_.make_history(0);
  solve_pressure(1, velocity, state.plausible_speed, settings_.solver.pressure_tolerance / 10, potential.data(), none);
  subtract_gradient(potential.data(), integrals);
  space_.to_nodal([](ElementRange /*range*/) {}, space_.dimension(), integrals);
  assign(space_.vector(), 1, integrals, velocity);
  boundaries.impose_velocity(state.time, velocity);
  if (drive) {
    drive->prepare(velocity);
    boundaries.impose_velocity(state.time, velocity);
  }
  for (std::size_t k = 0; k < state.scalars.size(); ++k)
    scalars.equations[k].boundaries.impose(state.time, state.scalars[k].values());
}

void FlowStepper::stir(FlowState& state) {
  if (drive) drive->prepare(state.velocity.values());
  velocity_solver_.set_fields(nullptr, nullptr);
  perturb(space_, settings_.perturbation, velocity_solver_, work, state.velocity.values());
}

void FlowStepper::refresh(const FlowState& state) {
  viscosity.find_eddies(state.velocity.values(), work);
  viscosity.update(state.time, scalars.temperature(state), work);
  velocity_solver_.set_fields(viscosity.coefficient().field, nullptr);
  for (std::size_t k = 0; k < state.scalars.size(); ++k) {
    scalars.equations[k].update(scalars.surroundings(state, viscosity.eddy()), state.scalars[k].values(), work);
  }
}

void FlowStepper::settle_scalars(FlowState& state) {
  const Timers::Phase phase(timers_, "steady scalars");
  refresh(state);
  for (std::size_t k = 0; k < state.scalars.size(); ++k) {
    ScalarEquation& equation = scalars.equations[k];
    double* values = state.scalars[k].values();
    settle(equation, scalars.surroundings(state, viscosity.eddy()), open_boundary_, settings_.solver.max_iterations,
           work, values);
    for (const Array<double>& level : state.scalars[k].history.levels)
      assign(equation.space.scalar(), 1, values, level.data());
  }
  refresh(state);
}

// Whether advection's round-off in float, of which part recurs in every step, is lost in what the velocity solve leaves
// undone, or else in the error that the mesh makes. It must also stay well below the error of the guess, or a flow
// would never settle.
bool FlowStepper::float_serves(const FlowState& state, double cfl, double tolerance) const {
  constexpr double guess_margin = 50;
  const double round_off = 3e-8 * cfl;
  if (round_off < tolerance * state.velocity.guess_error) return true;
  if (guess_margin * round_off >= state.velocity.guess_error) return false;
  const double error = least_velocity_error(space_, state.velocity.values(), work.first.data());
  return round_off * state.speed < settings_.solver.velocity_tolerance * error;
}

// Leaves the history terms less advection in work.momentum and the scalars' right sides.
template <class T>
void FlowStepper::advect(FlowState& state, const TimeScheme& scheme, bool subcycled) {
  std::vector<Cargo> cargo{{&state.velocity, space_.dimension(), work.momentum.data()}};
  scalars.load(scheme, state, cargo);
  for (auto next = cargo.begin(); next != cargo.end();) {
    Transport transport{space_, open_boundary_, scheme, state.velocity.history, state.cfl_rate, {}};
    for (int components = 0; next != cargo.end() && components <= space_.dimension(); components += next++->components)
      transport.cargo.push_back(*next);
    subcycled ? transport.subcycle(work.pooled<T>()) : transport.extrapolate(work.pooled<T>());
  }
  if (!relaxation_) return;
  for (const Cargo& carried : cargo) relaxation_->apply(carried, scheme.implicit, state.cfl_rate, work.pooled<float>());
}

// Turns work.momentum into the integrals of the explicit terms, and gives the new velocity its boundary values.
void FlowStepper::form_momentum(FlowState& state, const TimeScheme& scheme, bool subcycled) {
  double* momentum = work.momentum.data();
  double* velocity = state.velocity.values();
  const double* temperature = scalars.temperature(state);
  boundaries.impose_velocity(state.time, velocity);
  for (const Recycling& recycling : recyclings_) recycling.apply(velocity, subcycled ? momentum : nullptr);
  force.add_to(state.time, 1, temperature, momentum);
  force.add_user_force(state.time, work.second.data(), temperature, work.first.data(), momentum);
  if (drive) drive->add_force(state.drive.force, momentum);
  multiply(space_.vector(), space_.mass.data(), momentum);
  open_boundary_.resist_backflow(velocity, scheme.implicit, momentum);
}

// Sets work.second to the explicit terms plus the viscous one, as 2 div(viscosity (grad u)^T) - curl(viscosity curl u).
// That form gives the pressure a consistent Neumann condition; a curl does nothing where there is no boundary. Half of
// the first part stays in work.momentum, and completes the stress that the velocity solve has.
void FlowStepper::form_acceleration(const double* velocity) {
  const int dimension = space_.dimension();
  const Coefficient factor = viscosity.coefficient();
  double* acceleration = work.second.data();
  const double* terms = work.momentum.data();
  if (!viscosity.uniform()) {
    const double* stress = viscosity.stress_force(work);
    add(space_.vector(), 1, stress, work.momentum.data());
    add(space_.vector(), 1, work.momentum.data(), work.tail());
    terms = work.tail();
  }
  if (!boundaries.any()) {
    assign(space_.vector(), 1, terms, acceleration);
    return space_.to_nodal([](ElementRange /*range*/) {}, dimension, acceleration);
  }
  const auto elements = space_.elements<double>();
  const Shape vorticity = space_.layout.shape(dimension == 3 ? 3 : 1);
  const Derivative<double> curl{elements, DerivativeKind::curl, velocity, work.first.data()};
  space_.to_nodal([&](ElementRange range) { apply(curl, range); }, vorticity.components, curl.out);
  if (!viscosity.uniform()) multiply(vorticity, factor.field, curl.out);
  const DerivativeKind kind = dimension == 3 ? DerivativeKind::curl : DerivativeKind::curl_of_normal;
  const Derivative<double> viscous{elements, kind, curl.out, acceleration, -factor.constant, terms};
  space_.to_nodal([&](ElementRange range) { apply(viscous, range); }, dimension, acceleration);
}

int FlowStepper::solve_velocity(FlowState& state, double implicit, double tolerance) {
  const Coefficients coefficients{viscosity.coefficient().constant, implicit};
  if (!viscosity.steady()) velocity_solver_.set_fields(viscosity.coefficient().field, nullptr);
  subtract_gradient(state.pressure.data(), work.momentum.data());
  const SolveReport solve =
      checked("velocity", velocity_solver_.solve(coefficients, work.momentum.data(), 0, state.velocity.values(),
                                                 {tolerance, settings_.solver.max_iterations}, state.velocity.solutions,
                                                 {work.first.data(), work.pooled<float>()}));
  state.velocity.guess_error = solve.guess_error;
  if (drive) drive->correct(coefficients, viscosity.steady(), state);
  // Turning rounds, and the extrapolation of the next guesses would let the two ends drift apart.
  if (space_.turned_end.exists()) space_.make_continuous(space_.dimension(), state.velocity.values());
  return solve.iterations;
}

void FlowStepper::take_step(FlowState& state, double step, int order, StepReport& report) {
  const SolverSettings& solver = settings_.solver;
  History& velocity = state.velocity.history;
  const TimeScheme scheme(velocity, order, step, state.viscosity * step * inverse_spacing_squared_);
  const double tighter = tightening(state.steps, state.velocity.guess_error, report.cfl);
  const bool subcycled = report.subcycles > 0;
  // The velocity of the explicit viscous terms lies in work.second.
  const bool needs_viscous_velocity = boundaries.any() || !viscosity.uniform() || settings_.user_force;
  {
    const Timers::Phase phase(timers_, "advection");
    if (float_serves(state, report.cfl, tighter * solver.velocity_tolerance)) {
      advect<float>(state, scheme, subcycled);
    } else {
      advect<double>(state, scheme, subcycled);
    }
    if (needs_viscous_velocity)
      velocity.combine(space_.vector(), tempered(scheme, viscosity.stiffness()), work.second.data());
    velocity.push(space_.vector(), scheme.guess, step);
  }
  state.time += step;
  if (!viscosity.uniform()) {
    const Timers::Phase phase(timers_, "viscosity");
    viscosity.find_eddies(work.second.data(), work);
  }
  if (!state.scalars.empty()) {
    const Timers::Phase phase(timers_, "scalar solves");
    const auto stop_for = [&](double guess_error) {
      return krylov::Stopping{tightening(state.steps, guess_error, report.cfl) * solver.scalar_tolerance,
                              solver.max_iterations};
    };
    report.scalar_iterations += scalars.advance(scheme, viscosity.eddy(), stop_for, state, work);
  }
  {
    const Timers::Phase phase(timers_, "pressure source");
    viscosity.update(state.time, scalars.temperature(state), work);
    form_momentum(state, scheme, subcycled);
    form_acceleration(work.second.data());
    boundaries.impose_pressure(state.time, state.pressure.data());
  }
  {
    const Timers::Phase phase(timers_, "pressure solve");
    report.pressure_iterations +=
        solve_pressure(scheme.implicit, state.velocity.values(), state.speed, tighter * solver.pressure_tolerance,
                       state.pressure.data(), state.pressure_solutions)
            .iterations;
  }
  const Timers::Phase phase(timers_, "velocity solve");
  report.velocity_iterations += solve_velocity(state, scheme.implicit, tighter * solver.velocity_tolerance);
  ++report.solves;
}

// A first-order start would leave an error of second order. Richardson extrapolation of one whole and two half steps
// removes it.
void FlowStepper::start(FlowState& state, double step, StepReport& report) {
  struct Stages {
    History* history;
    Shape shape;
    double* initial;
    double* whole;
  };
  const double time = state.time;
  if (start_fields_.empty()) start_fields_ = make_start_fields(space_, scalars);  // a flow was wound back to its start
  std::vector<Stages> fields;
  for (const auto& [field, shape] : transported_fields(space_, scalars, state)) {
    double* room = start_fields_[fields.size()].data();
    fields.push_back({&field->history, shape, room, room + shape.size()});
    assign(shape, 1, field->values(), room);
  }
  take_step(state, step, 1, report);
  for (const auto& [history, shape, initial, whole] : fields) {
    assign(shape, 1, history->levels[0].data(), whole);
    assign(shape, 1, initial, history->levels[0].data());
  }
  state.time = time;
  take_step(state, step / 2, 1, report);
  take_step(state, step / 2, 1, report);
  for (const auto& [history, shape, initial, whole] : fields) {
    double* newest = history->levels[0].data();
    assign(shape, 2, newest, newest);
    add(shape, -1, whole, newest);
    assign(shape, 1, initial, history->levels[1].data());
    history->steps = {step};
    history->known = 2;
  }
  state.time = time + step;
  refresh(state);
}

StepReport FlowStepper::advance(FlowState& state, double step) {
  StepReport report;
  report.cfl = state.cfl_rate * step;
  const bool subcycled =
      settings_.advection == Advection::subcycled ||
      (settings_.advection == Advection::automatic && report.cfl > extrapolation_cfl_limit(space_.layout.n));
  report.subcycles = subcycled ? subcycles_for(report.cfl) : 0;
  if (state.steps == 0 && settings_.time_order > 1) {
    start(state, step, report);
  } else {
    take_step(state, step, std::min(state.velocity.history.known, settings_.time_order), report);
  }
  start_fields_.clear();
  ++state.steps;
  return report;
}

}  // namespace plenum::sem
