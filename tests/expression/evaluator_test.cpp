#include <gtest/gtest.h>

#include <cmath>
#include <plenum/expression/evaluator.hpp>

namespace plenum::expression {
namespace {

TEST(Evaluator, FillsExactlyThePointsGivenForAnyCount) {
  const Evaluator evaluator(Expression("exp(-t^3)*sin(x) + if(y > 0, y^3, T) + z"));
  const double time = 0.7;
  for (const std::size_t count : {0, 1, 63, 64, 65, 1000}) {
    std::vector<double> x(count);
    std::vector<double> y(count);
    for (std::size_t i = 0; i < count; ++i) {
      x[i] = 0.01 * static_cast<double>(i);
      y[i] = std::cos(static_cast<double>(i));
    }
    const Array<double> device_x = to_device("x", x);
    const Array<double> device_y = to_device("y", y);
    const Array<double> result = to_device("result", std::vector<double>(count + 1, 99));
    evaluator.evaluate({count, device_x.data(), device_y.data(), nullptr, device_x.data()}, time, result.data());
    const std::vector<double> values = to_host(result);
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_NEAR(values[i], std::exp(-std::pow(time, 3)) * std::sin(x[i]) + (y[i] > 0 ? std::pow(y[i], 3) : x[i]),
                  1e-14);
    }
    EXPECT_EQ(values.back(), 99);
  }
}

}  // namespace
}  // namespace plenum::expression
