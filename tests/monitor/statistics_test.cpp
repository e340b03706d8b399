#include "watched.hpp"

namespace plenum::monitor::test {
namespace {

TEST(FieldStatistics, PipeProfileHasCylindricalComponentsAndWallUnits) {
  // The wall turns, and the fluid with it.
  Watched pipe(
      periodic_pipe + "statistics = { start = 0, every_steps = 1, profile = 'r', fields = false }",
      {"initial.velocity=['-0.1*y', '0.1*x', '2*(1 - 4*(x^2 + y^2))']", "boundary.wall.velocity=['-0.1*y', '0.1*x', 0]",
       "initial.pressure='0.01*(x^2 + y^2)'", "mesh.pipe.elements_along=1"});
  const Columns profile = pipe.advance(1, 1e-3).published("profile_r");
  const double friction_velocity = std::sqrt(0.4);
  EXPECT_GE(profile.at("r").size(), 12U);
  EXPECT_LT(profile.at("r").front(), 0.05);
  EXPECT_NEAR(profile.at("r").back(), 0.5, 1e-9);
  expect_column(
      profile, "u_axial", "r", [](double r) { return 2 - 8 * r * r; }, 1e-4);
  expect_column(
      profile, "u_theta", "r", [](double r) { return 0.1 * r; }, 1e-5);
  expect_column(
      profile, "u_r", "r", [](double) { return 0; }, 1e-5);
  expect_column(
      profile, "u_theta_rms", "r", [](double) { return 0; }, 1e-5);
  expect_column(
      profile, "y_plus", "r", [&](double r) { return (0.5 - r) * friction_velocity / 0.05; }, 1e-3);
  expect_column(
      profile, "u_axial_plus", "u_axial", [&](double u) { return u / friction_velocity; }, 1e-3);
}

TEST(FieldStatistics, ProfileCountsVariationAlongAPlaneAsFluctuation) {
  Watched box(R"toml(
    mesh.order = 9
    mesh.box = { lower = [0, 0], upper = ["2*pi", "2*pi"], elements = [3, 3], periodic = ["x", "y"] }
    fluid.viscosity = 1e-3
    initial.velocity = ["sin(x)*cos(y) + sin(x + y)", "-cos(x)*sin(y) - sin(x + y)"]
    statistics = { start = 0, every_steps = 1, profile = ["y"] }
  )toml");
  const Columns profile = box.advance(1, 1e-7).published("profile_y");
  EXPECT_EQ(profile.at("y").size(), 28U);
  EXPECT_EQ(profile.count("y_plus"), 0U);
  expect_column(
      profile, "u", "y", [](double) { return 0; }, 1e-6);
  expect_column(
      profile, "u_rms", "y", [](double y) { return std::hypot(2 * std::cos(y), std::sin(y)) / std::sqrt(2); }, 1e-5);
  expect_column(
      profile, "u_v", "y", [](double) { return -1; }, 1e-5);
}

TEST(FieldStatistics, MeansAreWeightedByTimeFromTheStart) {
  // The force makes u = t (1 - y^2), which the steps follow exactly.
  Watched channel(R"toml(
    mesh.order = 3
    mesh.box = { lower = [0, -1], upper = [1, 1], elements = [1, 3], periodic = ["x"] }
    fluid = { viscosity = 0.01, force = ["1 - y^2 + 0.02*t", 0] }
    boundary.default.type = "wall"
    solver.velocity_tolerance = 1e-6
    statistics = { start = 0.03, every_steps = 2, profile = "y" }
    monitor.line = { from = [0.5, -1], to = [0.5, 1], points = 5 }
  )toml");
  channel.advance(4, 0.01).advance(5, 0.02);
  // Samples at 0.04, 0.08 and 0.12 stand for 0.01, 0.04 and 0.04.
  const double mean = (0.04 + 4 * 0.08 + 4 * 0.12) / 9;
  const double rms = std::sqrt((0.04 * 0.04 + 4 * 0.08 * 0.08 + 4 * 0.12 * 0.12) / 9 - mean * mean);
  const auto shaped = [](double size) { return [size](double y) { return size * (1 - y * y); }; };
  for (const auto& [file, mean_name, rms_name] : {std::array{"mean", "velocity0", "velocity_rms0"},
                                                  {"profile_y", "u", "u_rms"},
                                                  {"line_line", "u_mean", "u_rms"}}) {
    const Columns columns = channel.published(file);
    expect_column(columns, mean_name, "y", shaped(mean), 1e-6);
    expect_column(columns, rms_name, "y", shaped(rms), 1e-6);
  }
  expect_column(
      channel.published("wall_ymax"), "shear_mean0", "x", [&](double) { return 0.02 * mean; }, 1e-7);
  const double per_viscous_length = std::sqrt(0.02 * mean) / 0.01;
  expect_column(
      channel.published("profile_y"), "y_plus", "y", [&](double y) { return (1 - std::abs(y)) * per_viscous_length; },
      1e-4);
}

}  // namespace
}  // namespace plenum::monitor::test
