#include "watched.hpp"

namespace plenum::monitor::test {
namespace {

TEST(HeatMonitors, PeriodicallyHeatedPipeHasItsNusseltNumber) {
  // The developed temperature under a wall flux of 3, with a conductivity of 0.5.
  Watched pipe(periodic_pipe + R"toml(
    statistics = { start = 0, every_steps = 1, profile = "r", fields = false }
    [monitor]
    nusselt = {}
    local = { type = "nusselt", section = { z = 0.4 } }
    bulk_temperature = {}
    wall_heat_flux = {}
    peak_temperature = {}
    heat_balance = {}
    friction_factor = {}
    pressure_drop = { from = { z = 0.2 }, to = { z = 1.2 } }
  )toml",
               {"fluid={density=2, viscosity=0.1, bulk_velocity=[0, 0, 1], conductivity=0.5, specific_heat=4, "
                "periodic_heating='z'}",
                "boundary.wall.heat_flux=3", "initial.temperature='600 + 12*(x^2 + y^2)*(1 - x^2 - y^2)'"});
  const auto row = pipe.advance(3, 0.01).row();
  expect_row(row,
             {{"nusselt", 48.0 / 11},
              {"local", 48.0 / 11},
              {"wall_heat_flux", 3},
              {"wall_heat_flux_total", 6 * pi},
              {"heat_balance_conduction", 6 * pi},
              {"heat_balance_periodic_sink", 6 * pi},
              {"heat_balance_relative", 0},
              {"friction_factor", 3.2},
              {"friction_factor_from_force", 3.2},
              {"pressure_drop", 3.2}},
             1e-4);
  EXPECT_NEAR(row.at("bulk_temperature"), 600.875, 1e-4);
  EXPECT_NEAR(row.at("peak_temperature"), 602.25, 1e-3);
  EXPECT_NEAR(std::hypot(row.at("peak_temperature_x"), row.at("peak_temperature_y")), 0.5, 1e-9);
  const double friction_temperature = 3 / (8 * std::sqrt(0.4));
  expect_column(
      pipe.published("profile_r"), "T_plus", "r",
      [&](double r) { return (2.25 - 12 * r * r * (1 - r * r)) / friction_temperature; }, 2e-3);
}

TEST(HeatMonitors, ConductionAcrossACavityHasANusseltNumberOfOne) {
  const std::string cavity = R"toml(
    mesh = { order = 3, box = { lower = [0, 0], upper = [2, 3], elements = [2, 2] } }
    fluid = { viscosity = 1, conductivity = 0.25 }
    scalar.salt.diffusivity = 2
    initial = { temperature = "10 - 3*x", salt = "y" }
    boundary.xmin = { type = "wall", temperature = 10 }
    boundary.xmax = { type = "wall", heat_transfer_coefficient = 0.25, ambient_temperature = 1 }
    boundary.ymin = { type = "wall", salt = 0 }
    boundary.ymax = { type = "wall", salt = 3 }
    [monitor]
    hot = { type = "nusselt", boundary = "xmin", temperature_difference = 6, length = 2 }
    cold = { type = "wall_heat_flux", boundary = "xmax" }
    brine = { type = "wall_heat_flux", boundary = "ymax", scalar = "salt" }
    mix = { type = "volume_integral", of = "T*salt" }
    probe.point = [0.5, 1]
  )toml";
  Watched watched(cavity);
  expect_row(watched.row(),
             {{"hot", 1},
              {"cold", -0.75},
              {"cold_wall_temperature", 4},
              {"brine_total", 4},
              {"mix_mean", 10.5},
              {"probe_T", 8.5},
              {"probe_salt", 1}},
             1e-10);
  expect_column(
      watched.published("wall_xmin"), "heat_flux", "y", [](double) { return 0.75; }, 1e-10);
  expect_refusal(cavity + "nusselt = {}", {}, "give 'temperature_difference' and 'length'");
  expect_refusal(cavity + "heat_balance.scalar = 'sugar'", {}, "no scalar 'sugar'");
}

