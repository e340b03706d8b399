#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <plenum/core/errors.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/sem/point_sampler.hpp>
#include <random>

namespace plenum::sem {
namespace {

using expression::Expression;

Space space_of(const mesh::MeshSettings& settings) {
  return {Communicator::world(), mesh::build_mesh(Communicator::world(), settings), std::nullopt};
}

Space short_pipe() { return space_of({mesh::PipeSettings{1, 2, 4, 2}, 7, 0, {}, {}}); }

void expect_interpolation(const Space& space, const std::vector<Vector3>& points, double tolerance) {
  const std::array formulas{Expression("sin(x + 2*y)*cos(z)"), Expression("x*y - z")};
  const Array<double> field = space.make_field("field", 2);
  for (const int c : {0, 1}) {
    expression::Evaluator(formulas[c]).evaluate(space.nodes(), 0, field.data() + c * space.points());
    Kokkos::fence();
  }
  const Array<double> stored = allocate<double>("values", 2 * points.size());
  PointSampler(space, points).sample(2, field.data(), stored.data());
  const std::vector<double> values = to_host(stored);
  for (std::size_t k = 0; k < values.size(); ++k) {
    const auto [x, y, z] = points[k % points.size()];
    EXPECT_NEAR(values[k], formulas[k / points.size()]({x, y, z}), tolerance);
  }
}

TEST(PointSampler, InterpolatesAnywhereInAPipeAndOnItsWall) {
  const int rank = Communicator::world().rank();
  std::mt19937 random(rank);
  std::uniform_real_distribution<double> unit;
  std::vector<Vector3> points;
  for (int k = 0; k < (rank == 1 ? 0 : 100); ++k) {
    const double radius = k % 4 == 0 ? 0.5 : k == 1 ? 0 : 0.5 * unit(random);
    const double angle = 7 * unit(random);
    points.push_back({radius * std::cos(angle), radius * std::sin(angle), k % 5 == 0 ? k % 3 : 2 * unit(random)});
  }
  expect_interpolation(short_pipe(), points, 1e-6);
}

TEST(PointSampler, InterpolatesInThinBentQuads) {
  const mesh::BoxSettings strip{{1, 0}, {1.02, 3}, {2, 3}, {}, {}};
  const Space space = space_of({strip, 10, 0, {Expression("x*cos(y)"), Expression("x*sin(y)")}, {}});
  std::vector<Vector3> points;
  for (int k = 0; k <= 50; ++k) {
    const double radius = 1 + 0.002 * (k % 11);
    points.push_back({radius * std::cos(0.06 * k), radius * std::sin(0.06 * k), 0});
  }
  expect_interpolation(space, points, 1e-6);
}

TEST(PointSampler, NamesAPointOutsideOnEveryRank) {
  const Space space = short_pipe();
  const std::vector<Vector3> points(space.comm.rank() == space.comm.size() - 1 ? 1 : 0, {0.36, 0.36, 1});
  EXPECT_THAT([&] { PointSampler(space, points); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("(0.36, 0.36, 1) lies outside")));
}

}  // namespace
}  // namespace plenum::sem
