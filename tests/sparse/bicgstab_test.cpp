// How BiCGStab ends, on matrices small enough to follow by hand.
#include <gmock/gmock.h>

#include <plenum/krylov/bicgstab.hpp>
#include <plenum/sparse/detail/ldu_operator.hpp>

#include "systems.hpp"

namespace plenum::sparse {
namespace {

using namespace systems;
using krylov::Outcome;

struct Ending {
  krylov::Result result;
  /// The true one, relative to b.
  double residual;
};

// It starts from a guess, to which it must add.
Ending run_bicgstab(const System& system, const krylov::Stopping& stop, double guess = 0) {
  const krylov::PlainSpace<double> space{system.comm, {system.rows()}, {}};
  Vector r = system.times(Vector(system.size, guess));
  std::transform(system.b.begin(), system.b.end(), r.begin(), r.begin(), std::minus());
  const auto x = to_device("x", Vector(system.rows(), guess));
  const auto work = allocate<double>("work", krylov::bicgstab_work_vectors * space.size());
  const krylov::Result result =
      krylov::bicgstab(space, detail::LduOperator(system.matrix()), krylov::Unpreconditioned{},
                       to_device("r", system.own(r)).data(), x.data(), work.data(), stop);
  return {result, system.residual(to_host(x))};
}

TEST(Bicgstab, ReportsTheTrueResidualAtItsLimit) {
  const System system = momentum(7);
  const double norm = std::sqrt(std::inner_product(system.b.begin(), system.b.end(), system.b.begin(), 0.0));
  for (const int limit : {0, 1, 5}) {
    const auto [result, residual] = run_bicgstab(system, {0, limit}, 0.3);
    EXPECT_EQ(result.outcome, Outcome::iteration_limit);
    EXPECT_EQ(result.iterations, limit);
    EXPECT_NEAR(result.residual / norm, residual, 1e-10);
  }
}

TEST(Bicgstab, StopsHalfWayOnAMultipleOfTheIdentity) {
  const auto [result, residual] = run_bicgstab({2, {{0, 0, 4}, {1, 1, 4}}, {1, 2}}, {0, 10});
  EXPECT_EQ(result.outcome, Outcome::converged);
  EXPECT_EQ(result.iterations, 1);
  EXPECT_EQ(residual, 0);
}

// The second residual has nothing in row 0, so it is orthogonal to the first.
TEST(Bicgstab, RestartsWhenItsShadowResidualFails) {
  const System system{3, {{0, 0, 2}, {1, 0, 1}, {1, 1, 2}, {2, 1, 1}, {2, 2, 3}}, {1, 0, 0}};
  const auto [result, residual] = run_bicgstab(system, {1e-13, 10});
  EXPECT_EQ(result.outcome, Outcome::converged);
  EXPECT_LT(residual, 1e-13);
}

TEST(Bicgstab, LeavesTheGuessAloneIfItCannotStart) {
  const auto [result, residual] = run_bicgstab({2, {{0, 1, 1}, {1, 0, -1}}, {1, 2}}, {1e-10, 10});
  EXPECT_EQ(result.outcome, Outcome::breakdown);
  EXPECT_EQ(residual, 1);
}

}  // namespace
}  // namespace plenum::sparse
