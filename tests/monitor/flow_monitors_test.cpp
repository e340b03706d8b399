#include <random>

#include "watched.hpp"

namespace plenum::monitor::test {
namespace {

// Plane Poiseuille flow on elements that are bent inside the channel.
const std::string bent_channel = R"toml(
mesh.order = 7
mesh.box = { lower = [0, -1], upper = [4, 1], elements = [3, 2] }
mesh.transform = ["x + 0.05*x*(4 - x)*y", "y + 0.1*(1 - y^2)*(x - 2)"]
fluid = { density = 3, viscosity = 0.5 }
initial = { velocity = ["1 - y^2", 0], pressure = "4 - x" }
boundary.xmin = { type = "inflow", velocity = ["1 - y^2", 0] }
boundary.xmax.type = "outflow"
boundary.default.type = "wall"
)toml";

TEST(FlowMonitors, MeasurePoiseuilleFlowInAPipe) {
  Watched pipe(periodic_pipe + R"toml(
    [monitor]
    friction_factor = {}
    local = { type = "friction_factor", section = { z = 0.3 } }
    force = { direction = "z" }
    y_plus = {}
    energy = { type = "volume_integral", of = "(u^2 + v^2 + w^2)/2" }
    pull = { type = "surface_integral", of = "traction_z", boundary = "wall" }
    probe.points = [[0, 0, 0], [0.3, 0.4, 2], [0.1, -0.2, 0.7]]
    line = { from = [-0.5, 0, 1], to = [0.25, 0, 1], points = 4 }
    end = { type = "flow_rate", section = { z = 0 } }
    joint = { type = "flow_rate", section = { z = 1 } }
  )toml");
  const double first_spacing = (1 - 0.830223896278567) / 2;
  const auto row = pipe.row();
  expect_row(row,
             {{"friction_factor", 64.0 / 20},
              {"friction_factor_reynolds", 20},
              {"friction_factor_wall_stress", 0.8},
              {"local", 64.0 / 20},
              {"force_z", 1.6 * pi},
              {"force_x", 0},
              {"force_drag", 0.8},
              {"pull", 1.6 * pi},
              {"energy_mean", 2.0 / 3},
              {"energy", pi / 3},
              {"probe_w_1", 2},
              {"probe_w_2", 0},
              {"probe_w_3", 1.6},
              {"line_w_max", 2},
              {"end", pi / 4},
              {"joint_mass", pi / 2},
              {"joint_velocity", 1}},
             2e-5);
  EXPECT_GT(row.at("y_plus"), 0);
  EXPECT_LT(row.at("y_plus_max"), 0.5 * first_spacing * std::sqrt(0.8 * 2) / 0.1);
  const Columns line = pipe.published("line_line");
  expect_column(
      line, "w", "x", [](double x) { return 2 - 8 * x * x; }, 2e-5);
  EXPECT_THAT(line.at("distance"), testing::ElementsAre(0, 0.25, 0.5, 0.75));
}

TEST(FlowMonitors, SectionsAtAnyAngleGiveAreaFlowRateAndRim) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> tilt(-1, 1);
  std::string monitors;
  std::vector<double> areas;
  for (int k = 0; k < 6; ++k) {
    const auto [a, b, z] = std::array{tilt(random), tilt(random), k == 0 ? 1 : 1 + 0.2 * tilt(random)};
    const std::string plane =
        testing::PrintToString(z) + "], normal = [" + std::to_string(a) + ", " + std::to_string(b);
    const std::string section = "section = { point = [0, 0, " + plane + ", 1] }\n";
    monitors += "[monitor.q" + std::to_string(k) + "]\ntype = 'flow_rate'\n" + section;
    monitors += "[monitor.f" + std::to_string(k) + "]\ntype = 'friction_factor'\nvelocity = 1\n" + section;
    areas.push_back(pi / 4 * std::hypot(a, b, 1));
  }
  const auto row = Watched(periodic_pipe + monitors).row();
  for (int k = 0; k < 6; ++k) {
    const std::string number = std::to_string(k);
    const double slant = pi / 4 / areas[k];
    expect_row(
        row,
        {{"q" + number, pi / 4}, {"q" + number + "_velocity", slant}, {"f" + number + "_wall_stress", 0.8 * slant}},
        2e-5);
  }
}

