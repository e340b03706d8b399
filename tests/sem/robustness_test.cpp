// What must not change the answer, and what must stop a run.
#include <gmock/gmock.h>

#include <plenum/core/errors.hpp>

#include "flows.hpp"

namespace plenum::sem::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

// A disturbed pipe flow in any units of length, speed and density.
Problem disturbed_pipe(double length = 1, double speed = 1, double density = 1) {
  const expression::Parameters units{{"L", length}, {"U", speed}};
  Problem problem;
  problem.mesh.source = mesh::PipeSettings{length, 2 * length, 4, 4, 1.5, true};
  problem.mesh.order = 7;
  problem.flow.density = density;
  problem.flow.viscosity = density * speed * length / 1000;
  problem.flow.force = {0, 0, 0.03 * density * speed * speed / length};
  const std::string profile = "U*(1 - 4*(x^2 + y^2)/L^2)";
  problem.flow.initial_velocity =
      vector(profile + "*0.3*sin(pi*z/L)", profile + "*0.3*cos(5*x/L)", profile + "*2", units);
  return problem;
}

TEST(Invariance, UnitsChangeNeitherIterationsNorAnswer) {
  Simulation plain(disturbed_pipe());
  const FlowMeasures expected = plain.advance(8, 0.02).solver.measures();
  const double expected_pressure = plain.error(FlowField::pressure).rms;
  for (const auto& [length, speed, density] : {std::array{1e3, 1e3, 1e-9}, std::array{1e-6, 1e-3, 13500.0}}) {
    Simulation scaled(disturbed_pipe(length, speed, density));
    const FlowMeasures found = scaled.advance(8, 0.02 * length / speed).solver.measures();
    EXPECT_EQ(scaled.totals.pressure_iterations, plain.totals.pressure_iterations);
    EXPECT_EQ(scaled.totals.velocity_iterations, plain.totals.velocity_iterations);
    EXPECT_NEAR(found.kinetic_energy / (speed * speed), expected.kinetic_energy, 1e-7);
    EXPECT_NEAR(scaled.error(FlowField::pressure).rms / (density * speed * speed), expected_pressure, 1e-6);
  }
}

// Alone, each rank has the whole mesh, and with two threads in the one-rank run of this program.
TEST(Invariance, RanksAgreeWithOneRankToTheTolerance) {
  Problem problem = disturbed_pipe();
  problem.flow.solver.pressure_tolerance = problem.flow.solver.velocity_tolerance = 1e-8;
  Simulation shared(problem);
  Simulation alone(problem, Communicator::self());
  const std::vector<double> part = shared.advance(5, 0.02).solver.values(FlowField::velocity_x);
  const std::vector<double> whole = alone.advance(5, 0.02).solver.values(FlowField::velocity_x);
  const int nodes = alone.mesh.nodes_per_element();
  const auto& numbers = alone.mesh.element_numbers;
  double difference = 0;
  for (int element = 0; element < shared.mesh.elements(); ++element) {
    const auto same = std::find(numbers.begin(), numbers.end(), shared.mesh.element_numbers[element]) - numbers.begin();
    for (int node = 0; node < nodes; ++node) {
      difference = std::max(difference, std::abs(part[element * nodes + node] - whole[same * nodes + node]));
    }
  }
  EXPECT_LT(difference, 1e-8);
}

TEST(Invariance, ARunRepeatsBitForBit) {
  const auto run = [] { return Simulation(disturbed_pipe()).advance(5, 0.02).solver.values(FlowField::pressure); };
  EXPECT_EQ(run(), run());
}

// Catches a weakened preconditioner, which would still give the right answer.
TEST(Cost, IterationCountsStayLow) {
  Simulation run(disturbed_pipe());
  const StepReport totals = run.advance(20, 0.02).totals;
  EXPECT_GT(totals.subcycles, 0);
  EXPECT_LE(totals.pressure_iterations, 4 * totals.solves);
  EXPECT_LE(totals.velocity_iterations, 10 * totals.solves);
}

