#include <gmock/gmock.h>

#include "oracle.hpp"

namespace plenum::poisson::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The oracle takes the faces as they are rounded, which alone is worth some 1e-15 on these grids.
constexpr double round_off = 4e-15;

int pick(std::mt19937& random, int count) { return static_cast<int>(random() % count); }

// Uniform, mirrored, or with no pattern at all.
std::vector<double> any_faces(std::mt19937& random, int cells) {
  const int kind = pick(random, 4);
  if (kind < 3) return tanh_faces(cells, 1 + pick(random, 3), kind == 2 ? 2 : 0);
  std::vector<double> faces{-0.5};
  for (int i = 0; i < cells; ++i) faces.push_back(faces.back() + 0.01 * (1 + pick(random, 30)));
  return faces;
}

Plan any_plan(std::mt19937& random, const Problem& problem, int ranks) {
  // A build without Kokkos Kernels still draws the same problems.
  const Method by_library = possible(problem, ranks, parse_plan("x=gemm")) ? Method::gemm : Method::product;
  for (;;) {
    Plan plan;
    plan.ranks[0] = 1 + pick(random, ranks);
    for (Method& method : plan.methods)
      method = std::array{Method::fft, Method::product, Method::fft, by_library}[pick(random, 4)];
    plan.methods[pick(random, 3)] = pick(random, 3) == 0 ? Method::cyclic_reduction : Method::thomas;
    plan.lines = pick(random, 2) == 0 ? Lines::distributed : Lines::transposed;
    plan.exchange = pick(random, 2) == 0 ? Exchange::pairwise : Exchange::collective;
    if (ranks % plan.ranks[0] == 0 && possible(problem, ranks, plan)) return plan;
  }
}

Oracle any_problem(std::mt19937& random, const std::string& boundaries, int ranks) {
  Problem problem;
  set_boundaries(problem, boundaries);
  do {
    for (Axis& axis : problem) {
      axis.faces = any_faces(random, std::array{1, 2, 3, 4, 5, 7, 8, 13, 18}[pick(random, 9)]);
      axis.location = pick(random, 3) == 0 ? Location::faces : Location::centres;
    }
  } while (!possible(problem, ranks, {}));
  Oracle oracle(problem);
  oracle.shift = pick(random, 3) == 0 ? 7.5 : 0;
  for (auto& sides : oracle.boundary) sides = {0.1 * pick(random, 3), -0.2 * pick(random, 3)};
  return oracle;
}

Settings pinned(const Plan& plan) {
  Settings settings;
  settings.plan = plan;
  return settings;
}

std::string describe(const Oracle& oracle, const Plan& plan) {
  std::string text = to_string(plan);
  for (const Axis& axis : oracle.problem) {
    text += " " + std::to_string(axis.cells()) + (axis.location == Location::faces ? "f" : "c");
  }
  return text;
}

TEST(PoissonSolver, ReachesRoundOffForEveryBoundaryCombination) {
  const Communicator comm = Communicator::world();
  std::mt19937 random(comm.size());
  double worst = 0;
  for (int combination = 0; combination < 125; ++combination) {
    const std::string boundaries = boundary_pairs[combination % 5] + "," + boundary_pairs[combination / 5 % 5] + "," +
                                   boundary_pairs[combination / 25];
    const Oracle oracle = any_problem(random, boundaries, comm.size());
    Solver solver(comm, oracle.problem, pinned(any_plan(random, oracle.problem, comm.size())));
    SCOPED_TRACE(boundaries + " " + describe(oracle, solver.plan()));
    const Whole f = oracle.apply(oracle.noise(combination));
    const double error = oracle.backward_error(solve_once(comm, oracle, solver, f), f);
    EXPECT_LT(error, round_off);
    worst = std::max(worst, error);
    if (combination % 4 != 0) continue;
    const Solved checked = solve_checked(comm, oracle, solver, f);
    EXPECT_LT(oracle.backward_error(checked.phi, f), round_off);
    EXPECT_LT(checked.report.residual, 1e-14);
  }
  RecordProperty("worst_backward_error", testing::PrintToString(worst));
}

