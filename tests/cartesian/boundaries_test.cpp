// Each kind of boundary on each side, and what is refused.
#include "flows.hpp"

namespace plenum::cartesian::test {
namespace {

/// Half a channel: `side` leads into a flow across a wall at 0 and a symmetry plane at 1 of the next axis.
struct HalfChannel : Problem {
  explicit HalfChannel(Side side) : Problem(box_for(side.axis)), inlet(side.name()) {
    const char along = "xyz"[side.axis];
    const char across = "xyz"[(side.axis + 1) % 3];
    // The parabola that is exact for the ghost cells of a uniform grid.
    velocity[side.axis] = Expression(fmt::format("{1}*({0}*(2 - {0}) + 1/256)", across, -side.outward()));
    pressure = Expression(fmt::format("3 + 2*{}", side.end == 0 ? fmt::format("(1 - {})", along) : std::string{along}));
    flow.density = 2;
    (*this)[fmt::format("{}max", across)].type = BoundaryType::symmetry;
    (*this)[Side{side.axis, 1 - side.end}.name()] = {BoundaryType::outflow, {}, 3};
  }

  static Problem box_for(int axis) {
    std::vector<int> cells(3, 8);
    std::array<bool, 3> periodic{};
    cells[(axis + 2) % 3] = 1;
    periodic[(axis + 2) % 3] = true;
    Problem problem({1, 1, 1}, cells, periodic);
    problem.box.grading[axis] = mesh::Geometric{1.1};
    return problem;
  }

  std::string inlet;
  VectorExpression velocity;
  Expression pressure;
};

TEST(CartesianOutflow, PoiseuilleFlowPassesThroughEverySide) {
  for (int number = 0; number < 12; ++number) {
    SCOPED_TRACE(number);
    HalfChannel problem({number % 3, number / 3 % 2});
    problem[problem.inlet] = {number < 6 ? BoundaryType::inflow : BoundaryType::outflow, problem.velocity, 5};
    problem.options.diffusion = number % 2 == 0 ? Diffusion::explicitly : Diffusion::implicitly;
    // An inlet of given pressure loses the speed's head to the drag on backflow.
    if (number >= 6) {
      problem[problem.inlet].pressure = Expression(fmt::format("5 + 2*({})^2/2", problem.velocity[number % 3].text()));
    }
    problem.flow.initial_velocity = problem.velocity;
    problem.flow.initial_pressure = problem.pressure;
    Simulation run(problem);
    EXPECT_LT(run.advance(3, 2e-3).velocity_error(problem.velocity).max, 1e-13);
    EXPECT_LT(run.solver.error(FlowField::pressure, problem.pressure).max, 1e-11);
  }
}

TEST(CartesianOutflow, AVortexLeavesThoughItFlowsBackIn) {
  Problem problem({2, 2}, {24, 24}, {false, true});
  problem.flow.viscosity = 1e-3;
  problem.flow.initial_velocity =
      vector("1 - 20*(y - 1)*exp(-10*((x - 1)^2 + (y - 1)^2))", "20*(x - 1)*exp(-10*((x - 1)^2 + (y - 1)^2))");
  problem["xmin"] = {BoundaryType::inflow, {1, 0, 0}, {}};
  problem["xmax"].type = BoundaryType::outflow;
  Simulation run(problem);
  const double before = run.solver.velocity_error({1, 0, 0}).rms;
  EXPECT_LT(run.advance_to(6).velocity_error({1, 0, 0}).rms, 0.05 * before);
}

TEST(CartesianBoundaries, ProfilesThatBalanceLeaveNoDivergence) {
  Problem problem({2, 1}, {8, 10});
  problem["xmin"] = {BoundaryType::inflow, {1, 0, 0}, {}};
  problem["xmax"] = {BoundaryType::inflow, vector("6*y*(1 - y)", "0"), {}};
  const physics::FlowMeasures measures = Simulation(problem).advance(1, 1e-3).measures();
  EXPECT_LT(measures.max_divergence, 1e-13);
  EXPECT_NEAR(measures.mean_velocity[0], 1, 1e-14);
}

TEST(CartesianBoundaries, ALinearTemperatureMeetsEachKindOfCondition) {
  for (const Diffusion diffusion : {Diffusion::explicitly, Diffusion::implicitly}) {
    Problem problem({1, 1, 1}, {4, 5, 6}, {}, 2);
    problem.options.diffusion = diffusion;
    const std::string exact = "(x + 2*y - 3*z + t/2)";
    physics::ScalarSettings& scalar = problem.add_temperature(0.5, exact);
    scalar.fluid.specific_heat = 4;
    scalar.fluid.source = 2;
    problem.heat("xmin").flux = -0.5;
    problem.heat("xmax").flux = Expression("0.5 + 0*y");
    problem.heat("ymin").value = problem.heat("zmax").value = Expression(exact);
    problem.heat("ymax").flux = 1;
    problem.heat("zmin").flux = 1.5;
    if (diffusion == Diffusion::explicitly) {
      problem.heat("zmin") = {{}, 0.5, Expression("2 + x"), Expression(exact + " + 1/(2 + x)")};
    }
    EXPECT_LT(Simulation(problem).advance(3, 1e-3).error(temperature, Expression(exact)).max, 1e-13);
  }
}

TEST(CartesianRefusals, GridsThatMakeNoSense) {
  const auto refuses = [](const mesh::Grading& grading, const std::string& reason) {
    EXPECT_THAT(
        [&] {
          make_grid({{0, 0}, {1, 1}, {2, 3}, {}, {mesh::Uniform{}, grading}});
        },
        testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)));
  };
  refuses(mesh::Listed{{0, 0.5, 0.5, 1}}, "along y, the edges must increase, but 0.5 is followed by 0.5");
  refuses(mesh::Listed{{0, std::nan(""), 0.5, 1}}, "0 is followed by nan");
  refuses(mesh::Listed{{0, 0.5, 1}}, "3 cells need 4 edges, not 3");
  refuses(mesh::Listed{{0, 0.5, 0.7, 2}}, "from lower (0) to upper (1)");
  refuses(mesh::Tanh{1e3}, "no width");
  refuses(mesh::Tanh{-2}, "0 or more, not -2");
}

