// The held flow rate, variable viscosity, and what large-eddy simulation needs.
#include <gmock/gmock.h>

#include <plenum/core/errors.hpp>
#include <plenum/sem/flow_fields.hpp>

#include "heat_flows.hpp"

namespace plenum::sem::test {
namespace {

using physics::LesModel;

Problem periodic_cube(int order) {
  Problem problem;
  problem.mesh.source = box({0, 0, 0}, {2 * pi, 2 * pi, 2 * pi}, {2, 2, 2}, {true, true, true});
  problem.mesh.order = order;
  problem.flow.viscosity = 1e-4;
  return problem;
}

TEST(HeldFlow, IsExactAtEveryStepAndNeedsPoiseuillesForceAtAnyDensity) {
  Problem problem = held_channel();
  problem.flow.density = 7;
  problem.flow.viscosity = 3.5;
  problem.flow.initial_velocity = {};
  Simulation run(problem);
  for (int step = 0; step < 60; ++step) {
    EXPECT_NEAR(run.advance(1, step % 7 == 0 ? 0.02 : 0.025).solver.measures().mean_velocity[0], 1, 1e-12);
  }
  EXPECT_LT(run.velocity_error(), 1e-6);
  EXPECT_NEAR(*run.solver.measures().driving_force, 12 * 3.5, 1e-4);
}

TEST(HeldFlow, GivesTheFlowThatItsForceWouldThroughAWavyChannel) {
  Problem problem = held_channel(7);
  problem.mesh.transform = {Expression("x"), Expression("y*(1 + 0.2*sin(pi*x))")};
  problem.flow.viscosity = 0.5;
  problem.flow.held_flow = {{1, 0, 0}, 0.3, true};
  const FlowMeasures held = Simulation(problem).advance(100, 0.03).solver.measures();
  EXPECT_NEAR(held.mean_velocity[0], 0.3, 1e-6);  // the mean width is 1
  problem.flow.held_flow.reset();
  problem.flow.force[0] = *held.driving_force;
  EXPECT_NEAR(Simulation(problem).advance(100, 0.03).solver.measures().kinetic_energy, held.kinetic_energy, 1e-5);
}

TEST(HeldFlow, NeedsAPeriodicDirection) {
  Problem problem = held_channel();
  problem.flow.held_flow->direction = {0, 1, 0};
  EXPECT_THAT([&] { Simulation{problem}; }, testing::ThrowsMessage<InputError>(testing::HasSubstr("not periodic")));
}

// Only the full stress vanishes in a rigid rotation.
TEST(VariableViscosity, LeavesARigidRotationAloneAtAnyContrast) {
  Problem problem;
  problem.mesh.source = box({-1, -1}, {1, 1}, {2, 2});
  problem.flow.viscosity = Expression("0.1*exp(1.5*x + y)");
  problem.velocity = vector("-y", "x");
  problem.follow_exact_velocity();
  EXPECT_LT(Simulation(problem).advance_to(2, 0.4).velocity_error(), 1e-4);
}

TEST(Les, WaleIsSilentInPureShearAndHasItsValueInPureRotation) {
  Problem problem;
  problem.mesh.source = box({0, 0, 0}, {1, 1, 1}, {1, 1, 1});
  problem.mesh.order = 4;
  problem.flow.viscosity = 1e-3;
  problem.flow.les.model = LesModel::wale;
  const auto eddy_viscosity = [&](const char* v) {
    problem.velocity = vector("y", v);
    problem.follow_exact_velocity();
    const Simulation run(problem, Communicator::self());
    return to_host(run.solver.fields().viscosity.field, 1)[0] - 1e-3;
  };
  EXPECT_NEAR(eddy_viscosity("0"), 0, 1e-12);
  // The traceless square of the gradient is diag(-1/3, -1/3, 2/3), and there is no strain.
  EXPECT_NEAR(eddy_viscosity("-x"), std::pow(0.325 / 4, 2) * std::pow(2.0 / 3, 0.25), 1e-10);
}

TEST(Les, RelaxationDampsOnlyTheHighestModeAndAtItsRate) {
  Problem problem;
  problem.mesh.source = box({-1, -1}, {1, 1}, {1, 1}, {true, true});
  problem.mesh.order = 4;
  problem.flow.viscosity = 1e-12;
  problem.flow.les = {LesModel::relaxation, 2};
  problem.flow.initial_velocity = vector("y^2 + (35*y^4 - 30*y^2 + 3)/8", "0");
  problem.velocity = vector("y^2 + (35*y^4 - 30*y^2 + 3)/8*exp(-2*t)", "0");
  EXPECT_LT(Simulation(problem).advance(25, 0.01).velocity_error(), 1e-5);
}

TEST(Les, EachModelDrainsAnUnresolvedFlowAndConservesHeat) {
  Problem problem = periodic_cube(5);
  problem.flow.perturbation = {1, 5, {}};
  add_scalar(problem, 1e-4).initial = Expression("1 + sin(x)*cos(y + z)");
  const double unmodelled = Simulation(problem).advance(16, 0.05).solver.measures().enstrophy;
  for (const LesModel model : {LesModel::relaxation, LesModel::wale}) {
    problem.flow.les.model = model;
    Simulation run(problem);
    EXPECT_LT(run.advance(16, 0.05).solver.measures().enstrophy, 0.98 * unmodelled);
    const ScalarFields heat = run.solver.fields().scalars[0];
    EXPECT_NEAR(heat.space->mean(heat.values), 1, 0.02);
  }
}

TEST(Perturbation, IsSeededSolenoidalAndTheSameOnAnyRanks) {
  Problem problem = held_channel(11);
  problem.mesh.source = box({0, 0}, {2, 1}, {6, 6}, {true, false});
  problem.flow.perturbation = {0.1, 3, {}};
  const Simulation run(problem);
  const FlowMeasures spread = run.solver.measures();
  EXPECT_NEAR(run.solver.velocity_error(problem.velocity).rms, 0.1, 1e-4);

  EXPECT_NEAR(Simulation(problem, Communicator::self()).solver.measures().enstrophy, spread.enstrophy, 1e-8);
  // What divergence there is belongs to the grid.
  Problem finer = problem;
  finer.mesh.order = 19;
  EXPECT_LT(Simulation(finer).solver.measures().max_divergence, spread.max_divergence / 100);
  problem.flow.perturbation.seed = 4;
  EXPECT_GT(std::abs(Simulation(problem).solver.measures().enstrophy - spread.enstrophy), 1e-3);
}

TEST(Recycling, TurnsAPlugIntoDevelopedFlowAtItsRate) {
  Problem problem;
  problem.mesh.source = box({0, 0}, {3, 1}, {4, 2});
  problem.mesh.order = 5;
  problem.flow.viscosity = 0.1;
  problem.boundaries = {{"xmin", {BoundaryType::inflow, vector("30*y^2*(1 - y)^2", "0"), {}, Vector3{1.3, 0, 0}}},
                        {"xmax", {BoundaryType::outflow, {}, {}}}};
  problem.velocity = vector("6*y*(1 - y)", "0");
  for (const double cfl : {0.4, 2.0}) EXPECT_LT(Simulation(problem).advance_to(8, cfl).velocity_error(), 1e-3);
  problem.boundaries["xmin"].recycle = Vector3{4, 0, 0};
  EXPECT_THAT([&] { Simulation{problem}; }, testing::ThrowsMessage<InputError>(testing::HasSubstr("outside the mesh")));
}

}  // namespace
}  // namespace plenum::sem::test