TEST(FlowMonitors, MeasureAChannelOnBentElements) {
  Watched channel(bent_channel + R"toml(
    [monitor]
    pressure_drop = {}
    inner = { type = "pressure_drop", from = { x = 1.1 }, to = [3.5, 0.3] }
    enters = { type = "flow_rate", boundary = "xmin" }
    leaves = { type = "flow_rate", boundary = "xmax" }
    passes = { type = "flow_rate", section = { x = 1.4 } }
    friction_factor = { section = { x = 2.5 } }
    force = { boundary = "ymax", area = 2 }
    moment = { type = "surface_integral", of = "x*p*ny", boundary = "ymin" }
  )toml");
  // The hydraulic diameter is 4 and the bulk velocity 2/3, so Re = 16.
  expect_row(channel.row(),
             {{"pressure_drop", 4},
              {"inner", 2.4},
              {"enters", 4.0 / 3},
              {"leaves", 4.0 / 3},
              {"passes", 4.0 / 3},
              {"friction_factor", 96.0 / 16},
              {"force_x", 4},
              {"force_y", 8},
              {"force_viscous_y", 0},
              {"force_drag", 3},
              {"force_lift", 6},
              {"moment", -32.0 / 3}},
             1e-7);
  const Columns wall = channel.published("wall_ymin");
  expect_column(
      wall, "shear0", "x", [](double) { return 1; }, 1e-7);
  expect_column(
      wall, "pressure", "x", [](double x) { return 4 - x; }, 1e-7);
}

TEST(FlowMonitors, YPlusIsThatOfTheFirstNode) {
  Watched channel(bent_channel + "monitor.y_plus = {}", {"mesh.transform=['x', 'y']", "mesh.order=4"});
  const double y_plus = (1 - std::sqrt(3.0 / 7)) / 2 * std::sqrt(1.0 / 3) / (0.5 / 3);
  expect_row(channel.row(), {{"y_plus", y_plus}, {"y_plus_max", y_plus}}, 1e-10);
}

TEST(FlowMonitors, LeaveTheSolutionAsItIs) {
  const std::vector<std::string> unsteady{"mesh.order=4", "initial.velocity=['y*sin(x)', 0]"};
  Watched plain(bent_channel, unsteady);
  Watched watched(bent_channel + R"toml(
    statistics = { start = 0, every_steps = 1, profile = "y" }
    monitor = { force = {}, friction_factor = {}, probe.point = [1, 0] }
  )toml",
                  unsteady);
  for (int step = 0; step < 4; ++step) {
    plain.solver.advance(0.01);
    watched.advance(1, 0.01).row();
    watched.published("mean");
  }
  for (const auto field : {physics::FlowField::velocity_x, physics::FlowField::pressure})
    EXPECT_EQ(plain.solver.values(field), watched.solver.values(field));
}

TEST(FlowMonitors, RefuseWhatTheyCannotMeasure) {
  const auto refuses = [](const std::string& monitor, const std::string& reason) {
    expect_refusal(bent_channel + monitor, {"mesh.order=2"}, reason);
  };
  refuses("monitor.a = {}", "monitor.a: 'type' is missing");
  refuses("monitor.'a,b' = { type = 'force' }", "letters, digits and _");
  refuses("monitor.force.boundry = 'ymin'", "did you mean 'boundary'");
  refuses("monitor.force.boundary = 'ymim'", "monitor.force: the mesh has no boundary 'ymim'; did you mean 'ymin'");
  refuses("monitor.probe.point = [5, 0]", "monitor.probe: the point (5, 0) lies outside the mesh");
  refuses("monitor.probe.point = [1, 0, 0]", "the mesh is 2-D");
  refuses("monitor.flow_rate.section = { x = 9 }", "the section misses the fluid");
  refuses("monitor.flow_rate = {}", "give a 'boundary' or a 'section'");
  refuses("monitor.nusselt = {}", "the case has no temperature");
  refuses("monitor.volume_integral.of = 'u*T'", "the case has no temperature");
  refuses("monitor.volume_integral.of = 'u*nx'", "unknown name 'nx'");
  refuses("parameters.u = 1\nmonitor.volume_integral.of = 'u'", "rename the parameter");
  refuses("statistics = { start = 0, profile = 'z' }", "the mesh is 2-D");
  expect_refusal(periodic_pipe + "monitor.pressure_drop = {}", {"mesh.order=2"}, "the flow has no inflow");
  expect_refusal(bent_channel + "monitor.friction_factor = {}",
                 {"boundary.xmin={type='wall'}", "boundary.xmax.type='wall'"}, "closed domain");
}

}  // namespace
}  // namespace plenum::monitor::test
