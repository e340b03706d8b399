#include <plenum/physics/first_step.hpp>
#include <plenum/sem/measures.hpp>
#include <plenum/sem/pace.hpp>

namespace plenum::sem {
namespace {

// The CFL number at the end of a step from rest or from the start, judged from the force and the boundaries alone.
double foreseen_cfl(const Space& space, FlowStepper& stepper, const FlowState& state, double step) {
  const double time = state.time + step;
  double* trial = stepper.work.second.data();
  assign(space.vector(), 1, state.velocity.values(), trial);
  stepper.force.add_to(time, step, stepper.scalars.temperature(state), trial);
  stepper.boundaries.impose_velocity(time, trial);
  const double pushed =
      step * stepper.boundaries.pressure_range(time) / std::pow(space.volume, 1.0 / space.dimension());
  add_constant(space.vector(), pushed, trial);
  return step * cfl_rate(space, trial, stepper.work.first.data());
}

double longest_step(const Space& space, const FlowStepper& stepper, const FlowState& state, double cfl) {
  // Viscous time across a mean element, a tenth of it per unit of CFL number.
  const double element_size =
      std::pow(space.volume / static_cast<double>(space.global_elements), 1.0 / space.dimension());
  const double crossing = 0.1 * cfl * element_size * element_size;
  // Heat, and the thickest of the fluid, may diffuse far faster. But what they do at time t takes about that long.
  const double fastest = std::max(crossing / std::max(state.diffusivity, state.viscosity), 0.025 * cfl * state.time);
  return std::min({crossing / stepper.viscosity.smallest(), fastest, 0.25 * cfl / state.buoyancy_rate});
}

bool temperature_moves_flow(const FlowSettings& settings) {
  const auto is_heated = [](const auto& part) { return part.depends_on(expression::Variable::temperature); };
  return settings.has_temperature() &&
         (settings.buoyancy || settings.viscosity.depends_on_temperature() || settings.user_force ||
          std::any_of(settings.force.begin(), settings.force.end(), is_heated));
}

}  // namespace

double step_for_cfl(const Space& space, FlowStepper& stepper, const FlowState& state, double cfl) {
  // The root of (rate + growth step) step = cfl.
  const double rate = state.cfl_rate;
  double step = std::min(longest_step(space, stepper, state, cfl),
                         2 * cfl / (rate + std::sqrt(rate * rate + 4 * cfl * state.cfl_growth)));
  if (state.steps > 0 && rate > 0) return step;
  return physics::step_from_rest(cfl, step, [&](double trial) { return foreseen_cfl(space, stepper, state, trial); });
}

double unsteadiness(const Space& space, const FlowSettings& settings, const FlowStepper& stepper, FlowState& state) {
  // The first steps have had no time to show a slow change.
  constexpr int least_steps = 10;
  double largest = 0;
  const auto watch = [&](const Space& where, int components, Transported& field) {
    const Shape shape = where.layout.shape(components);
    double* difference = stepper.work.pool.data();
    field.history.combine(shape, {1}, difference, field.mean);
    // Round-off stirs even a uniform field.
    const double size = std::sqrt(mean_square(where, components, difference)) + 1e-6 * std::abs(field.mean);
    field.largest_size = std::max(field.largest_size, size);
    field.history.combine(shape, {1, -1}, difference);
    const double rate = std::sqrt(mean_square(where, components, difference)) / field.history.steps[0];
    if (rate > 0) largest = std::max(largest, state.time * rate / field.largest_size);
  };
  watch(space, space.dimension(), state.velocity);
  const std::size_t watched = !settings.settles_scalars          ? state.scalars.size()
                              : temperature_moves_flow(settings) ? 1
                                                                 : 0;
  for (std::size_t k = 0; k < watched; ++k) watch(stepper.scalars.equations[k].space, 1, state.scalars[k]);
  return state.steps < least_steps ? std::max(largest, 1.0) : largest;
}

}  // namespace plenum::sem
