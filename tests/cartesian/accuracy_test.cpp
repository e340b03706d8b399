// Orders of convergence, against exact solutions where there are any.
#include <plenum/core/loops.hpp>

#include "flows.hpp"

namespace plenum::cartesian::test {
namespace {

double order(double coarse, double fine) { return std::log2(coarse / fine); }

TEST(CartesianOrder, ADriftingVortexAndItsPressureAreOfSecondOrder) {
  const VectorExpression velocity =
      vector("1 + sin(x - t)*cos(y - t/2)*exp(-t/10)", "0.5 - cos(x - t)*sin(y - t/2)*exp(-t/10)");
  const Expression pressure("(cos(2*(x - t)) + cos(2*(y - t/2)))/2*exp(-t/5)");
  const auto errors = [&](int cells) {
    Problem problem({2 * pi, 2 * pi}, {cells, cells}, {true, true}, 1.5);
    problem.flow.density = 2;
    problem.flow.viscosity = 0.1;
    problem.flow.initial_velocity = velocity;
    Simulation run(problem);
    run.advance(cells * cells / 8, 4.0 / (cells * cells));
    return std::array{run.solver.velocity_error(velocity).rms, run.solver.error(FlowField::pressure, pressure).rms};
  };
  const auto coarse = errors(16);
  const auto fine = errors(32);
  EXPECT_NEAR(order(coarse[0], fine[0]), 2, 0.2);
  EXPECT_NEAR(order(coarse[1], fine[1]), 2, 0.2);
}

// Ethier and Steinman's flow passes through all six sides, and changes in time.
TEST(CartesianOrder, GivenVelocitiesAndTemperaturesAreOfSecondOrder) {
  const auto part = [](const char* x, const char* y, const char* z) {
    return fmt::format("-0.8*(exp(0.8*{0})*sin(0.8*{1} + 1.5*{2}) + exp(0.8*{2})*cos(0.8*{0} + 1.5*{1}))*exp(-0.45*t)",
                       x, y, z);
  };
  const VectorExpression velocity = vector(part("x", "y", "z"), part("y", "z", "x"), part("z", "x", "y"));
  const Expression heat("exp(-t)*sin(x + 2*y - z)");
  const Expression source(fmt::format("exp(-t)*((0.1*6 - 1)*sin(x + 2*y - z) + ({} + 2*{} - {})*cos(x + 2*y - z))",
                                      velocity[0].text(), velocity[1].text(), velocity[2].text()));
  for (const Diffusion diffusion : {Diffusion::explicitly, Diffusion::implicitly}) {
    const auto errors = [&](int cells) {
      Problem problem({1, 1, 1}, {cells, cells + cells / 4, cells}, {}, 1);
      problem.box.grading[1] = mesh::Geometric{std::pow(1.5, 1.0 / cells)};
      problem.options.diffusion = diffusion;
      problem.flow.viscosity = 0.2;
      problem.flow.initial_velocity = velocity;
      for (auto& boundary : problem.flow.boundaries) boundary = {BoundaryType::inflow, velocity, {}};
      physics::ScalarSettings& scalar = problem.add_temperature(0.1, heat.text());
      scalar.fluid.source = source;
      for (auto& boundary : scalar.boundaries) boundary.value = heat;
      Simulation run(problem);
      const int steps = diffusion == Diffusion::explicitly ? cells * cells / 4 : cells;
      run.advance(steps, 0.1 / steps);
      EXPECT_LT(run.solver.measures().max_divergence, 1e-13);
      return std::array{run.solver.velocity_error(velocity).rms, run.solver.error(temperature, heat).rms};
    };
    const auto coarse = errors(8);
    const auto fine = errors(16);
    EXPECT_GT(order(coarse[0], fine[0]), 1.8);
    EXPECT_GT(order(coarse[1], fine[1]), 1.8);
  }
}

double distance(const std::vector<double>& first, const std::vector<double>& second) {
  double largest = 0;
  for (std::size_t k = 0; k < first.size(); ++k) largest = std::max(largest, std::abs(first[k] - second[k]));
  return largest;
}

void expect_time_order(Diffusion diffusion, double expected) {
  Problem problem({2, 1, 1}, {8, 8, 6}, {true, false, false}, 1);
  problem.options.diffusion = diffusion;
  problem.flow.viscosity = 0.01;
  problem.flow.perturbation = {0.3, 7, 2.0};
  problem.flow.force = vector("cos(3*t)*y", "0", "T*sin(pi*x)");
  problem.flow.buoyancy = {{0, -1, 0}, 2, 0.5};
  problem.add_temperature(0.02, "cos(pi*y)*cos(pi*x)").fluid.source = Expression("sin(2*t) - T");
  std::vector<std::vector<double>> velocities;
  std::vector<std::vector<double>> temperatures;
  for (const int steps : {10, 20, 40}) {
    Simulation run(problem);
    velocities.push_back(run.advance(steps, 0.3 / steps).values(FlowField::velocity_y));
    temperatures.push_back(run.solver.values(temperature));
  }
  for (const auto& values : {velocities, temperatures}) {
    EXPECT_GT(order(distance(values[0], values[1]), distance(values[1], values[2])), expected - 0.15);
  }
}

TEST(CartesianTime, ExplicitStepsAreOfThirdOrder) { expect_time_order(Diffusion::explicitly, 3); }
TEST(CartesianTime, ImplicitStepsAreOfSecondOrder) { expect_time_order(Diffusion::implicitly, 2); }

TEST(CartesianTime, ImplicitStepsKeepTheirOrderBesideChangingBoundaries) {
  Problem problem({1, 1, 1}, {8, 7, 6}, {}, 1);
  problem.options.diffusion = Diffusion::implicitly;
  problem.flow.viscosity = 0.1;
  problem["ymax"].velocity[0] = Expression("t^2*sin(pi*x)");
  problem.add_temperature(0.3);
  for (const char* side : {"xmin", "ymax", "zmin"}) problem.heat(side).value = Expression("t^2*cos(x + 2*y + 3*z)");
  problem.heat("zmax").flux = Expression("t^2*x");
  for (const FlowField field : {FlowField::velocity_x, temperature}) {
    const auto after = [&](int steps) { return Simulation(problem).advance(steps, 0.4 / steps).values(field); };
    EXPECT_GT(order(distance(after(16), after(32)), distance(after(32), after(64))), 1.85);
  }
}

TEST(CartesianOrder, AHeatedChannelHasItsFrictionAndNusseltNumber) {
  Problem problem({1, 2}, {2, 48}, {true, false}, 1.5);
  problem.flow.density = 2;
  problem.flow.viscosity = 0.5;
  problem.flow.held_flow = {{-1, 0, 0}, 3, true};
  physics::ScalarSettings& scalar = problem.add_temperature(2);
  scalar.fluid.density = 2;
  scalar.fluid.specific_heat = 3;
  scalar.periodic_heating = {-1, 0, 0};
  for (auto& boundary : scalar.boundaries) boundary.flux = 4;
  Simulation run(problem);
  const physics::FlowMeasures measures = run.advance_to(30).measures();
  EXPECT_NEAR(measures.mean_velocity[0], -1.5, 1e-13);
  EXPECT_NEAR(*measures.driving_force, 3 * 0.5 * 1.5, 3e-3);
  EXPECT_NEAR(run.solver.sampler()->mean_gradient(0)[0], -8.0 / (6 * 3), 1e-12);
  // The profile that gives Nu = 140/17, with the zero mean that it started with.
  EXPECT_LT(run.solver.error(temperature, Expression("2*(3*(y - 1)^2/4 - (y - 1)^4/8 - 9/40)")).max, 2e-3);
}

void add_drag_and_decay(const physics::SourceFields& fields) {
  const bool is_force = fields.scalar == nullptr;
  const double time = fields.time;
  const double* y = fields.points.y;
  const double* field = is_force ? fields.velocity[0] : fields.scalar;
  double* source = fields.source[0];
  for_each_index(
      "drag_and_decay", static_cast<Index>(fields.points.count),
      KOKKOS_LAMBDA(Index i) { source[i] = is_force ? time - 2 * field[i] : y[i] - field[i]; });
}

TEST(CartesianTime, AProgramsOwnSourcesAct) {
  Problem problem({1, 1}, {3, 4}, {true, true});
  problem.flow.density = 2;
  problem.flow.viscosity = 1e-12;
  problem.flow.initial_velocity[0] = 1;
  problem.add_temperature(1e-12, "1");
  problem.flow.user_force = problem.flow.user_sources[physics::temperature_name] = add_drag_and_decay;
  Simulation run(problem);
  run.advance(20, 0.02);
  EXPECT_LT(run.solver.velocity_error(vector("(t - 1)/2 + 1.5*exp(-t)", "0")).max, 1e-6);
  EXPECT_LT(run.solver.error(temperature, Expression("y + (1 - y)*exp(-t)")).max, 1e-6);
}

}  // namespace
}  // namespace plenum::cartesian::test
