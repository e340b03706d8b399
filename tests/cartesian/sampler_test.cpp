// What monitors see of fields that are linear, and so interpolate exactly.
#include <plenum/core/kokkos.hpp>

#include "flows.hpp"

namespace plenum::cartesian::test {
namespace {

using physics::Levels;
using physics::Quantity;
using physics::Region;

class CartesianSampler : public testing::Test {
 protected:
  static Problem linear_flow() {
    Problem problem({1, 2, 3}, {5, 6, 7}, {}, 1.5);
    problem.flow.density = 2;
    problem.flow.viscosity = 0.5;
    problem.flow.initial_velocity = vector("x + 2*y", "3*x - y + z", "4*x");
    problem.flow.initial_pressure = Expression("z");
    for (auto& boundary : problem.flow.boundaries) boundary.velocity = problem.flow.initial_velocity;
    physics::ScalarSettings& scalar = problem.add_temperature(3, "x - y + 2*z");
    scalar.fluid.source = Expression("y");
    for (auto& boundary : scalar.boundaries) boundary.value = scalar.initial;
    return problem;
  }

  static double integral(const physics::Pieces& pieces, const std::vector<Quantity>& factors = {}) {
    double sum = 0;
    for (const auto& piece : pieces) {
      const Array<double> scratch = allocate<double>("scratch", piece->size());
      std::vector<double> product = to_host(piece->read({Quantity::weight}, scratch.data()), scratch.size());
      for (const Quantity factor : factors) {
        const std::vector<double> values = to_host(piece->read(factor, scratch.data()), scratch.size());
        for (std::size_t k = 0; k < values.size(); ++k) product[k] *= values[k];
      }
      for (const double value : product) sum += value;
    }
    return Communicator::world().sum(sum);
  }

  static double mean(const physics::Pieces& pieces, Quantity quantity) {
    return integral(pieces, {quantity}) / integral(pieces);
  }

  Simulation run{linear_flow()};
  std::unique_ptr<physics::Sampler> sampler = run.solver.sampler();
};

TEST_F(CartesianSampler, Volume) {
  const physics::Pieces volume = sampler->volume(Region::all);
  EXPECT_NEAR(integral(volume), 6, 1e-12);
  EXPECT_NEAR(mean(volume, {Quantity::position, 2}), 1.5, 1e-12);
  EXPECT_NEAR(mean(volume, {Quantity::velocity, 1}), 2, 1e-12);
  EXPECT_NEAR(mean(volume, {Quantity::pressure}), 0, 1e-12);
  EXPECT_NEAR(mean(volume, {Quantity::source}), 1, 1e-12);
  double squares = 0;
  for (int a = 0; a < 3; ++a) squares += mean(volume, {Quantity::velocity_squared, a});
  EXPECT_NEAR(squares / 2, run.solver.measures().kinetic_energy, 1e-12);
}

TEST_F(CartesianSampler, SectionsAndRims) {
  const Levels falling{{0, 2, 0}, {0, -1, 0}};
  const physics::Pieces section = sampler->section(falling, 0.7, Region::fluid);
  EXPECT_NEAR(integral(section), 3, 1e-12);
  EXPECT_NEAR(mean(section, {Quantity::normal, 1}), -1, 1e-12);
  EXPECT_NEAR(mean(section, {Quantity::velocity, 0}), 0.5 + 2.6, 1e-12);
  EXPECT_NEAR(mean(section, {Quantity::velocity, 1}), 1.5 - 1.3 + 1.5, 1e-12);
  const physics::Pieces rim = sampler->rim(falling, 0.7, 5);
  EXPECT_NEAR(integral(rim), 1, 1e-12);
  EXPECT_NEAR(mean(rim, {Quantity::scalar}), 0.5 - 1.3 + 6, 1e-12);
  EXPECT_EQ(integral(sampler->section(falling, 2.1, Region::fluid)), 0);
  EXPECT_EQ(sampler->stations(falling, Region::fluid).size(), 6);
  EXPECT_THROW((void)sampler->stations({{}, {0, 0, 1}, true}, Region::fluid), InputError);
}

TEST_F(CartesianSampler, Boundaries) {
  const double strain[3][3] = {{2, 5, 4}, {5, -2, 1}, {4, 1, 0}};
  const double slope[3] = {1, -1, 2};
  for (int number = 0; number < 6; ++number) {
    const Side side{number / 2, number % 2};
    // A rim through the middle keeps clear of the edges, where two conditions meet.
    Levels middle{{0.5, 1, 1.5}, {}};
    middle.axis[(side.axis + 1) % 3] = 1;
    const physics::Pieces surface = sampler->boundary(number, Region::fluid);
    EXPECT_NEAR(integral(surface), 6.0 / (side.axis + 1), 1e-12);
    EXPECT_NEAR(mean(surface, {Quantity::flux}), 3 * side.outward() * slope[side.axis], 1e-11);
    for (int a = 0; a < 3; ++a) {
      if (a == (side.axis + 2) % 3) continue;
      EXPECT_NEAR(mean(sampler->rim(middle, 0, number), {Quantity::traction, a}),
                  -0.5 * side.outward() * strain[side.axis][a], 1e-11)
          << side.name() << " " << a;
    }
  }
}

TEST_F(CartesianSampler, Probes) {
  const double shift = 0.1 * Communicator::world().rank();
  const auto probes = sampler->probes({{0.3, 1.1, 0.9 + shift}, {1, 0.5, 2}});
  const Array<double> values = allocate<double>("values", 2);
  const auto read = [&](Quantity quantity) {
    probes->read(quantity, values.data());
    return to_host(values);
  };
  using testing::DoubleNear;
  EXPECT_THAT(read({Quantity::velocity, 1}),
              testing::ElementsAre(DoubleNear(0.7 + shift, 1e-12), DoubleNear(4.5, 1e-12)));
  EXPECT_THAT(read({Quantity::pressure}), testing::ElementsAre(DoubleNear(shift - 0.6, 1e-12), DoubleNear(0.5, 1e-12)));
  EXPECT_THAT(
      [&] {
        (void)sampler->probes({{0.5, 2.5, 1}});
      },
      testing::ThrowsMessage<InputError>(testing::HasSubstr("(0.5, 2.5, 1) is outside")));
}

}  // namespace
}  // namespace plenum::cartesian::test
