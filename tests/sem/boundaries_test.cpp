#include <gtest/gtest.h>

#include "flows.hpp"

namespace plenum::sem::test {
namespace {

const BoundaryCondition outflow{BoundaryType::outflow, {}, {}};
const BoundaryCondition symmetry{BoundaryType::symmetry, {}, {}};

Problem channel(const std::string& profile) {
  Problem problem;
  problem.mesh.source = box({0, 0}, {2, 1}, {4, 3});
  problem.mesh.order = 5;
  problem.flow.density = 3;
  problem.flow.viscosity = 0.6;
  problem.velocity = vector(profile, "0");
  return problem;
}

TEST(Boundaries, InflowAndOutflowReachPoiseuilleFlowFromRest) {
  Problem problem = channel("4*y*(1 - y)");
  problem.pressure = Expression("7 + 8*0.6*(2 - x)");
  problem.boundaries = {{"xmin", {BoundaryType::inflow, problem.velocity, {}}},
                        {"xmax", {BoundaryType::outflow, {}, 7}}};
  Simulation run(problem);
  run.advance_to(15, 2);
  EXPECT_LT(run.velocity_error(), 1e-7);
  EXPECT_LT(run.error(FlowField::pressure).max, 1e-5);
}

TEST(Boundaries, AnOscillatingWallAndAForceDriveTheExactFlow) {
  Problem problem = channel("y^2*sin(3*t)");
  problem.mesh.source = box({0, 0}, {2, 1}, {1, 3}, {true});
  problem.flow.force = vector("3*3*y^2*cos(3*t) - 2*0.6*sin(3*t)", "-9.81*3");
  problem.pressure = Expression("-9.81*3*y");
  problem.boundaries = {{"ymax", {BoundaryType::wall, problem.velocity, {}}}};
  Simulation run(problem);
  run.advance(100, 2e-3);
  EXPECT_LT(run.velocity_error(), 1e-7);
  EXPECT_LT(run.error(FlowField::pressure).max, 1e-7);
}

TEST(Boundaries, ACouetteFlowBetweenCurvedWalls) {
  Problem problem;
  problem.mesh.source = box({1, 0}, {2, 1}, {2, 2});
  problem.mesh.transform = {Expression("x*cos(y)"), Expression("x*sin(y)")};
  problem.mesh.order = 9;
  problem.flow.viscosity = 0.05;
  problem.velocity = vector("-y/(x^2 + y^2)", "x/(x^2 + y^2)");
  problem.pressure = Expression("-0.5/(x^2 + y^2)");
  problem.follow_exact_velocity();
  Simulation run(problem);
  run.advance(50, 4e-3);
  EXPECT_LT(run.velocity_error(), 1e-8);
  EXPECT_LT(run.error(FlowField::pressure).max, 1e-7);
}

// A Taylor-Green cell between symmetry planes, in a frame turned about two axes.
TEST(Boundaries, SymmetryPlanesMayBeSlanted) {
  const expression::Parameters turn{
      {"c", std::cos(0.5)}, {"s", std::sin(0.5)}, {"C", std::cos(0.3)}, {"S", std::sin(0.3)}};
  const auto turned = [&](const std::string& u, const std::string& v, const std::string& w) {
    return vector(fmt::format("c*{0} - s*{1}", u, v), fmt::format("C*(s*{0} + c*{1}) - S*{2}", u, v, w),
                  fmt::format("S*(s*{0} + c*{1}) + C*{2}", u, v, w), turn);
  };
  Problem problem;
  problem.mesh.source = box({0, 0, 0}, {pi, pi, 1}, {3, 2, 1});
  const VectorExpression map = turned("x", "y", "z");
  problem.mesh.transform = {map.begin(), map.end()};
  problem.flow.viscosity = 0.1;
  const std::string x = "(c*x + s*(C*y + S*z))";
  const std::string y = "(-s*x + c*(C*y + S*z))";
  problem.velocity =
      turned(fmt::format("(sin{}*cos{}*exp(-0.2*t))", x, y), fmt::format("(-cos{}*sin{}*exp(-0.2*t))", x, y), "0");
  problem.flow.initial_velocity = problem.velocity;
  problem.other_boundaries = symmetry;
  EXPECT_LT(Simulation(problem).advance(30, 5e-3).velocity_error(), 2e-6);
}

TEST(Boundaries, PairedBoundariesArePeriodicOneElementAcross) {
  Problem problem = walsh_eddy(7, 8);
  const double flat = Simulation(problem).advance(5, 1e-3).velocity_error();
  problem.mesh.source = box({0, 0, 0}, {2 * pi, 2 * pi, 1}, {8, 8, 1}, {true, true});
  problem.mesh.periodic = {{"zmin", "zmax"}};
  EXPECT_NEAR(Simulation(problem).advance(5, 1e-3).velocity_error(), flat, 1e-2 * flat);
}

// The vortex turns three times as fast as the stream, so it draws fluid back in while it leaves.
TEST(Boundaries, AVortexLeavesThroughAnOutflow) {
  for (const double cfl : {0.5, 2.0}) {
    Problem problem;
    problem.mesh.source = box({0, -1}, {2, 1}, {6, 6});
    problem.flow.viscosity = 1e-3;
    const std::string swirl = "25*exp(-((x - 1.2)^2 + y^2)/0.08)";
    problem.flow.initial_velocity = vector("1 - y*" + swirl, "(x - 1.2)*" + swirl);
    problem.boundaries = {{"xmin", {BoundaryType::inflow, {1, 0, 0}, {}}}, {"xmax", outflow}};
    problem.other_boundaries = symmetry;
    Simulation run(problem);
    const FlowMeasures start = run.solver.measures();
    for (int tenth = 1; tenth <= 25; ++tenth) {
      ASSERT_LT(run.advance_to(0.1 * tenth, cfl).solver.measures().kinetic_energy, 1.01 * start.kinetic_energy) << cfl;
    }
    EXPECT_NEAR(run.solver.measures().kinetic_energy, 0.5, 0.01) << cfl;
  }
}

// Sub-cycling through an inflow, and the splitting at high viscosity, are each unstable if done the plain way.
TEST(Boundaries, AChannelSettlesAtAnyCflNumberAndViscosity) {
  for (const double viscosity : {3e-3, 0.6, 30.0}) {
    for (const int time_order : {2, 3}) {
      for (const double step : {0.015, 0.06}) {
        Problem problem = channel("4*y*(1 - y)");
        problem.mesh.order = 7;
        problem.flow.viscosity = viscosity;
        problem.flow.time_order = time_order;
        problem.flow.initial_velocity = vector("4*y*(1 - y) + 0.01*sin(9*x)*sin(pi*y)", "0");
        problem.boundaries = {{"xmin", {BoundaryType::inflow, problem.velocity, {}}}, {"xmax", outflow}};
        EXPECT_LT(Simulation(problem, Communicator::self()).advance(static_cast<int>(12 / step), step).velocity_error(),
                  1e-8)
            << "viscosity " << viscosity << ", order " << time_order << ", step " << step;
      }
    }
  }
}

TEST(Boundaries, SubcyclingFollowsAnInflowThatAccelerates) {
  Simulation run(kovasznay(7));
  EXPECT_LT(run.advance_to(3, 2).velocity_error(), 1e-3);
  EXPECT_GT(run.totals.subcycles, 0);
}

TEST(Boundaries, ALidDoesNotLeakAtItsCorners) {
  Problem problem = channel("0");
  problem.boundaries = {{"ymax", {BoundaryType::wall, {1, 0, 0}, {}}}};
  Simulation run(problem);
  const std::vector<double> u = run.advance(3, 0.01).solver.values(FlowField::velocity_x);
  const int nodes = run.mesh.nodes_per_element();
  for (std::size_t i = 0; i < u.size(); ++i) {
    const double x = run.mesh.coordinates[i / nodes * 2 * nodes + i % nodes];
    if (x < 1e-12 || x > 2 - 1e-12) {
      EXPECT_EQ(u[i], 0);
    }
  }
  EXPECT_NEAR(run.solver.measures().max_speed, 1, 1e-12);
}

}  // namespace
}  // namespace plenum::sem::test
