// Runs a case with a source term and a callback of its own: the fluid meets the drag of a porous bed, and the run
// stops once the flow no longer speeds up.
//
//     own_physics CASE OUTPUT
#include <cstdio>
#include <plenum/core/loops.hpp>
#include <plenum/core/runtime.hpp>
#include <plenum/run/run.hpp>
#include <utility>

void add_drag(const plenum::physics::SourceFields& fields) {
  constexpr double resistance = 4;
  for (int axis = 0; axis < 3 && fields.source[axis] != nullptr; ++axis) {
    const double* velocity = fields.velocity[axis];
    double* force = fields.source[axis];
    Kokkos::parallel_for(
        "drag", fields.points.count, KOKKOS_LAMBDA(std::size_t i) { force[i] = -resistance * velocity[i]; });
  }
}

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fprintf(stderr, "usage: own_physics CASE OUTPUT\n");
    return 2;
  }
  const plenum::Runtime runtime;
  const auto world = plenum::Communicator::world();
  try {
    plenum::cases::Case study = plenum::cases::read_case(world, argv[1]);
    study.flow.user_force = add_drag;

    plenum::run::RunOptions options;
    options.output = argv[2];
    double last_energy = 0;
    options.after_step = [&](const plenum::physics::Flow& flow, const plenum::physics::StepReport& /*report*/) {
      const double energy = flow.measures().kinetic_energy;
      const double gain = energy - std::exchange(last_energy, energy);
      return gain > 1e-10 * energy ? plenum::run::Next::go_on : plenum::run::Next::stop;
    };
    const plenum::run::Summary summary = plenum::run::run_case(world, study, options);
    if (world.rank() == 0) std::printf("stopped at t = %g\n", summary.time);
  } catch (const std::exception& error) {
    if (world.rank() == 0) std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
