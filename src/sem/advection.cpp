#include <cmath>
#include <plenum/sem/advection.hpp>

namespace plenum::sem {
namespace {

/// One cargo's part of the work arrays. Its stage is less `joined` times its mean, which advection does not see.
template <class T>
struct Stages {
  Transported* field;
  Shape shape;
  const double* inverse_mass;
  double* sum;
  T* stage;
  T* slope;
  T* change;

  /// Counts the slope towards the change with `weight`, and puts the next stage `ahead` along it.
  void next(bool first, double weight, double ahead, double joined) const {
    const Stages s = *this;
    const double offset = joined * field->mean;
    for_each(
        "plenum::sem::subcycle::stage", shape, KOKKOS_LAMBDA(At at) {
          const T rate = -static_cast<T>(s.inverse_mass[at.point]) * s.slope[at.i];
          s.change[at.i] = static_cast<T>(weight) * rate + (first ? T{0} : s.change[at.i]);
          s.stage[at.i] = static_cast<T>(s.sum[at.i] - offset) + static_cast<T>(ahead) * rate;
        });
  }

  /// Ends a sub-cycle, adds factor times a level, and starts the next.
  void finish(double weight, double factor, int level, double joined) const {
    const Stages s = *this;
    const double offset = joined * field->mean;
    const double* joining = factor != 0 ? field->history.levels[level].data() : sum;
    for_each(
        "plenum::sem::subcycle::finish", shape, KOKKOS_LAMBDA(At at) {
          s.sum[at.i] += s.change[at.i] - weight * s.inverse_mass[at.point] * s.slope[at.i] + factor * joining[at.i];
          s.stage[at.i] = static_cast<T>(s.sum[at.i] - offset);
        });
  }

  void begin(double factor, int level) const {
    const Stages s = *this;
    const double offset = factor * field->mean;
    const double* oldest = field->history.levels[level].data();
    for_each(
        "plenum::sem::subcycle::begin", shape, KOKKOS_LAMBDA(At at) {
          s.sum[at.i] = factor * oldest[at.i];
          s.stage[at.i] = static_cast<T>(s.sum[at.i] - offset);
        });
  }

  /// For slopes that are not summed over elements.
  void subtract_slope(const double* mass) const {
    const Stages s = *this;
    for_each(
        "plenum::sem::subtract_advection", shape,
        KOKKOS_LAMBDA(At at) { s.sum[at.i] -= s.slope[at.i] / (mass[at.point] > 0 ? mass[at.point] : HUGE_VAL); });
  }
};

/// The stages of all cargo lie end to end, as do the slopes, so that one kernel serves them.
template <class T>
struct Load {
  Load(const Transport& transport, T* work)
      : space(transport.space),
        velocity(work),
        carries_itself(&transport.cargo.front().field->history == &transport.velocity) {
    for (const Cargo& cargo : transport.cargo) components += cargo.components;
    const Index size = components * space.points();
    T* next = work + space.vector().size();
    for (const auto& [field, count, result] : transport.cargo) {
      parts.push_back(
          {field, space.layout.shape(count), space.inverse_mass.data(), result, next, next + size, next + 2 * size});
      next += count * space.points();
    }
  }

  [[nodiscard]] kernels::Advection<T> advection(const T* carrier) const {
    return {space.elements<T>(), carrier, components, parts.front().stage, parts.front().slope};
  }

