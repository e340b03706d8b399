// Errors against exact solutions, with the default tolerances. Reference errors are Nek5000's, from its own tests.
#include <gtest/gtest.h>

#include <cstdlib>

#include "flows.hpp"

namespace plenum::sem::test {
namespace {

constexpr double allowance = 1.5;

// Prints the figure too, for the record.
void expect_within_allowance(const char* what, double error, double reference) {
  fmt::print("{}: {:.4e} (reference {:.4e})\n", what, error, reference);
  EXPECT_LT(error, allowance * reference) << what;
}

TEST(ReferenceErrors, EthierSteinmanOnNeksBall) {
  const char* data = std::getenv("PLENUM_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "PLENUM_TEST_DATA is not set";
  Problem problem = ethier_steinman(7);
  problem.mesh.source = mesh::FileSettings{std::filesystem::path(data) / "nek/ethier/ethier.re2"};
  Simulation run(problem);
  run.advance(1000, 1e-4);
  const double root_volume = std::sqrt(mesh::summarise(Communicator::world(), run.mesh).volume);
  expect_within_allowance("u", run.error(FlowField::velocity_x).rms * root_volume, 2.407549e-6);
  expect_within_allowance("p", run.error(FlowField::pressure).rms * root_volume, 7.554325e-5);
}

TEST(ReferenceErrors, WalshEddy) {
  Simulation run(walsh_eddy(7));
  run.advance(1000, 1e-4);
  expect_within_allowance("u", run.error(FlowField::velocity_x).max, 6.007702e-7);
  expect_within_allowance("v", run.error(FlowField::velocity_y).max, 6.489061e-7);
  expect_within_allowance("p", run.error(FlowField::pressure).max, 1.44802e-5);
}

TEST(ReferenceErrors, Kovasznay) {
  const Problem problem = kovasznay(7);
  Simulation run(problem);
  const ErrorNorms error = run.advance(15000, 1e-3).solver.velocity_error(problem.velocity);
  expect_within_allowance("max", error.max, 3.22859e-6);
  expect_within_allowance("rms", error.rms, 1.20665e-6);
}

void expect_exponential(Problem (*make)(int), int steps, double step, double least_gain) {
  double before = HUGE_VAL;
  for (const int order : {3, 5, 7, 9, 11}) {
    const double error = Simulation(make(order)).advance(steps, step).velocity_error();
    fmt::print("order {}: {:.3e}\n", order, error);
    EXPECT_LT(error, before / least_gain) << "order " << order;
    before = error;
  }
}

TEST(SpatialOrder, EthierSteinmanIsExponential) { expect_exponential(ethier_steinman, 50, 1e-4, 30); }
TEST(SpatialOrder, KovasznayIsExponential) { expect_exponential(kovasznay, 200, 1e-3, 30); }
TEST(SpatialOrder, WalshEddyIsExponential) {
  expect_exponential([](int order) { return walsh_eddy(order, 12); }, 50, 1e-4, 20);
}

TEST(SpatialOrder, EveryOrderRuns) {
  for (int order = 1; order <= 23; ++order) {
    const double error = Simulation(kovasznay(order)).advance(5, 1e-4).velocity_error();
    EXPECT_LT(error, std::max(1e-11, 20 * std::pow(0.25, order))) << "order " << order;
  }
  EXPECT_LT(Simulation(ethier_steinman(1)).advance(3, 1e-3).velocity_error(), 1);
  EXPECT_LT(Simulation(ethier_steinman(14)).advance(3, 1e-5).velocity_error(), 1e-11);
}

void expect_time_order(Problem problem, Advection advection, double end, int steps) {
  problem.flow.advection = advection;
  for (const int order : {1, 2, 3}) {
    problem.flow.time_order = order;
    const double coarse = Simulation(problem).advance(steps, end / steps).velocity_error();
    const double fine = Simulation(problem).advance(2 * steps, end / (2 * steps)).velocity_error();
    fmt::print("order {}: {:.3e}, {:.3e}, rate {:.2f}\n", order, coarse, fine, std::log2(coarse / fine));
    EXPECT_GT(std::log2(coarse / fine), order - 0.15) << "order " << order;
  }
}

TEST(TimeOrder, WalshEddyExtrapolated) { expect_time_order(walsh_eddy(11, 12), Advection::extrapolated, 0.04, 40); }
TEST(TimeOrder, WalshEddySubcycled) { expect_time_order(walsh_eddy(11, 12), Advection::subcycled, 0.08, 20); }
// Its errors come down to 4e-10, where what the default tolerances leave would blur the rate.
TEST(TimeOrder, EthierSteinmanExtrapolated) {
  Problem problem = ethier_steinman(11);
  problem.flow.solver.pressure_tolerance = problem.flow.solver.velocity_tolerance = 1e-6;
  expect_time_order(problem, Advection::extrapolated, 0.08, 40);
}
TEST(TimeOrder, EthierSteinmanSubcycled) { expect_time_order(ethier_steinman(11), Advection::subcycled, 0.08, 32); }

TEST(TimeOrder, DefaultTolerancesAndFloatAddLittleError) {
  Problem problem = ethier_steinman(9);
  const double by_default = Simulation(problem).advance(100, 1e-3).velocity_error();
  problem.flow.solver.pressure_tolerance = problem.flow.solver.velocity_tolerance = 1e-6;
  EXPECT_LT(by_default, 1.5 * Simulation(problem).advance(100, 1e-3).velocity_error());
}

// A coarse mesh lets advection stay in float for longer.
TEST(SteadyState, IsReachedToRoundOffOnACoarseMesh) {
  Simulation run(kovasznay(4));
  const double before = run.advance(2500, 0.01).velocity_error();
  EXPECT_GT(before, 1e-3);
  EXPECT_NEAR(run.advance(50, 0.01).velocity_error(), before, 1e-11);
}

TEST(TimeOrder, HoldsWithUnevenSteps) {
  const auto error_with = [](int pairs) {
    Simulation run(walsh_eddy(11, 12));
    for (int k = 0; k < pairs; ++k) run.advance(1, 0.016 / pairs).advance(1, 0.024 / pairs);
    return run.velocity_error();
  };
  EXPECT_GT(std::log2(error_with(20) / error_with(40)), 2.85);
}

TEST(LaminarPipe, FrictionFactorTimesReynoldsNumberIs64) {
  Problem problem;
  problem.mesh.source = mesh::PipeSettings{1, 1, 4, 1, 1.5, true};
  problem.flow.viscosity = 0.1;
  const double gradient = 2;
  problem.flow.force = {0, 0, gradient};
  Simulation run(problem);
  const double bulk = run.advance(160, 0.05).solver.measures().mean_velocity[2];
  EXPECT_NEAR(2 * gradient / (bulk * problem.flow.viscosity.constant()), 64, 1e-4);
}

}  // namespace
}  // namespace plenum::sem::test