TEST(CartesianRefusals, MoreRanksThanTheGridCanFeed) {
  const Grid grid = make_grid({{0, 0, 0}, {1, 1, 1}, {100, 7, 5}, {}, {}});
  EXPECT_EQ(with_thick_pencils(grid, 6, {}).ranks, (std::array{3, 2}));
  EXPECT_THAT([&] { (void)with_thick_pencils(grid, 5, {}); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("100 x 7 x 5 cells cannot feed 5 ranks")));
}

TEST(CartesianRefusals, SettingsAreNamed) {
  const auto refuses = [](const std::string& reason, const std::function<void(Problem&)>& change) {
    Problem problem({1, 1, 1}, {4, 4, 4}, {false, false, true});
    problem.add_temperature(1);
    change(problem);
    expect_refusal(problem, reason);
  };
  refuses("net inflow of 1", [](Problem& p) { p["xmin"] = {BoundaryType::inflow, {1, 0, 0}, {}}; });
  refuses("no outflow boundary", [](Problem& p) { p["ymax"].velocity[1] = Expression("x*z"); });
  refuses("LES", [](Problem& p) { p.flow.les.model = physics::LesModel::wale; });
  refuses("viscosity that varies", [](Problem& p) { p.flow.viscosity = Expression("1 + x"); });
  refuses("conductivity", [](Problem& p) { p.flow.scalars[0].fluid.conductivity.table = {{0, 1}, {1, 2}}; });
  refuses("solids", [](Problem& p) { p.flow.scalars[0].solids.resize(1); });
  refuses("recycled inflow (xmin)", [](Problem& p) { p["xmin"].recycle = physics::Vector3{1, 0, 0}; });
  refuses("time order", [](Problem& p) { p.flow.time_order = 2; });
  refuses("tolerances", [](Problem& p) { p.flow.solver.pressure_tolerance = 1e-9; });
  refuses("not periodic in x", [](Problem& p) { p.flow.held_flow = {{1, 0, 0}, 1, false}; });
  refuses("implicit diffusion together with a transfer", [](Problem& p) {
    p.options.diffusion = Diffusion::implicitly;
    p.heat("xmin").transfer_coefficient = 1;
  });
  refuses("the initial velocity is not a finite number at x = 0.5,",
          [](Problem& p) { p.flow.initial_velocity[0] = Expression("1/(x - 0.5)"); });
  refuses("the force is not", [](Problem& p) { p.flow.force[2] = Expression("sqrt(0.7 - z)"); });
  refuses("the value of 'temperature' on ymax is not",
          [](Problem& p) { p.heat("ymax").value = Expression("log(-y)"); });
}

}  // namespace
}  // namespace plenum::cartesian::test
