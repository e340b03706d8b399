// What must hold on any grid: conservation, no divergence, and one answer on any number of ranks.
#include <random>

#include "flows.hpp"

namespace plenum::cartesian::test {
namespace {

/// Odd sizes, uneven widths and any periodic axes.
Problem random_box(std::mt19937& random) {
  std::vector<int> cells;
  std::array<bool, 3> periodic{};
  for (bool& wraps : periodic) {
    cells.push_back(static_cast<int>(4 + random() % 8));
    wraps = random() % 3 == 0;
  }
  Problem problem({1, 1.5, 2}, cells, periodic);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> edges{0};
    for (int i = 0; i < cells[axis]; ++i) edges.push_back(edges.back() + 1 + static_cast<double>(random() % 100) / 50);
    for (double& edge : edges) edge *= problem.box.upper[axis] / edges.back();
    problem.box.grading[axis] = mesh::Listed{edges};
  }
  problem.flow.perturbation = {1, random(), 1.0};
  return problem;
}

TEST(CartesianInvariants, OnlyTheTimeStepChangesEnergyOnUnevenGrids) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 5; ++trial) {
    Problem problem = random_box(random);
    problem.flow.viscosity = 1e-30;
    problem.add_temperature(1e-30, "1 + sin(5*x + 3*y)*z");
    const auto losses = [&](int steps) {
      Simulation run(problem);
      const double energy = run.solver.measures().kinetic_energy;
      const double variance = run.solver.error(temperature, 0).rms;
      EXPECT_NEAR(energy, 0.5, 1e-12);
      run.advance(steps, 0.01 / steps);
      return std::array{energy - run.solver.measures().kinetic_energy, variance - run.solver.error(temperature, 0).rms};
    };
    const auto coarse = losses(3);
    const auto fine = losses(6);
    for (int k = 0; k < 2; ++k) {
      EXPECT_NEAR(coarse[k] / fine[k], 8, 0.5);
      EXPECT_LT(std::abs(fine[k]), 1e-6);
    }
  }
}

Problem random_flow(std::mt19937& random) {
  Problem problem = random_box(random);
  problem.flow.viscosity = 0.03;
  problem.flow.buoyancy = {{0.3, -1, 0.2}, 1, 0};
  problem.options.diffusion = random() % 2 == 0 ? Diffusion::explicitly : Diffusion::implicitly;
  physics::ScalarSettings& scalar = problem.add_temperature(0.05, "x*y - z");
  bool open = false;
  for (std::size_t k = 0; k < scalar.boundaries.size(); ++k) {
    physics::BoundaryCondition& boundary = problem.flow.boundaries[k];
    boundary.type = std::array{BoundaryType::wall, BoundaryType::symmetry, BoundaryType::outflow}[random() % 3];
    boundary.pressure = Expression("0.1*y*t");
    if (open) boundary.velocity = vector("0.2*sin(y + t)", "0.1*z*x", "0.3");
    open = open || boundary.type == BoundaryType::outflow;
    scalar.boundaries[k].flux = Expression("0.1*(x + t)");
    if (random() % 2 == 0) scalar.boundaries[k].value = Expression("y + z*t");
  }
  if (problem.box.periodic[2]) problem.flow.held_flow = {{0, 0, 1}, 0.7, false};
  return problem;
}

void expect_same_values(const Solver& part, const Solver& whole, FlowField field) {
  const physics::Box box = part.grid().cells;
  const std::vector<double> values = part.values(field);
  const std::vector<double> expected = whole.values(field);
  double largest = 0;
  for (GlobalIndex n = 0; n < static_cast<GlobalIndex>(values.size()); ++n) {
    const GlobalIndex j = box.start[1] + n / box.count[2] % box.count[1];
    const GlobalIndex k = box.start[0] + n / box.count[2] / box.count[1];
    largest =
        std::max(largest, std::abs(values[n] - expected[n % box.count[2] + box.shape[2] * (j + box.shape[1] * k)]));
  }
  EXPECT_LT(largest, 1e-11) << "field " << static_cast<int>(field);
}

TEST(CartesianInvariants, AnyFlowIsFreeOfDivergenceAndTheSameOnOneRank) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 16; ++trial) {
    SCOPED_TRACE(trial);
    const Problem problem = random_flow(random);
    Simulation shared(problem);
    Simulation alone(problem, Communicator::self());
    EXPECT_NEAR(shared.solver.step_for_cfl(1) / alone.solver.step_for_cfl(1), 1, 1e-10);
    const physics::FlowMeasures measures = shared.advance(2, 2e-3).measures();
    EXPECT_LT(measures.max_divergence, 1e-13);
    EXPECT_NEAR(measures.enstrophy / alone.advance(2, 2e-3).measures().enstrophy, 1, 1e-11);
    if (problem.flow.held_flow) {
      EXPECT_NEAR(measures.mean_velocity[2], 0.7, 1e-14);
    }
    for (int field = 0; field <= static_cast<int>(temperature); ++field) {
      expect_same_values(shared.solver, alone.solver, static_cast<FlowField>(field));
    }
  }
}