TEST(Subsets, AFlowMayCoverPartOfTheMeshAndNoneOfARank) {
  const Communicator world = Communicator::world();
  mesh::Mesh mesh = mesh::build_mesh(world, {box({0, 0}, {1, 3}, {1, 3}, {true}), 4, 0, {}, {}});
  // Only the lowest element is fluid, and the face above it is a wall at rest.
  for (int element = 0; element < mesh.elements(); ++element) {
    if (mesh.element_numbers[element] == 0) {
      mesh.face_boundaries[4 * element + 3] = 1;
    } else {
      mesh.regions[element] = mesh::Region::solid;
    }
  }
  FlowSettings settings;
  settings.boundaries = {{BoundaryType::wall, {1, 0, 0}, {}}, {}};
  Timers timers;
  FlowSolver solver(world, mesh, settings, timers);
  for (int step = 0; step < 60; ++step) solver.advance(0.05);
  EXPECT_LT(solver.velocity_error(vector("1 - y", "0")).max, 1e-9);
  const std::vector<double> u = solver.values(FlowField::velocity_x);
  for (std::size_t i = 0; i < u.size(); ++i) {
    if (mesh.regions[i / mesh.nodes_per_element()] == mesh::Region::solid) {
      EXPECT_EQ(u[i], 0);
    }
  }
}

TEST(TimeStep, AFluidAtRestStaysThere) {
  Problem problem = disturbed_pipe();
  problem.flow.initial_velocity = problem.flow.force = {};
  Simulation run(problem);
  EXPECT_EQ(run.advance(3, run.solver.step_for_cfl(2)).velocity_error(), 0);
}

TEST(TimeStep, AStartFromRestAllowsForWhatWillDriveIt) {
  Problem forced = disturbed_pipe();
  forced.flow.initial_velocity = {};
  Problem ramped;
  ramped.mesh.source = box({0, 0}, {2, 1}, {4, 3});
  ramped.flow.viscosity = 1e-3;
  Problem pushed = ramped;
  ramped.boundaries = {{"xmin", {BoundaryType::inflow, vector("4*y*(1 - y)*tanh(t)", "0"), {}}},
                       {"xmax", {BoundaryType::outflow, {}, {}}}};
  pushed.boundaries = {{"xmin", {BoundaryType::outflow, {}, 5}}, {"xmax", {BoundaryType::outflow, {}, {}}}};
  for (const Problem& problem : {forced, ramped, pushed}) {
    Simulation run(problem);
    const double step = run.solver.step_for_cfl(1);
    const double cfl = run.advance(1, step).solver.advance(step).cfl;
    EXPECT_LT(cfl, 1.3);
    EXPECT_GT(cfl, 0.05);
  }
}

TEST(Failures, ABlowUpSaysWhereAndWhatToTry) {
  Problem problem = disturbed_pipe();
  problem.flow.advection = Advection::extrapolated;
  EXPECT_THAT([&] { Simulation(problem).advance(200, 0.1); },
              ThrowsMessage<ComputationError>(AllOf(HasSubstr("blew up"), HasSubstr("element"), HasSubstr("Try"))));
}

TEST(Failures, ASolveThatRunsOutOfIterationsStopsTheRun) {
  Problem problem = disturbed_pipe();
  problem.flow.solver.max_iterations = 1;
  EXPECT_THAT([&] { Simulation(problem).advance(2, 0.02); },
              ThrowsMessage<ComputationError>(HasSubstr("pressure solve")));
}

TEST(Failures, ValuesThatAreNotFiniteAreNamed) {
  Problem problem = disturbed_pipe();
  problem.flow.force[0] = Expression("sqrt(0.05 - t)");
  EXPECT_THAT([&] { Simulation(problem).advance(5, 0.02); }, ThrowsMessage<ComputationError>(HasSubstr("the force")));
  problem.flow.initial_velocity[1] = Expression("log(x)");
  EXPECT_THAT([&] { Simulation run(problem); }, ThrowsMessage<InputError>(HasSubstr("the initial velocity")));
}

TEST(Failures, AClosedDomainRefusesANetInflow) {
  Problem problem;
  problem.mesh.source = box({0, 0}, {2, 1}, {4, 3});
  problem.boundaries = {{"xmin", {BoundaryType::inflow, {1, 0, 0}, {}}}};
  EXPECT_THAT([&] { Simulation run(problem); }, ThrowsMessage<InputError>(HasSubstr("net inflow")));
}

}  // namespace
}  // namespace plenum::sem::test
