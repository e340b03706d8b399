#include <fmt/core.h>

#include <plenum/cartesian/step_control.hpp>
#include <plenum/physics/first_step.hpp>

namespace plenum::cartesian {
namespace {

// Steps times the fastest decay. Up to the first, the scheme is stable together with advection at any CFL number that
// it can take. The second allows for a step that is held a
// little above its aim, and the third is the limit of diffusion alone.
constexpr double explicit_aim = 1.65;
constexpr double explicit_reach = 1.75;
constexpr double explicit_limit = 2.51;
/// An implicit step costs about this many explicit ones, or fewer.
constexpr double implicit_cost = 4;

/// The ghosts count too, since they show what a wall will do to the fluid.
double largest_excess(const Block& block, const double* temperature, double reference) {
  return block.comm.max(block.largest(
      "plenum::cartesian::excess", block.padded,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { return magnitude(temperature[cell.at] - reference); }));
}

}  // namespace

StepControl::StepControl(Stepper& stepper, Diffusion diffusion)
    : stepper_(stepper), diffusion_(has_transfer_coefficient(stepper.settings) ? Diffusion::explicitly : diffusion) {
  double diffusivity = stepper.viscosity();
  for (const Scalar& scalar : stepper.scalars) diffusivity = std::max(diffusivity, scalar.diffusivity());
  const Spectrum spectrum(stepper.block);
  slowest_decay_ = diffusivity * spectrum.lowest;
  fastest_decay_ = diffusivity * spectrum.highest;
}

double StepControl::step_for_cfl(double cfl) const {
  const State& state = stepper_.state;
  // The root of (rate + growth step) step = cfl.
  const double advective = 2 * cfl / (state.rate + std::sqrt(state.rate * state.rate + 4 * cfl * state.rate_growth));
  const double caution = std::min(1.0, cfl / default_cfl);
  const double explicitly = std::min(advective, caution * explicit_aim / fastest_decay_);
  if (state.steps == 0 || state.rate == 0) {
    if (const double step = step_from_rest(cfl, explicitly); state.steps == 0 || step < explicitly) return step;
  }
  // Beyond twice this, Crank-Nicolson would damp the shortest waves more slowly than the longest.
  const double implicitly = std::min(advective, caution * 3 / std::sqrt(slowest_decay_ * fastest_decay_));
  const bool pays = diffusion_ == Diffusion::automatic && implicitly > implicit_cost * explicitly;
  if (diffusion_ != Diffusion::implicitly && !pays) return explicitly;
  return state.rate == 0 ? step_from_rest(cfl, implicitly) : std::max(implicitly, explicitly);
}

double StepControl::step_from_rest(double cfl, double step) const {
  step = physics::step_from_rest(cfl, step, [this](double trial) { return foreseen_cfl(trial); });
  stepper_.prepare(stepper_.state.time);
  return step;
}

/// At the end of a step, judged from the forces and the boundaries alone.
double StepControl::foreseen_cfl(double step) const {
  const Block& block = stepper_.block;
  const auto& buoyancy = stepper_.settings.buoyancy;
  stepper_.prepare(stepper_.state.time + step);
  double excess = 0;
  if (buoyancy) {
    const Scalar& heat = stepper_.scalars.front();
    excess = largest_excess(block, stepper_.state.scalars.front().data(), buoyancy->reference_temperature) +
             step * heat.source.largest() / heat.capacity();
  }
  double rate = std::max(stepper_.state.rate, stepper_.boundaries.rate());
  for (int a = 0; a < block.grid.dimension; ++a) {
    if (block.grid.is_flat(a)) continue;
    double acceleration = stepper_.force[a].largest() / stepper_.settings.density;
    if (buoyancy) acceleration += std::abs(buoyancy->expansion * buoyancy->gravity[a]) * excess;
    if (!block.grid.periodic[a]) acceleration += stepper_.boundaries.pressure_range() / block.grid.length(a);
    rate += step * acceleration / *std::min_element(block.widths[a].begin(), block.widths[a].end());
  }
  return step * rate;
}

bool StepControl::is_implicit(double step) const {
  if (diffusion_ == Diffusion::implicitly) return true;
  if (diffusion_ == Diffusion::automatic) return step * fastest_decay_ > explicit_reach;
  if (step * fastest_decay_ <= explicit_limit) return false;
  throw InputError(fmt::format(
      "on this grid explicit diffusion is stable only up to a step of {:.3g}, not {:.3g}. Take a smaller step, {}",
      explicit_limit / fastest_decay_, step,
      has_transfer_coefficient(stepper_.settings) ? "since a transfer coefficient rules out implicit diffusion"
                                                  : "or let diffusion be implicit"));
}

}  // namespace plenum::cartesian