// Tall enough for its formulas to take several batches of rows.
TEST(CartesianInvariants, ATwoDimensionalFlowIsOneThatDoesNotVaryAlongZ) {
  for (const Diffusion diffusion : {Diffusion::explicitly, Diffusion::implicitly}) {
    const auto run = [&](std::vector<double> upper, std::vector<int> cells) {
      Problem problem(std::move(upper), std::move(cells), {false, false, true}, 1);
      problem.options.diffusion = diffusion;
      problem.flow.viscosity = 0.01;
      problem.flow.force = vector("sin(x*y - t)", "T*x");
      problem["xmin"] = {BoundaryType::inflow, vector("y*(1 - y)*(1 + t)", "0.1*y"), {}};
      problem["xmax"].type = BoundaryType::outflow;
      problem.add_temperature(0.02, "x*y").fluid.source = Expression("cos(3*x + t)*y");
      problem.heat("ymin").value = Expression("x*t");
      Simulation simulation(problem);
      const Solver& solver = simulation.advance(2, 1e-4);
      const physics::FlowMeasures measures = solver.measures();
      EXPECT_LT(measures.max_divergence, 1e-12);
      return std::array{measures.kinetic_energy,
                        measures.enstrophy,
                        measures.mean_velocity[1],
                        solver.error(FlowField::velocity_y, Expression("y")).rms,
                        solver.error(FlowField::pressure, Expression("x")).rms,
                        solver.error(temperature, Expression("y")).rms};
    };
    const auto flat = run({2, 1}, {141, 130});
    const auto deep = run({2, 1, 1}, {141, 130, 2});
    for (std::size_t k = 0; k < flat.size(); ++k) EXPECT_NEAR(flat[k], deep[k], 1e-10 * (1 + std::abs(deep[k]))) << k;
  }
}

// On equal cells a product of sines keeps its shape. Each axis then adds a number to the Laplacian, and each stage
// multiplies the wave by a known factor. Narrow cells make an axis felt across all ranks, and several times round.
TEST(CartesianInvariants, AWaveDecaysAsItsImplicitStagesSay) {
  struct Trial {
    std::vector<double> lengths;
    double step;
    bool factored;
  };
  const std::vector<int> cells{19, 12, 10};
  for (const auto& [lengths, step, factored] : {Trial{{1, 1, 1}, 0.004, true},
                                                {{0.1, 2, 2}, 0.004, true},
                                                {{2, 0.02, 2}, 0.004, true},
                                                {{2, 2, 0.05}, 0.004, true},
                                                {{1, 1, 1}, 0.3, false}}) {
    for (const std::array<int, 2> ranks : {std::array{1, 0}, std::array{0, 1}}) {
      Problem problem(lengths, cells, {true, false, true});
      problem.options.diffusion = Diffusion::implicitly;
      problem.options.poisson.ranks = ranks;
      const std::array waves{4 * pi / lengths[0], pi / lengths[1], 2 * pi / lengths[2]};
      const std::string shape = fmt::format("sin({}*x + 1)*sin({}*y)*cos({}*z + 2)", waves[0], waves[1], waves[2]);
      problem.add_temperature(1, shape);
      problem.heat("ymin").value = problem.heat("ymax").value = 0;
      double amplitude = 1;
      for (const double part : {8.0 / 15, 2.0 / 15, 1.0 / 3}) {
        double sum = 0;
        double product = 1;
        for (int axis = 0; axis < 3; ++axis) {
          const double width = lengths[axis] / cells[axis];
          const double number = part * step / 2 * std::pow(2 * std::sin(waves[axis] * width / 2) / width, 2);
          sum += number;
          product *= 1 + number;
        }
        amplitude *= 1 - 2 * sum / (factored ? product : 1 + sum);
      }
      const Expression exact(fmt::format("{}*{}", amplitude, shape));
      EXPECT_LT(Simulation(problem).advance(1, step).error(temperature, exact).max, 1e-12)
          << fmt::format("{} with step {}", fmt::join(lengths, " x "), step);
    }
  }
}

// Large enough for threads, and for the strips in which the divergence follows the prediction.
TEST(CartesianInvariants, StripsAndThreadsLeaveNoSeams) {
  Problem problem({8, 1, 1}, {130, 70, 5}, {true, false, false}, 1);
  problem.flow.viscosity = 1e-3;
  problem.flow.initial_velocity = vector("sin(pi*x/4 + 3*z)", "0.1*cos(pi*x)", "y*z");
  problem["ymax"].velocity[0] = 1;
  EXPECT_LT(Simulation(problem).advance(1, 2e-3).measures().max_divergence, 1e-13);
}

