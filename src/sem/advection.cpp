#include <cmath>
#include <plenum/sem/advection.hpp>

namespace plenum::sem {
namespace {

template <class T>
struct Fields {
  double* sum;
  T* velocity;
  T* stage;
  T* slope;
  T* change;
};

/// Classical Runge-Kutta for d(sum)/dt = -velocity . grad(sum).
template <class T>
struct Subcycle {
  const Space& space;
  Fields<T> fields;

  void evaluate() const {
    const kernels::Advection<T> advection{space.elements<T>(), fields.velocity, space.dimension(), fields.stage,
                                          fields.slope};
    space.gather_scatter.sum_after([&](ElementRange range) { apply(advection, range); }, space.dimension(),
                                   fields.slope);
  }

  /// Counts the slope towards the change with `weight`, and puts the next stage `ahead` along it.
  void next_stage(bool first, double weight, double ahead) const {
    const double* inverse_mass = space.inverse_mass.data();
    const Fields<T> f = fields;
    for_each(
        "plenum::sem::subcycle::stage", space.vector(), KOKKOS_LAMBDA(At at) {
          const T rate = -static_cast<T>(inverse_mass[at.point]) * f.slope[at.i];
          f.change[at.i] = static_cast<T>(weight) * rate + (first ? T{0} : f.change[at.i]);
          f.stage[at.i] = static_cast<T>(f.sum[at.i]) + static_cast<T>(ahead) * rate;
        });
  }

  /// Ends a sub-cycle, adds factor times `joining`, and starts the next.
  void finish(double weight, double factor, const double* joining) const {
    const double* inverse_mass = space.inverse_mass.data();
    const Fields<T> f = fields;
    for_each(
        "plenum::sem::subcycle::finish", space.vector(), KOKKOS_LAMBDA(At at) {
          f.sum[at.i] += f.change[at.i] - weight * inverse_mass[at.point] * f.slope[at.i] + factor * joining[at.i];
          f.stage[at.i] = static_cast<T>(f.sum[at.i]);
        });
  }
};

}  // namespace

int subcycles_for(double cfl) {
  constexpr double stable_cfl = 2.2;
  return std::max(1, static_cast<int>(std::ceil(cfl / stable_cfl)));
}

template <class T>
void subtract_advection(const Space& space, const VelocityHistory& velocity, const TimeScheme& scheme,
                        double* integrals, T* work) {
  T* extrapolated = work + space.vector().size();
  velocity.combine(space.vector(), scheme.extrapolation, extrapolated);
  apply(kernels::Advection<T>{space.elements<T>(), extrapolated, space.dimension(), extrapolated, work},
        space.layout.all());
  add(space.vector(), -1, work, integrals);
}

// Advection is linear in what is carried, so one field goes through all the intervals and each level joins it in turn.
template <class T>
void advect_history(const Space& space, const OpenBoundary& open, const TimeScheme& scheme, FlowState& state,
                    double* sum, T* work) {
  constexpr double stable_reach = 1.5;  // in CFL numbers, of a polynomial continued upstream
  const VelocityHistory& velocity = state.velocity;
  const Shape shape = space.vector();
  const Fields<T> fields{sum, work, work + shape.size(), work + 2 * shape.size(), work + 3 * shape.size()};
  const Subcycle<T> cycle{space, fields};
  const auto order = static_cast<int>(scheme.history.size());
  const std::vector<double> times = velocity.times(order);
  const auto carry_with_velocity_at = [&](double time) {
    velocity.combine(shape, velocity.weights_at(time, order), fields.velocity);
  };
  assign(shape, scheme.history[order - 1], velocity.levels[order - 1].data(), sum);
  assign(shape, 1, sum, fields.stage);
  assign(shape, 1, velocity.levels[order - 1].data(), fields.velocity);
  const bool prescribed = state.cfl_rate * (scheme.step - times.back()) > stable_reach;
  state.inflow.current = state.inflow.current && prescribed;
  double joined = 0;
  bool first = true;
  const auto evaluate = [&] {
    cycle.evaluate();
    if (!prescribed) return;
    if (std::exchange(first, false)) open.remember(joined, fields.slope, state.inflow);
    open.prescribe(state.inflow, fields.velocity, joined, fields.slope);
  };
  for (int level = order - 1; level >= 0; --level) {
    joined += scheme.history[level];
    const double interval = level == 0 ? scheme.step : velocity.steps[level - 1];
    const int count = subcycles_for(state.cfl_rate * interval);
    const double h = interval / count;
    for (int k = 0; k < count; ++k) {
      evaluate();
      cycle.next_stage(true, h / 6, h / 2);
      carry_with_velocity_at(times[level] + (k + 0.5) * h);
      evaluate();
      cycle.next_stage(false, h / 3, h / 2);
      evaluate();
      cycle.next_stage(false, h / 3, h);
      const bool joins = level > 0 && k == count - 1;
      const double* joining = joins ? velocity.levels[level - 1].data() : sum;
      if (joins) {
        assign(shape, 1, joining, fields.velocity);
      } else {
        carry_with_velocity_at(times[level] + (k + 1) * h);
      }
      evaluate();
      cycle.finish(h / 6, joins ? scheme.history[level - 1] : 0, joining);
    }
  }
}

template void subtract_advection(const Space&, const VelocityHistory&, const TimeScheme&, double*, float*);
template void subtract_advection(const Space&, const VelocityHistory&, const TimeScheme&, double*, double*);
template void advect_history(const Space&, const OpenBoundary&, const TimeScheme&, FlowState&, double*, float*);
template void advect_history(const Space&, const OpenBoundary&, const TimeScheme&, FlowState&, double*, double*);

}  // namespace plenum::sem
