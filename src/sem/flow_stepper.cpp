#include <plenum/sem/flow_stepper.hpp>

namespace plenum::sem {
namespace {

using kernels::Derivative;
using kernels::DerivativeKind;

// BDF3/EXT3 is stable up to 0.63 on the imaginary axis. Per unit of CFL number, the spectrum of advection reaches from
// 1.5 at low orders down to 1.16 at high ones.
double extrapolation_cfl_limit(int n) { return n > 6 ? 0.55 : 0.42; }

// A step's own error is smaller than the error of its guess by about the fraction that the flow changes in a step, and
// the solves should stay below that. The first guesses are cruder still.
double tightening(const FlowState& state, double cfl) {
  const double change = std::clamp(0.05 * cfl, 1e-3, 0.1);
  if (state.steps == 0) return change * change;
  if (state.steps < max_time_order) return change;
  return std::clamp(10 * std::cbrt(state.guess_error), 0.05, 1.0);
}

SolveReport checked(const char* unknown, const SolveReport& report) {
  if (report.outcome != krylov::Outcome::converged) throw SolveFailure{unknown, report};
  return report;
}

// Of the nodes where they lie closest.
double inverse_spacing_squared(const Space& space) {
  const float* stiffness = space.stiffness_diagonal.data();
  const double* inverse_mass = space.inverse_mass.data();
  return space.comm.max(max_each(
      "plenum::sem::spacing", space.scalar(), KOKKOS_LAMBDA(At at) { return stiffness[at.i] * inverse_mass[at.i]; }));
}

double largest_magnitude(Index points, const double* field) {
  return max_each(
      "plenum::sem::largest", {points}, KOKKOS_LAMBDA(At at) { return fabs(field[at.i]); });
}

}  // namespace

FlowWork::FlowWork(const Space& space)
    : momentum(space.make_field("plenum::sem::momentum", space.dimension())),
      first(space.make_field("plenum::sem::first", space.dimension())),
      second(space.make_field("plenum::sem::second", space.dimension())),
      pool(space.make_field("plenum::sem::pool", pool_size(space.dimension()))) {}

int FlowWork::pool_size(int dimension) {
  return std::max(advection_work * dimension, (EllipticSolver::work_floats() + 1) / 2);
}

BodyForce::BodyForce(const Space& space, const FlowSettings& settings)
    : points_(space.points()), inverse_density_(1 / settings.density) {
  for (int a = 0; a < space.dimension(); ++a) {
    if (settings.force[a].is_constant()) {
      constants_[a] = settings.force[a]() * inverse_density_;
      largest_ = std::max(largest_, std::abs(constants_[a]));
    } else {
      fields_[a].emplace(space.nodes(), std::vector{settings.force[a]});
      largest_ = std::max(largest_, inverse_density_ * largest_magnitude(points_, fields_[a]->at(0)));
    }
  }
}

void BodyForce::add_to(double time, double scale, double* field) {
  for (int a = 0; a < 3; ++a) {
    if (constants_[a] != 0) add_constant({points_}, scale * constants_[a], field + a * points_);
    if (!fields_[a]) continue;
    const double* values = fields_[a]->at(time);
    add({points_}, scale * inverse_density_, values, field + a * points_);
    if (!fields_[a]->steady()) largest_ = std::max(largest_, inverse_density_ * largest_magnitude(points_, values));
  }
}

FlowStepper::FlowStepper(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, Timers& timers)
    : boundaries(space, settings),
      force(space, settings),
      space_(space),
      timers_(timers),
      viscosity_(settings.viscosity.constant() / settings.density),
      time_order_(settings.time_order),
      advection_(settings.advection),
      solver_(settings.solver),
      inverse_spacing_squared_(inverse_spacing_squared(space)),
      open_boundary_(space, settings.boundaries),
      pressure_solver_(space, mesh, boundaries.outflows()),
      velocity_solver_(space, space.dimension(), boundaries.velocity_constraints()),
      work(space) {}

FlowState FlowStepper::make_state() const {
  VelocityHistory velocity;
  for (Array<double>& level : velocity.levels) level = space_.make_field("plenum::sem::velocity", space_.dimension());
  return {0,
          0,
          velocity,
          space_.make_field("plenum::sem::pressure", 1),
          velocity_solver_.make_history(velocity_projection_size),
          pressure_solver_.make_history(pressure_projection_size),
          open_boundary_.make_memory()};
}

// Solves K p = (the weak divergence of work.second) - flux_scale (the flux of `velocity` through the boundary).
SolveReport FlowStepper::solve_pressure(double flux_scale, const double* velocity, double speed, double tolerance,
                                        double* pressure, SolutionHistory& history) {
  double* source = work.first.data();
  apply(kernels::WeakDivergence<double>{space_.elements<double>(), work.second.data(), source}, space_.layout.all());
  boundaries.add_flux(-flux_scale, velocity, source);
  return checked("pressure", pressure_solver_.solve({1, 0}, source, flux_scale * speed * std::sqrt(space_.volume),
                                                    pressure, {tolerance, solver_.max_iterations}, history,
                                                    {work.second.data(), work.pooled<float>()}));
}

void FlowStepper::subtract_gradient(const double* pressure, double* integrals) const {
  apply(Derivative<double>{space_.elements<double>(), DerivativeKind::gradient, pressure, integrals, -1, integrals},
        space_.layout.all());
}

void FlowStepper::make_admissible(FlowState& state) {
  double* velocity = state.velocity.levels[0].data();
  double* integrals = work.momentum.data();
  assign(space_.vector(), 1, velocity, work.second.data());
  assign(space_.vector(), 1, velocity, integrals);
  multiply(space_.vector(), space_.mass.data(), integrals);
  boundaries.impose_velocity(state.time, velocity);
  const Array<double> potential = space_.make_field("plenum::sem::potential", 1);
  SolutionHistory none = pressure_solver_.make_history(0);
  solve_pressure(1, velocity, state.plausible_speed, solver_.pressure_tolerance / 10, potential.data(), none);
  subtract_gradient(potential.data(), integrals);
  space_.to_nodal([](ElementRange /*range*/) {}, space_.dimension(), integrals);
  assign(space_.vector(), 1, integrals, velocity);
  boundaries.impose_velocity(state.time, velocity);
}

// Sets work.momentum to the integrals of all explicit terms, and makes a guess at the new velocity the newest level.
template <class T>
void FlowStepper::form_momentum(FlowState& state, const TimeScheme& scheme, bool subcycled) {
  VelocityHistory& velocity = state.velocity;
  double* momentum = work.momentum.data();
  if (subcycled) {
    advect_history(space_, open_boundary_, scheme, state, momentum, work.pooled<T>());
  } else {
    state.inflow.current = false;
    velocity.combine(space_.vector(), scheme.history, momentum);
  }
  force.add_to(state.time + scheme.step, 1, momentum);
  multiply(space_.vector(), space_.mass.data(), momentum);
  if (!subcycled) subtract_advection(space_, velocity, scheme, momentum, work.pooled<T>());

  if (has_own_viscous_velocity(scheme))
    velocity.combine(space_.vector(), scheme.viscous_extrapolation, work.second.data());
  velocity.push(space_.vector(), scheme.guess, scheme.step);
  open_boundary_.resist_backflow(velocity.levels[0].data(), scheme.implicit, momentum);
}

// Sets work.second to the explicit terms plus -viscosity curl curl u. That form of the viscous term gives the
// pressure a consistent Neumann condition; having no divergence, it does nothing where there is no boundary.
void FlowStepper::form_acceleration(const double* velocity) {
  const int dimension = space_.dimension();
  double* acceleration = work.second.data();
  if (!boundaries.any()) {
    assign(space_.vector(), 1, work.momentum.data(), acceleration);
    return space_.to_nodal([](ElementRange /*range*/) {}, dimension, acceleration);
  }
  const auto elements = space_.elements<double>();
  const Derivative<double> curl{elements, DerivativeKind::curl, velocity, work.first.data()};
  space_.to_nodal([&](ElementRange range) { apply(curl, range); }, dimension == 3 ? 3 : 1, curl.out);
  const DerivativeKind kind = dimension == 3 ? DerivativeKind::curl : DerivativeKind::curl_of_normal;
  const Derivative<double> viscous{elements, kind, curl.out, acceleration, -viscosity_, work.momentum.data()};
  space_.to_nodal([&](ElementRange range) { apply(viscous, range); }, dimension, acceleration);
}

void FlowStepper::take_step(FlowState& state, double step, int order, StepReport& report) {
  const TimeScheme scheme(state.velocity, order, step, viscosity_ * step * inverse_spacing_squared_);
  const double tighter = tightening(state, report.cfl);
  {
    const Timers::Phase phase(timers_, "advection");
    // Float serves while its round-off is lost in what the solves leave undone.
    constexpr double float_round_off = 3e-8;
    if (float_round_off * report.cfl < tighter * solver_.velocity_tolerance * state.guess_error) {
      form_momentum<float>(state, scheme, report.subcycles > 0);
    } else {
      form_momentum<double>(state, scheme, report.subcycles > 0);
    }
  }
  state.time += step;
  double* velocity = state.velocity.levels[0].data();
  {
    const Timers::Phase phase(timers_, "pressure source");
    form_acceleration(has_own_viscous_velocity(scheme) ? work.second.data() : velocity);
    boundaries.impose_velocity(state.time, velocity);
    boundaries.impose_pressure(state.time, state.pressure.data());
  }
  {
    const Timers::Phase phase(timers_, "pressure solve");
    report.pressure_iterations +=
        solve_pressure(scheme.implicit, velocity, state.speed, tighter * solver_.pressure_tolerance,
                       state.pressure.data(), state.pressure_solutions)
            .iterations;
  }
  const Timers::Phase phase(timers_, "velocity solve");
  subtract_gradient(state.pressure.data(), work.momentum.data());
  const SolveReport solve =
      checked("velocity", velocity_solver_.solve({viscosity_, scheme.implicit}, work.momentum.data(), 0, velocity,
                                                 {tighter * solver_.velocity_tolerance, solver_.max_iterations},
                                                 state.velocity_solutions, {work.first.data(), work.pooled<float>()}));
  report.velocity_iterations += solve.iterations;
  state.guess_error = solve.guess_error;
  ++report.solves;
}

// A first-order start would leave an error of second order. Richardson extrapolation of one whole and two half steps
// removes it.
void FlowStepper::start(FlowState& state, double step, StepReport& report) {
  const Shape shape = space_.vector();
  const double time = state.time;
  auto& levels = state.velocity.levels;
  const Array<double> initial = space_.make_field("plenum::sem::initial", space_.dimension());
  const Array<double> whole = space_.make_field("plenum::sem::whole_step", space_.dimension());
  assign(shape, 1, levels[0].data(), initial.data());
  take_step(state, step, 1, report);
  assign(shape, 1, levels[0].data(), whole.data());
  assign(shape, 1, initial.data(), levels[0].data());
  state.time = time;
  take_step(state, step / 2, 1, report);
  take_step(state, step / 2, 1, report);
  assign(shape, 2, levels[0].data(), levels[0].data());
  add(shape, -1, whole.data(), levels[0].data());
  assign(shape, 1, initial.data(), levels[1].data());
  state.velocity.steps = {step};
  state.velocity.known = 2;
  state.time = time + step;
}

StepReport FlowStepper::advance(FlowState& state, double step) {
  StepReport report;
  report.cfl = state.cfl_rate * step;
  const bool subcycled = advection_ == Advection::subcycled ||
                         (advection_ == Advection::automatic && report.cfl > extrapolation_cfl_limit(space_.layout.n));
  report.subcycles = subcycled ? subcycles_for(report.cfl) : 0;
  if (state.steps == 0 && time_order_ > 1) {
    start(state, step, report);
  } else {
    take_step(state, step, std::min(state.velocity.known, time_order_), report);
  }
  ++state.steps;
  return report;
}

}  // namespace plenum::sem
