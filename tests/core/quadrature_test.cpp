#include <gtest/gtest.h>

#include <cmath>
#include <plenum/core/quadrature.hpp>

namespace plenum {
namespace {

double integral_of_power(const Quadrature& rule, int power) {
  double sum = 0;
  for (std::size_t i = 0; i < rule.points.size(); ++i) sum += rule.weights[i] * std::pow(rule.points[i], power);
  return sum;
}

TEST(Quadrature, IsExactToItsDegree) {
  for (int count = 2; count <= 36; ++count) {
    EXPECT_NEAR(integral_of_power(lobatto_rule(count), 2 * count - 4), 2.0 / (2 * count - 3), 1e-15) << count;
    EXPECT_NEAR(integral_of_power(gauss_rule(count), 2 * count - 2), 2.0 / (2 * count - 1), 1e-15) << count;
  }
}

TEST(Quadrature, InterpolatesAndDifferentiatesPolynomials) {
  for (int count = 2; count <= 24; ++count) {
    const auto nodes = lobatto_rule(count).points;
    const auto values = interpolation_matrix(nodes, {0.9});
    const auto slopes = derivative_matrix(nodes, {0.9});
    double value = 0;
    double slope = 0;
    for (int j = 0; j < count; ++j) {
      value += values[j] * std::pow(nodes[j], count - 1);
      slope += slopes[j] * std::pow(nodes[j], count - 1);
    }
    EXPECT_NEAR(value, std::pow(0.9, count - 1), 1e-14);
    EXPECT_NEAR(slope, (count - 1) * std::pow(0.9, count - 2), 1e-13);
  }
}

}  // namespace
}  // namespace plenum
