#include <algorithm>
#include <plenum/core/quadrature.hpp>
#include <plenum/sem/time_scheme.hpp>

namespace plenum::sem {
namespace {

// The straight line through two levels, plus a fraction of the curvature that a third shows.
std::vector<double> extrapolation_weights(const History& velocity, int order, double step, double curvature) {
  if (order == 1 || velocity.known < 3) return velocity.weights_at(step, order);
  std::vector<double> weights = velocity.weights_at(step, 3);
  std::vector<double> straight = velocity.weights_at(step, 2);
  straight.push_back(0);
  for (int j = 0; j < 3; ++j) weights[j] += (1 - curvature) * (straight[j] - weights[j]);
  return weights;
}

}  // namespace

History::History(Shape shape) {
  for (Array<double>& level : levels) level = allocate<double>("plenum::sem::history", shape.size());
}

std::vector<double> History::times(int count) const {
  std::vector<double> result{0};
  for (int j = 1; j < count; ++j) result.push_back(result.back() - steps[j - 1]);
  return result;
}

std::vector<double> History::weights_at(double time, int count) const {
  return interpolation_matrix(times(count), {time});
}

template <class T>
void History::combine(Shape shape, const std::vector<double>& factors, T* out, double offset) const {
  // A level that is not used reads the first again, which costs no traffic.
  const std::size_t count = factors.size();
  const double* u = levels[0].data();
  const double* v = count > 1 ? levels[1].data() : u;
  const double* w = count > 2 ? levels[2].data() : u;
  const double a = factors[0];
  const double b = count > 1 ? factors[1] : 0;
  const double c = count > 2 ? factors[2] : 0;
  for_each(
      "plenum::sem::combine_levels", shape,
      KOKKOS_LAMBDA(At at) { out[at.i] = static_cast<T>(a * u[at.i] + b * v[at.i] + c * w[at.i] - offset); });
}

template void History::combine(Shape, const std::vector<double>&, float*, double) const;
template void History::combine(Shape, const std::vector<double>&, double*, double) const;

void History::push(Shape shape, const std::vector<double>& factors, double step) {
  combine(shape, factors, levels.back().data());
  std::rotate(levels.begin(), levels.end() - 1, levels.end());
  std::rotate(steps.begin(), steps.end() - 1, steps.end());
  steps[0] = step;
  known = std::min(known + 1, max_time_order);
}

TimeScheme::TimeScheme(const History& velocity, int order, double step, double viscous_number) : step(step) {
  std::vector<double> times = velocity.times(order);
  times.push_back(step);
  history = derivative_matrix(times, {step});
  implicit = history.back();
  history.pop_back();
  for (double& factor : history) factor = -factor;
  guess = velocity.weights_at(step, velocity.known);
  // With no curvature, BDF2 would amplify every undamped wave.
  const double curvature = order == 3 ? 1 : 2.0 / 3;
  extrapolation = extrapolation_weights(velocity, order, step, curvature);
  // The full curvature makes the splitting unstable from a viscous number near 20; less than half of it never does.
  const double stable_curvature = std::max(0.4, 8 / viscous_number);
  viscous_extrapolation = extrapolation_weights(velocity, order, step, std::min(curvature, stable_curvature));
}

}  // namespace plenum::sem