TEST(HeatMonitors, BalanceClosesWhileAChannelWarmsUp) {
  // T = 1 + x + t + y^2 solves the equation with this source, whatever the specific heat.
  for (const std::string heat : {"3", "(2 + T/2)"}) {
    Watched channel(R"toml(
      mesh = { order = 6, box = { lower = [0, -1], upper = [2, 1], elements = [2, 2] } }
      fluid = { density = 2, viscosity = 0.5, conductivity = 0.5 }
      initial = { velocity = ["1 - y^2", 0], pressure = "2 - x", temperature = "1 + x + y^2" }
      boundary.xmin = { type = "inflow", velocity = ["1 - y^2", 0], temperature = "1 + t + y^2" }
      boundary.xmax = { type = "outflow", heat_flux = 0.5 }
      boundary.default = { type = "wall", temperature = "2 + x + t" }
      solver.scalar_tolerance = 1e-8
      [monitor]
      heat_balance = {}
      exit = { type = "bulk_temperature", boundary = "xmax" }
      nusselt.section = { x = 0.7 }
    )toml",
                    {"fluid.specific_heat='" + heat + "'", "fluid.heat_source='2*" + heat + "*(2 - y^2) - 1'"});
    EXPECT_TRUE(std::isnan(channel.row().at("heat_balance")));
    const auto row = channel.advance(6, 1e-3).row();
    const double capacity = heat == "3" ? 6 : 4 + 2.006 + 1.0 / 3;
    expect_row(row,
               {{"heat_balance_relative", 0}, {"heat_balance_storage", 4 * capacity}, {"heat_balance_conduction", 4}},
               1e-4);
    if (heat == "3") expect_row(row, {{"heat_balance_advection", -16}, {"exit", 3.206}, {"nusselt", 10}}, 1e-5);
  }
}

TEST(HeatMonitors, FollowTheHeatFromASolidIntoTheFluid) {
  Watched pin(R"toml(
    mesh.order = 4
    mesh.bundle = { pins = 1, lattice = "square", rod_diameter = 1, pitch = 1.5, length = 0.5, periodic = true, cladding_thickness = 0.1, fuel = true, elements_along = 1 }
    fluid = { viscosity = 1, conductivity = 1 }
    solid = { conductivity = 2, heat_source = 8, density = 3 }
    initial = { velocity = [0, 0, 1], temperature = "5 - x^2 - y^2" }
    boundary.default.type = "wall"
    solver.scalar_tolerance = 1e-8
    [monitor]
    wall_heat_flux = {}
    peak_temperature = {}
    surface = { type = "peak_temperature", region = "fluid" }
    heat_balance = {}
    rod = { type = "volume_integral", of = "1 + w", region = "solid" }
    cut = { type = "surface_integral", of = "1", section = { z = 0.2 }, region = "all" }
    probe.points = [[0.1, 0, 0.2], [0.6, 0, 0.2]]
  )toml");
  const auto row = pin.row();
  // The gradient at the rod is that of the fluid's side.
  expect_row(row,
             {{"wall_heat_flux", 1},
              {"peak_temperature", 5},
              {"surface", 4.75},
              {"heat_balance_sources", pi},
              {"heat_balance_conduction", 0},
              {"rod", pi / 8},
              {"probe_T_1", 4.99},
              {"probe_w_1", 0},
              {"probe_p_1", 0},
              {"probe_T_2", 4.64}},
             1e-3);
  EXPECT_GT(row.at("probe_w_2"), 0.5);
  EXPECT_GT(row.at("cut"), 2.2);
  EXPECT_NEAR(pin.advance(4, 1e-3).row().at("heat_balance_relative"), 0, 1e-7);
}

}  // namespace
}  // namespace plenum::monitor::test