TEST(PoissonSolver, EveryTransformDiagonalisesEveryUniformAxis) {
  const Communicator comm = Communicator::world();
  if (comm.size() > 1) GTEST_SKIP() << "transforms are local";
  for (const std::string& pair : boundary_pairs) {
    for (const Location location : {Location::centres, Location::faces}) {
      for (const char* plan : {"x=fft y=fft", "x=product y=product", "x=gemm y=gemm"}) {
        for (const Cell& cells : {Cell{2, 3, 2}, Cell{37, 16, 2}}) {
          Oracle oracle(tanh_problem(cells, {0, 0, 0}, std::string(pair).append(",").append(pair).append(",ND")));
          oracle.problem[0].location = oracle.problem[1].location = location;
          if (!possible(oracle.problem, 1, parse_plan(plan))) continue;
          Solver solver(comm, oracle.problem, pinned(parse_plan(plan)));
          const Whole f = oracle.noise(1);
          EXPECT_LT(oracle.backward_error(solve_once(comm, oracle, solver, f), f), round_off)
              << pair << " " << describe(oracle, solver.plan());
        }
      }
    }
  }
}

// Every radix, and primes that take a plain convolution (37, 181), a padded one (47) and one with twiddles (17 x 19).
TEST(PoissonSolver, TheFftTakesAnyLength) {
  const Communicator comm = Communicator::world();
  if (comm.size() > 1) GTEST_SKIP() << "transforms are local";
  if (!possible(tanh_problem({4, 4, 4}, {0, 0, 0}, "PP,PP,PP"), 1, parse_plan("x=fft"))) GTEST_SKIP() << "no FFT";
  for (const int cells : {8 * 8 * 2, 3 * 5 * 7, 11 * 13, 47, 9 * 37, 2 * 181, 17 * 19}) {
    for (const char* boundaries : {"PP,DN,PP", "DN,NN,NN"}) {
      const Oracle oracle(tanh_problem({cells, 19, 1}, {0, 0, 0}, boundaries));
      Settings settings = pinned(parse_plan("x=fft y=thomas"));
      Solver solver(comm, oracle.problem, settings);
      const Whole f = oracle.noise(cells);
      EXPECT_LT(oracle.backward_error(solve_once(comm, oracle, solver, f), f), round_off) << cells << " " << boundaries;
      settings.mixed_precision = true;
      Solver in_float(comm, oracle.problem, settings);
      EXPECT_LT(oracle.backward_error(solve_once(comm, oracle, in_float, f), f), 1e-6) << cells << " " << boundaries;
    }
  }
}

TEST(PoissonSolver, SingularProblemsLoseTheirMeanAndGetNone) {
  const Communicator comm = Communicator::world();
  std::mt19937 random(7);
  for (const char* boundaries : {"NN,NN,NN", "PP,PP,PP", "NN,PP,NN", "PP,NN,PP"}) {
    for (int trial = 0; trial < 3; ++trial) {
      const Oracle oracle(any_problem(random, boundaries, comm.size()).problem);
      Solver solver(comm, oracle.problem, pinned(any_plan(random, oracle.problem, comm.size())));
      SCOPED_TRACE(describe(oracle, solver.plan()));
      Whole f = oracle.noise(trial);
      const double mean = oracle.mean(f);
      const Padded values(oracle, solver.pencil().box, f);
      EXPECT_NEAR(solver.solve_in_place(values.field(), 0, -3), -3 * mean, 2e-15);
      for (double& value : f) value = -3 * (value - mean);
      const Whole phi = values.whole(comm);
      EXPECT_LT(oracle.backward_error(phi, f), round_off);
      EXPECT_NEAR(oracle.mean(phi), 0, 1e-15);
    }
  }
}

TEST(PoissonSolver, TakesANewShiftInEverySolve) {
  const Communicator comm = Communicator::world();
  Oracle oracle(tanh_problem({9, 12, 14}, {1, 0, 3}, "NN,PP,NN"));
  Solver solver(comm, oracle.problem);
  int seed = 2;
  for (const double shift : {1e9, 1e-9, 3.0, 3.0, 1e9}) {
    const Whole f = oracle.noise(seed++);
    oracle.shift = shift;
    const Whole phi = solve_once(comm, oracle, solver, f);
    EXPECT_LT(oracle.backward_error(phi, f), round_off);
    EXPECT_NEAR(-shift * oracle.mean(phi), oracle.mean(f), 1e-15);
  }
}