TEST(CartesianInvariants, DissipationIsTheLossOfEnergy) {
  Problem problem({1, 1, 1}, {7, 8, 9}, {false, true, false}, 2);
  problem.flow.viscosity = 0.01;
  problem.flow.perturbation.amplitude = 1;
  Simulation run(problem);
  const physics::FlowMeasures before = run.solver.measures();
  const physics::FlowMeasures after = run.advance(1, 1e-5).measures();
  EXPECT_NEAR((before.kinetic_energy - after.kinetic_energy) / 1e-5 / (before.dissipation + after.dissipation), 0.5,
              1e-6);
}

TEST(CartesianInvariants, AStratifiedFluidStaysAtRest) {
  Problem problem({1, 1, 1}, {4, 5, 8}, {}, 2);
  problem.flow.viscosity = 0.01;
  problem.flow.buoyancy = {{0, 0, -10}, 0.5, 1};
  problem.add_temperature(0.01, "z");
  problem.heat("zmin").value = 0;
  problem.heat("zmax").flux = 0.01;
  Simulation run(problem);
  EXPECT_LT(run.advance(3, 0.01).measures().max_speed, 1e-14);
  EXPECT_LT(run.solver.error(FlowField::pressure, Expression("2.5*(z - 1)^2")).max, 0.02);
}

TEST(CartesianSteps, FlowsThatStartFromRestKeepTheirCflNumber) {
  const auto at_rest = [] {
    Problem problem({1, 1}, {12, 12});
    problem.flow.viscosity = 1e-3;
    return problem;
  };
  std::vector<Problem> problems(4, at_rest());
  problems[0]["ymax"].velocity[0] = Expression("10*sin(t)");
  problems[1].flow.force[0] = Expression("50*y*t");
  problems[2].flow.buoyancy = {{0, -100, 0}, 1, 0};
  problems[2].add_temperature(1e-3);
  problems[2].heat("xmin").value = 1;
  problems[3]["xmin"] = {BoundaryType::outflow, {}, 30};
  problems[3]["xmax"].type = BoundaryType::outflow;
  for (const Problem& problem : problems) {
    Simulation run(problem);
    EXPECT_GT(run.advance_to(1).measures().max_speed, 0.3);
    EXPECT_LT(run.solver.measures().max_speed, 30);
    EXPECT_LE(run.highest_cfl, default_cfl * 1.001);
  }
}

TEST(CartesianSteps, AViscousFlowTurnsImplicitAndBecomesSteady) {
  Problem problem({1, 1}, {2, 64}, {true, false}, 2);
  problem.box.grading[0] = mesh::Uniform{};
  problem["ymax"].velocity[0] = 1;
  problem.flow.watch_steadiness = true;
  Simulation run(problem);
  EXPECT_GT(*(run.advance_to(0.05), run.report.unsteadiness), 0.1);
  EXPECT_LT(run.advance_to(2).velocity_error(vector("y", "0")).max, 1e-8);
  EXPECT_LT(*run.report.unsteadiness, 1e-6);
  EXPECT_GT(run.report.velocity_iterations, 0);
  EXPECT_LT(run.solver.steps(), 1000);
}

TEST(CartesianFailures, AForceThatStopsBeingFiniteIsPlaced) {
  Problem problem({1, 1, 1}, {4, 8, 8}, {true, true, true});
  problem.flow.viscosity = 1e-3;
  problem.flow.force[0] = Expression("if(t > 0, sqrt(2.6 - x - y - z), 0)");
  EXPECT_THAT([&] { Simulation(problem).advance(1, 0.01); },
              testing::ThrowsMessage<ComputationError>(
                  testing::HasSubstr("the force is not a finite number at x = 1, y = 0.")));
}

TEST(CartesianFailures, StepsThatAreTooLongSaySo) {
  Problem problem({1, 1}, {8, 8}, {true, true});
  problem.flow.viscosity = 1e-3;
  problem.flow.perturbation.amplitude = 1;
  EXPECT_THAT([&] { Simulation(problem).advance(200, 0.3); },
              testing::ThrowsMessage<ComputationError>(testing::HasSubstr("worst in the cell at x =")));
  problem.flow.viscosity = 1;
  problem.options.diffusion = Diffusion::explicitly;
  EXPECT_THAT([&] { Simulation(problem).advance(1, 0.01); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("stable only up to a step of 0.0049")));
}

}  // namespace
}  // namespace plenum::cartesian::test
