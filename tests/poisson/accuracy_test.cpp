#include <gmock/gmock.h>

#include "oracle.hpp"

namespace plenum::poisson::test {
namespace {

constexpr double pi = 3.14159265358979323846;

// phi = exp(x) + cos(pi y / 0.75) + z^3, with its values and slopes given on the sides.
double largest_error(const Communicator& comm, int n) {
  const Oracle oracle(tanh_problem({n, n, n}, {2, 1, 3}, "NN,PP,NN"));
  const auto centre = [&](int a, int i) { return (oracle.problem[a].faces[i] + oracle.problem[a].faces[i + 1]) / 2; };
  const double wave = pi / 0.75;
  Whole f = oracle.zeros(), exact = f;
  each_cell(oracle.cells(), [&](const Cell& c) {
    const double x = centre(0, c[0]), y = centre(1, c[1]), z = centre(2, c[2]);
    exact[oracle.index(c)] = std::exp(x) + std::cos(wave * y) + z * z * z;
    f[oracle.index(c)] = std::exp(x) - wave * wave * std::cos(wave * y) + 6 * z;
  });
  Settings settings;
  settings.remove_mean = true;
  Solver solver(comm, oracle.problem, settings);
  const Padded source(oracle, solver.pencil().box, f);
  const Padded phi(oracle, solver.pencil().box, f);
  solver.add_boundary_value(source.field(), 0, 0, -1);
  solver.add_boundary_value(source.field(), 0, 1, std::exp(1.0));
  solver.add_boundary_value(source.field(), 2, 1, 12);
  solver.solve(source.field(), phi.field());
  const Whole found = phi.whole(comm);
  const double level = oracle.mean(exact);
  double error = 0;
  for (std::size_t i = 0; i < f.size(); ++i) error = std::max(error, std::abs(found[i] - exact[i] + level));
  return error;
}

TEST(PoissonAccuracy, IsOfSecondOrderOnAStretchedGrid) {
  const Communicator comm = Communicator::world();
  EXPECT_NEAR(std::log2(largest_error(comm, 16) / largest_error(comm, 32)), 2, 0.1);
}

void expect_round_off(const Cell& cells, double alpha, const std::string& boundaries, const std::string& plan) {
  const Communicator comm = Communicator::world();
  const Oracle oracle(tanh_problem(cells, {alpha, alpha, alpha}, boundaries));
  Settings settings;
  settings.plan = parse_plan(plan);
  settings.timed = false;
  Solver solver(comm, oracle.problem, settings);
  Whole f = oracle.noise(6);
  const double mean = oracle.mean(f);
  for (double& value : f) value -= mean;
  const double error = oracle.backward_error(solve_once(comm, oracle, solver, f), f);
  EXPECT_LT(error, 2e-15) << boundaries << " " << plan;
  testing::Test::RecordProperty(boundaries + "_" + plan.substr(0, 1), testing::PrintToString(error));
}

TEST(PoissonAccuracy, SurvivesCellsAMillionTimesThinnerThanOthers) {
  for (const char* boundaries : {"NN,NN,NN", "PP,PP,PP", "DN,DD,ND"})
    expect_round_off({41, 64, 8}, 16, boundaries, "z=thomas");
}

TEST(PoissonAtSize, IsAtRoundOffWhetherTheLongAxisIsTransformedOrEliminated) {
  for (const char* plan : {"y=thomas", "z=thomas"}) expect_round_off({64, 1024, 64}, 6, "NN,NN,NN", plan);
}

}  // namespace
}  // namespace plenum::poisson::test
