// The Solver, judged by a residual that the test computes itself.
#include <gmock/gmock.h>

#include <plenum/core/errors.hpp>
#include <plenum/sparse/detail/triangular_factors.hpp>
#include <plenum/sparse/solver.hpp>

#include "systems.hpp"

namespace plenum::sparse {
namespace {

using namespace systems;  // NOLINT(google-build-using-namespace)
using testing::HasSubstr;
using testing::ThrowsMessage;

Report solve_and_check(Solver& solver, const System& system) {
  solver.set_matrix(system.matrix());
  Vector x(system.rows(), std::nan(""));
  const Report report = solver.solve(system.own(system.b).data(), x.data());
  const double residual = system.residual(x);
  EXPECT_LE(residual, 1.001e-8);
  EXPECT_NEAR(report.residual, residual, 1e-10);
  return report;
}

Report solve_and_check(const System& system, const Settings& settings = {}) {
  Solver solver(settings);
  return solve_and_check(solver, system);
}

Settings pinned(Method method, Preconditioner preconditioner) {
  Settings settings;
  settings.method = method;
  settings.preconditioner = preconditioner;
  return settings;
}

Report expect_amg(const System& system, int most_iterations, Method method = Method::cg) {
  const Report report = solve_and_check(system);
  EXPECT_EQ(report.preconditioner, Preconditioner::amg);
  EXPECT_EQ(report.method, method);
  EXPECT_LE(report.iterations, most_iterations);
  return report;
}

// Iteration counts catch a weakened hierarchy, which would still give the right answer.
TEST(SparseSolver, DiffusionGoesToAmg) {
  for (const int n : {1, 2, 5, 12})
    EXPECT_LE(solve_and_check(pressure(n), pinned(Method::cg, Preconditioner::amg)).iterations, 24) << n;
  EXPECT_FALSE(expect_amg(pressure(30), 24).singular);
  EXPECT_GE(expect_amg(shuffled(pressure(24)), 36).levels, 3);
  expect_amg(jumps(26, 1e3), 30);
}

TEST(SparseSolver, ConvectionGoesToDilu) {
  const Report report = solve_and_check(momentum(24));
  EXPECT_EQ(report.method, Method::bicgstab);
  EXPECT_EQ(report.preconditioner, Preconditioner::dilu);
}

/// Diffusion on n^3 cells, `across` times as strong along y and z as along x, with a flow along x and all sides fixed.
System fixed_cube(int n, double across, double flow = 0) {
  System system{n * n * n, {}, random_vector(n * n * n)};
  for (int cell = 0; cell < system.size; ++cell) {
    for (const int stride : {1, n, n * n}) {
      const double ahead = stride == 1 ? 1 : across;
      const double behind = stride == 1 ? 1 + flow : across;
      const int place = cell / stride % n;
      if (place + 1 < n) system.join(cell, cell + stride, ahead, behind);
      if (place == 0 || place + 1 == n) system.terms.push_back({cell, cell, place == 0 ? behind : ahead});
    }
  }
  return system;
}

TEST(SparseSolver, DiluIsTriedWhereItShouldBeatAmg) {
  if (detail::sweeps_by_colours) GTEST_SKIP() << "the GPU's layout keeps to AMG";
  for (const auto& [system, most_iterations] : {std::pair{pressure(1), 3},
                                                {pressure(10), 80},
                                                {scaled(pressure(10), Vector(1000, -1e60)), 80},
                                                {fixed_cube(20, 1e-3), 24}}) {
    const Report report = solve_and_check(system);
    EXPECT_EQ(report.method, Method::cg);
    EXPECT_NE(report.preconditioner, Preconditioner::amg);
    EXPECT_LE(report.iterations, most_iterations);
  }
  EXPECT_EQ(solve_and_check(fixed_cube(36, 1, 3)).preconditioner, Preconditioner::dilu);
  expect_amg(fixed_cube(36, 1), 24);
}

TEST(SparseSolver, ContrastsAndLongChainsGetNoTrial) {
  expect_amg(jumps(10, 1e4), 30);
  constexpr int length = 5000;
  System chain{length, {{0, 0, 1}}, Vector(length)};
  for (int cell = 0; cell + 1 < length; ++cell) chain.join(cell, cell + 1, 1, 1);
  chain.b.back() = 1;
  expect_amg(chain, 40);
}

// Few rows, but only one fixed value, and conductances that differ a thousandfold at random.
TEST(SparseSolver, AFailedTrialIsNotRepeatedAndNeverUsesUpALowLimit) {
  constexpr int n = 43;
  System system{n * n, {{0, 0, 10}}, random_vector(n * n)};
  const Vector exponents = random_vector(2 * n * n, 3);
  for (int cell = 0; cell < system.size; ++cell) {
    for (const int stride : {1, n}) {
      const double conductance = std::pow(30, exponents[2 * cell + stride / n]);
      if (cell / stride % n + 1 < n) system.join(cell, cell + stride, conductance, conductance);
    }
  }
  Settings settings;
  settings.guess = Guess::zero;
  Solver solver(settings);
  EXPECT_EQ(solve_and_check(solver, system).preconditioner, Preconditioner::amg);
  EXPECT_LE(solve_and_check(solver, system).iterations, 60);
  settings.max_iterations = 60;
  solve_and_check(system, settings);
}

TEST(SparseSolver, EveryPairingCanBePinned) {
  using P = Preconditioner;
  for (const P preconditioner :
       {P::none, P::jacobi, P::chebyshev, P::gauss_seidel, P::dilu, P::ilu0, P::amg, P::direct}) {
    for (const Method method : {Method::cg, Method::bicgstab, Method::gmres}) {
      SCOPED_TRACE(name(method) + " with " + name(preconditioner));
      const Report report =
          solve_and_check(method == Method::cg ? pressure(8) : momentum(8), pinned(method, preconditioner));
      EXPECT_EQ(report.method, method);
      EXPECT_EQ(report.preconditioner, preconditioner);
    }
  }
}

TEST(SparseSolver, AClosedDomainGetsTheSolutionWithZeroMean) {
  const System system = closed(26);
  EXPECT_TRUE(expect_amg(system, 26).singular);
  Solver solver;
  solver.set_matrix(system.matrix());
  Vector x(system.rows());
  solver.solve(system.own(system.b).data(), x.data());
  const Vector all = system.whole(x);
  EXPECT_NEAR(std::accumulate(all.begin(), all.end(), 0.0), 0, 1e-10);
}

TEST(SparseSolver, SeparateClosedRegionsOfAnySizeSolve) {
  System system = closed(22);
  for (const int n : {2, 3, 2, 6}) {
    const System region = closed(n);
    for (const Term& term : region.terms)
      system.terms.push_back({term.row + system.size, term.column + system.size, term.value});
    system.b.insert(system.b.end(), region.b.begin(), region.b.end());
    system.size += region.size;
  }
  expect_amg(system, 30);
}

TEST(SparseSolver, SignsAndUnitsChangeNothing) {
  const System system = pressure(22);
  const int iterations = solve_and_check(system).iterations;
  for (const double factor : {-1.0, 1e60, -1e-60}) {
    EXPECT_NEAR(expect_amg(scaled(system, Vector(system.size, factor)), 24).iterations, iterations, 1) << factor;
  }
}

TEST(SparseSolver, RowsMayBeScaledAtRandom) {
  for (const System& system : {pressure(26), momentum(26)}) {
    Vector factors = random_vector(system.size, 7);
    for (double& factor : factors) factor = std::pow(1e6, factor);
    EXPECT_LE(solve_and_check(scaled(system, factors)).iterations, 80);
  }
}

TEST(SparseSolver, IdentityRowsMayStandAmongRowsOfEitherSign) {
  for (const double sign : {1.0, -1.0}) {
    System system = scaled(closed(22), Vector(22 * 22 * 22, sign));
    const auto is_fixed = [](GlobalIndex row) { return row % 22 == 0; };
    for (Term& term : system.terms) term.value *= is_fixed(term.row) ? 0 : 1;
    for (int row = 0; row < system.size; row += 22) system.terms.push_back({row, row, 1});
    expect_amg(system, 20, Method::bicgstab);
  }
}

TEST(SparseSolver, ARankMayHaveNoRows) {
  for (System system : {pressure(24), closed(9), momentum(9)}) {
    system.split = Split::gap;
    solve_and_check(system);
  }
}

TEST(SparseSolver, AnIndefiniteMatrixFallsBack) {
  System system = transport(
      8, [](const Point&) { return 1.0; }, at_rest, true, -150);
  EXPECT_EQ(solve_and_check(system).preconditioner, Preconditioner::direct);
}

TEST(SparseSolver, AZeroRightHandSideGivesZero) {
  const System system = pressure(5);
  Solver solver;
  solve_and_check(solver, system);
  Vector x(system.rows(), 1);
  EXPECT_EQ(solver.solve(Vector(system.rows()).data(), x.data()).iterations, 0);
  EXPECT_THAT(x, testing::Each(0));
}

TEST(SparseSolver, AGivenGuessIsUsed) {
  const System system = pressure(8);
  Settings settings;
  settings.guess = Guess::given;
  Solver solver(settings);
  solver.set_matrix(system.matrix());
  const Vector b = system.own(system.b);
  Vector x(system.rows());
  EXPECT_GT(solver.solve(b.data(), x.data()).iterations, 0);
  EXPECT_EQ(solver.solve(b.data(), x.data()).iterations, 0);
}

TEST(SparseSolver, FailuresAreNamedAndLeaveItUsable) {
  System system = closed(6);
  Solver solver;
  Vector x(system.rows());
  EXPECT_THAT([&] { solver.solve(x.data(), x.data()); }, ThrowsMessage<InputError>(HasSubstr("no matrix")));
  system.b[0] += 1;
  EXPECT_THAT([&] { solve_and_check(solver, system); }, ThrowsMessage<InputError>(HasSubstr("inconsistent")));
  system.b[0] = std::nan("");
  EXPECT_THAT([&] { solve_and_check(solver, system); }, ThrowsMessage<InputError>(HasSubstr("not finite")));
  solver.set_tolerances(1e-19);
  EXPECT_THAT([&] { solve_and_check(solver, pressure(6)); }, ThrowsMessage<ComputationError>(HasSubstr("round-off")));
  solver.set_tolerances(1e-8);
  solve_and_check(solver, closed(6));
}

// Two closed regions, one with a net source and one with a net sink: the whole right-hand side still sums to zero.
TEST(SparseSolver, AHiddenInconsistencyIsNeverCalledConverged) {
  System system{8, {}, {1, 0, 0, 0, 0, 0, 0, -1}};
  for (const int i : {0, 1, 2, 4, 5, 6}) system.join(i, i + 1, 1 + 0.1 * i, 1 + 0.1 * i);
  EXPECT_THAT([&] { solve_and_check(system); }, ThrowsMessage<InputError>(HasSubstr("inconsistent")));
  System unsymmetric{3, {}, {1, 1, 1}};
  unsymmetric.join(0, 1, 1, 2);
  unsymmetric.join(1, 2, 3, 1);
  EXPECT_THAT([&] { solve_and_check(unsymmetric); }, ThrowsMessage<InputError>(HasSubstr("inconsistent")));
}

TEST(SparseSequence, PredictionSavesMostIterationsInAnyUnits) {
  for (const double unit : {1.0, 1e-70}) {
    Solver solver;
    std::vector<int> iterations;
    for (int step = 0; step <= 10; ++step) {
      System system = pressure(unit == 1 ? 22 : 16, 0.01 * step);
      for (double& value : system.b) value *= unit;
      iterations.push_back(solve_and_check(solver, system).iterations);
    }
    EXPECT_LT(iterations.back(), iterations[0] / 3);
  }
}

TEST(SparseSequence, ARefreshOnTheSameValuesChangesNothingAndOnNewOnesKeepsUp) {
  Settings settings;
  settings.reuse = Reuse::refresh;
  settings.guess = Guess::zero;
  settings.degree = 2;
  Solver solver(settings);
  const Report built = solve_and_check(solver, pressure(24));
  const Report same = solve_and_check(solver, pressure(24));
  EXPECT_EQ(same.setup, Setup::refreshed);
  EXPECT_EQ(same.residual, built.residual);
  EXPECT_LE(solve_and_check(solver, pressure(24, 3)).iterations, built.iterations + 4);
}

TEST(SparseSequence, TheHierarchyIsKeptUntilRebuildingPays) {
  Settings settings;
  settings.guess = Guess::zero;
  Solver solver(settings);
  std::vector<sparse::Setup> setups(5);
  for (int step = 0; step < 5; ++step) setups[step] = solve_and_check(solver, pressure(22, 0.002 * step)).setup;
  EXPECT_THAT(setups, testing::ElementsAre(Setup::built, Setup::kept, Setup::kept, Setup::kept, Setup::kept));
  solve_and_check(solver, pressure(22, 3));
  // Aggregates that straddle the new jumps spoil the refreshed hierarchy.
  const Report refreshed = solve_and_check(solver, jumps(22, 1e3));
  EXPECT_EQ(refreshed.setup, Setup::refreshed);
  Report later = refreshed;
  for (int step = 0; step < 6 && later.setup != Setup::built; ++step) later = solve_and_check(solver, jumps(22, 1e3));
  EXPECT_EQ(later.setup, Setup::built);
  EXPECT_LT(later.iterations, refreshed.iterations);
}

TEST(SparseSequence, AKeptHierarchyServesAMatrixOfAnotherSize) {
  Settings settings;
  settings.guess = Guess::zero;
  settings.degree = 2;
  Solver solver(settings);
  const int fresh = solve_and_check(solver, pressure(22)).iterations;
  for (const double factor : {30.0, 0.01}) {
    const Report report = solve_and_check(solver, scaled(pressure(22, 0.05), Vector(22 * 22 * 22, factor)));
    EXPECT_EQ(report.setup, Setup::kept);
    EXPECT_LE(report.iterations, fresh + 2);
  }
}

TEST(SparseSequence, ANewPatternStartsAfresh) {
  Solver solver;
  solve_and_check(solver, pressure(9));
  EXPECT_EQ(solve_and_check(solver, shuffled(pressure(9))).setup, Setup::built);
  EXPECT_EQ(solve_and_check(solver, momentum(7)).setup, Setup::built);
}

double sum_of_magnitudes(const Vector& values) {
  return std::accumulate(values.begin(), values.end(), 0.0, [](double sum, double v) { return sum + std::abs(v); });
}

/// `goal` is relative to the 1-norm of b, as is the residual, which is checked.
Report approximate(Solver& solver, const System& system, Goal goal) {
  solver.set_matrix(system.matrix());
  Vector x(system.rows(), std::nan(""));
  goal.residual_sum *= sum_of_magnitudes(system.b);
  const Report report = solver.approximate(system.own(system.b).data(), x.data(), goal);
  Vector left = system.times(system.whole(x));
  for (int row = 0; row < system.size; ++row) left[row] -= system.b[row];
  EXPECT_NEAR(report.residual, sum_of_magnitudes(left) / sum_of_magnitudes(system.b), 1e-11);
  return report;
}

TEST(SparseApproximation, StopsSoonAfterTheSumOfTheResidualIsReached) {
  for (const System& system : {pressure(22), closed(14), momentum(14)}) {
    Solver solver;
    for (const double wanted : {0.1, 1e-9, 1e-3}) {
      const Report report = approximate(solver, system, {wanted});
      EXPECT_LE(report.residual, wanted);
      EXPECT_GT(report.residual, wanted / (report.method == Method::cg ? 10 : 1000));
    }
  }
}

TEST(SparseApproximation, KeepsItsProgressAndItsHierarchyAtTheIterationLimit) {
  Solver solver;
  const Report first = approximate(solver, pressure(16), {0, 0, 4});
  EXPECT_EQ(first.iterations, 4);
  EXPECT_LT(first.residual, 0.2);
  const Report second = approximate(solver, pressure(16), {0, 0, 8});
  EXPECT_EQ(second.setup, Setup::kept);
  EXPECT_LT(second.residual, first.residual / 10);
}

TEST(SparseApproximation, TakesTheLeastNumberOfIterations) {
  for (const System& system : {pressure(12), momentum(12)}) {
    Solver solver;
    EXPECT_EQ(approximate(solver, system, {2}).iterations, 0);
    EXPECT_EQ(approximate(solver, system, {2, 3, 1}).iterations, 3);
    EXPECT_EQ(approximate(solver, system, {0.5, 6}).iterations, 6);
  }
}

TEST(SparseApproximation, EndsQuietlyWhereNoProgressIsPossible) {
  Solver solver;
  const Report at_round_off = approximate(solver, pressure(12), {0});
  EXPECT_LT(at_round_off.residual, 1e-12);
  EXPECT_LT(at_round_off.iterations, 100);

  System inconsistent = closed(12);
  const double share = 1e-4;
  const double shift = share * sum_of_magnitudes(inconsistent.b) / inconsistent.size;
  for (double& value : inconsistent.b) value += shift;
  EXPECT_NEAR(approximate(solver, inconsistent, {1e-8}).residual, 1.3 * share, 0.31 * share);

  const System contradictory{2, {{0, 0, 1}, {0, 1, 2}, {1, 0, 1}, {1, 1, 2}}, {1, -1}};
  EXPECT_LE(approximate(solver, contradictory, {1e-8}).residual, 1);
}

}  // namespace
}  // namespace plenum::sparse