  const Space& space;
  T* velocity;
  /// Whether the first cargo is the velocity.
  bool carries_itself;
  int components = 0;
  std::vector<Stages<T>> parts;
};

}  // namespace

int subcycles_for(double cfl) {
  constexpr double stable_cfl = 2.2;
  return std::max(1, static_cast<int>(std::ceil(cfl / stable_cfl)));
}

template <class T>
void Transport::extrapolate(T* work) const {
  const Load<T> load(*this, work);
  for (const Stages<T>& part : load.parts) {
    part.field->inflow.current = false;
    part.field->history.combine(part.shape, scheme.history, part.sum);
    part.field->history.combine(part.shape, scheme.extrapolation, part.stage, part.field->mean);
  }
  T* carrier = load.carries_itself ? load.parts.front().stage : load.velocity;
  if (!load.carries_itself) velocity.combine(space.vector(), scheme.extrapolation, carrier);
  apply(load.advection(carrier), space.layout.all());
  for (const Stages<T>& part : load.parts) {
    if (&part.field->history != &velocity) open.hold_backflow(carrier, part.slope);
    part.subtract_slope(space.mass.data());
  }
}

// Classical Runge-Kutta for d(sum)/dt = -velocity . grad(sum). Advection is linear in what is carried, so one field
// goes through all the intervals and each level joins it in turn.
template <class T>
void Transport::subcycle(T* work) const {
  constexpr double stable_reach = 1.5;  // in CFL numbers, of a polynomial continued upstream
  const Load<T> load(*this, work);
  const kernels::Advection<T> advection = load.advection(load.velocity);
  const auto order = static_cast<int>(scheme.history.size());
  const std::vector<double> times = velocity.times(order);
  const bool prescribed = cfl_rate * (scheme.step - times.back()) > stable_reach;
  double joined = scheme.history[order - 1];
  bool first = true;
  // The next stage's velocity is formed while messages travel, unless an open boundary still needs this one's.
  const auto evaluate = [&](const std::function<void()>& next_velocity) {
    const auto produce = [&](ElementRange range) { apply(advection, range); };
    const std::function<void()> meanwhile = open.empty() ? next_velocity : nullptr;
    load.carries_itself ? space.sum_vector_after(produce, load.components, advection.out, meanwhile)
                        : space.gather_scatter.sum_after(produce, load.components, advection.out, meanwhile);
    for (const Stages<T>& part : load.parts) {
      InflowMemory& memory = part.field->inflow;
      memory.current = memory.current && prescribed;
      if (prescribed && first) open.remember(joined, part.shape, part.slope, memory);
      if (prescribed) open.prescribe(memory, load.velocity, joined, part.shape, part.slope);
      if (!prescribed && &part.field->history != &velocity) open.hold_backflow(load.velocity, part.slope);
    }
    first = false;
    if (next_velocity && !meanwhile) next_velocity();
  };
  const auto stage = [&](bool starts, double weight, double ahead, const std::function<void()>& next_velocity) {
    evaluate(next_velocity);
    for (const Stages<T>& part : load.parts) part.next(starts, weight, ahead, joined);
  };
  const auto carry_with_velocity_at = [&](double time) {
    velocity.combine(space.vector(), velocity.weights_at(time, order), load.velocity);
  };
  const auto carry_with_level = [&](int level) {
    assign(space.vector(), 1, velocity.levels[level].data(), load.velocity);
  };
  for (const Stages<T>& part : load.parts) part.begin(joined, order - 1);
  carry_with_level(order - 1);
  for (int level = order - 1; level >= 0; --level) {
    const double interval = level == 0 ? scheme.step : velocity.steps[level - 1];
    const int count = subcycles_for(cfl_rate * interval);
    const double h = interval / count;
    for (int k = 0; k < count; ++k) {
      const bool joins = level > 0 && k == count - 1;
      stage(true, h / 6, h / 2, [&] { carry_with_velocity_at(times[level] + (k + 0.5) * h); });
      stage(false, h / 3, h / 2, nullptr);
      stage(false, h / 3, h,
            [&] { joins ? carry_with_level(level - 1) : carry_with_velocity_at(times[level] + (k + 1) * h); });
      evaluate(nullptr);
      const double factor = joins ? scheme.history[level - 1] : 0;
      joined += factor;
      for (const Stages<T>& part : load.parts) part.finish(h / 6, factor, level - 1, joined);
    }
  }
}

template void Transport::extrapolate(float*) const;
template void Transport::extrapolate(double*) const;
template void Transport::subcycle(float*) const;
template void Transport::subcycle(double*) const;

}  // namespace plenum::sem