TEST(PoissonSolver, RefinesFloatTransformsToTheToleranceAtAnyScale) {
  const Communicator comm = Communicator::world();
  const Oracle oracle(tanh_problem({36, 35, 12}, {0, 3, 2}, "PP,NN,NN"));
  for (const double scale : {1e-200, 1.0, 1e200}) {
    Whole f = oracle.apply(oracle.noise(3));
    for (double& value : f) value *= scale;
    std::vector<int> refinements;
    for (const double tolerance : {1e-4, 1e-9, 0.0}) {
      Settings settings;
      settings.mixed_precision = true;
      settings.tolerance = tolerance;
      Solver solver(comm, oracle.problem, settings);
      const Solved solved = solve_checked(comm, oracle, solver, f);
      const Whole reached = oracle.apply(solved.phi);
      Wide misfit = 0, size = 0;
      for (std::size_t i = 0; i < f.size(); ++i) {
        misfit += std::pow((reached[i] - f[i]) / scale, 2);
        size += std::pow(f[i] / scale, 2);
      }
      const auto residual = static_cast<double>(std::sqrt(misfit / size));
      EXPECT_LT(residual, std::max(tolerance, 1e-13));
      EXPECT_NEAR(solved.report.residual, residual, 1e-13);
      refinements.push_back(solved.report.refinements);
    }
    EXPECT_THAT(refinements, testing::ElementsAre(0, 1, testing::Ge(2)));
  }
}

TEST(PoissonSolver, ATimedPlanRepeatsBitForBitWhenPinned) {
  const Communicator comm = Communicator::world();
  const Oracle oracle(tanh_problem({24, 18, 12}, {0, 0, 2}, "PP,DN,NN"));
  Settings settings;
  EXPECT_EQ(to_string(Solver(comm, oracle.problem, settings).plan()),
            to_string(complete_plan(oracle.problem, comm.size())));
  settings.timing_threshold = 0;
  Solver timed(comm, oracle.problem, settings);
  std::string chosen = to_string(timed.plan());
  EXPECT_THAT(chosen, testing::Not(HasSubstr("automatic")));
  comm.broadcast(chosen, 0);
  EXPECT_EQ(chosen, to_string(timed.plan()));
  settings.plan = parse_plan(chosen);
  Solver repeated(comm, oracle.problem, settings);
  const Whole f = oracle.noise(4);
  EXPECT_EQ(solve_once(comm, oracle, timed, f), solve_once(comm, oracle, repeated, f));
}

TEST(PoissonSolver, RefusesBadInputOnEveryRankAndStaysUsable) {
  const Communicator comm = Communicator::world();
  Oracle oracle(tanh_problem({4, 6, 6}, {0, 1, 2}, "NN,PP,NN"));
  Solver solver(comm, oracle.problem);
  const auto refused = [](const char* reason) { return ThrowsMessage<InputError>(HasSubstr(reason)); };
  Whole f(oracle.zeros().size(), 2);
  const auto solve = [&] { solve_checked(comm, oracle, solver, f); };
  EXPECT_THAT(solve, refused("must sum to zero"));
  f[oracle.index({1, 5, 4})] = std::nan("");
  EXPECT_THAT(solve, refused("NaN in cell i = 1, j = 5, k = 4"));
  oracle.shift = -1;
  EXPECT_THAT(solve, refused("shift must be zero or positive"));
  oracle.shift = 0;
  double value = 0;
  EXPECT_THAT([&] { solver.solve({&value, 1, 1}, {}); }, refused("strides"));
  EXPECT_THAT([&] { solver.add_boundary_value({}, 1, 0, 1); }, refused("y is periodic"));
  f = oracle.zeros();
  EXPECT_EQ(solve_checked(comm, oracle, solver, f).phi, f);

  Settings settings;
  settings.tolerance = 1e-30;
  Solver strict(comm, oracle.problem, settings);
  EXPECT_THAT([&] { solve_checked(comm, oracle, strict, oracle.apply(oracle.noise(5))); },
              ThrowsMessage<ComputationError>(HasSubstr("round-off")));
  if (comm.size() == 1) return;
  oracle.problem[0].faces.back() += comm.rank();
  EXPECT_THAT([&] { Solver(comm, oracle.problem); }, refused("every rank must give the same"));
}

}  // namespace
}  // namespace plenum::poisson::test
