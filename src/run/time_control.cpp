#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/run/time_control.hpp>

namespace plenum::run {
namespace {

constexpr double shrink_above = 1.05;
constexpr double grow_below = 0.8;
constexpr double max_growth = 1.25;
/// The last steps share what is left evenly.
constexpr double landing_steps = 10;
/// This fraction of a step is round-off.
constexpr double slack = 1e-6;
/// A step this far below the time reached would never finish a run.
constexpr double collapsed = 1e-10;

double steps_to_cover(double duration, double step) { return std::max(1.0, std::ceil(duration / step - slack)); }

double held_step(double last_step, double step_at_target) {
  if (last_step == 0 || last_step > shrink_above * step_at_target) return step_at_target;
  if (last_step < grow_below * step_at_target) return max_growth * last_step;
  return last_step;
}

double landing_step(double remaining, double step, double last_step) {
  const double count = steps_to_cover(remaining, step);
  if (count > landing_steps) return step;
  if (count == 1) return remaining;
  const double even = remaining / count;
  return std::abs(even - last_step) * count < slack * even ? last_step : even;
}

bool reaches_multiple(const Clock& clock, double interval) {
  const double now = clock.time + slack * clock.last_step;
  return std::floor(now / interval) > std::floor((now - clock.last_step) / interval);
}

}  // namespace

bool finished(const cases::TimeSettings& settings, const Clock& clock) {
  if (!settings.end) return clock.steps >= settings.steps;
  if (!settings.step) return *settings.end - clock.time <= slack * clock.last_step;
  // Counting steps keeps the round-off of a long sum out of it, but a resumed run may have had other steps before.
  const auto steps = static_cast<double>(clock.steps);
  const double round_off = steps * std::numeric_limits<double>::epsilon() * clock.time;
  if (std::abs(clock.time - steps * *settings.step) <= round_off)
    return steps >= steps_to_cover(*settings.end, *settings.step);
  return *settings.end - clock.time <= std::clamp(round_off, slack * *settings.step, *settings.step / 2);
}

double steps_left(const cases::TimeSettings& settings, const Clock& clock) {
  if (finished(settings, clock)) return 0;
  if (settings.end) return steps_to_cover(*settings.end - clock.time, clock.last_step);
  return static_cast<double>(settings.steps.value_or(0) - clock.steps);
}

double adapted_step(const cases::TimeSettings& settings, const Clock& clock, double step_at_target) {
  if (!(step_at_target > collapsed * clock.time)) {
    throw ComputationError(fmt::format(
        "the flow is blowing up: after step {}, at t = {:.6g}, the CFL number allows a step of only {:.3g}; "
        "try a lower time.cfl, a finer mesh or a higher mesh.order, and check the boundary conditions",
        clock.steps, clock.time, step_at_target));
  }
  const double step = std::min(held_step(clock.last_step, step_at_target), settings.max_step);
  return settings.end ? landing_step(*settings.end - clock.time, step, clock.last_step) : step;
}

bool fields_due(const cases::OutputSettings& settings, const Clock& clock, bool is_last) {
  if (!settings.fields) return false;
  if (settings.fields_every_steps && clock.steps % *settings.fields_every_steps == 0) return true;
  if (settings.fields_every_time && (clock.steps == 0 || reaches_multiple(clock, *settings.fields_every_time)))
    return true;
  return is_last;
}

bool checkpoint_due(const cases::CheckpointSettings& settings, const Clock& clock) {
  return (settings.every_steps && clock.steps % *settings.every_steps == 0) ||
         (settings.every_time && reaches_multiple(clock, *settings.every_time));
}

bool monitors_due(const cases::OutputSettings& settings, const Clock& clock, bool is_last) {
  return is_last || clock.steps % settings.monitors_every_steps == 0;
}

}  // namespace plenum::run
