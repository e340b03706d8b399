#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <plenum/expression/evaluator.hpp>
#include <plenum/expression/lattice.hpp>
#include <plenum/expression/rows.hpp>
#include <random>

namespace plenum::expression {
namespace {

TEST(Evaluator, FillsExactlyThePointsGivenForAnyCount) {
  const Evaluator evaluator(Expression("exp(-t^3)*sin(x) + if(y > 0, y^3, T) + z"));
  const double time = 0.7;
  for (const std::size_t count : {0, 1, 127, 128, 129, 1000}) {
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

TEST(Evaluator, SeriesAgreeWithTheCLibraryOverAllDoubles) {
  std::mt19937 random(3);
  std::vector<double> x;
  for (const double size : {1e-310, 1e-9, 0.4, 2.0, 25.0, 760.0, 1500.0, 9e5, 1e9, 1e305}) {
    for (const double lowest : {0.0, -size}) {
      for (int k = 0; k < 1024; ++k) x.push_back(std::uniform_real_distribution<double>(lowest, size)(random));
    }
  }
  for (int k = 0; k < 1024; ++k) x.push_back(k * k * std::acos(0.0) / 2);
  x.insert(x.end(), {-0.0, 1, 1 + 1e-12, HUGE_VAL, -HUGE_VAL, NAN});
  const Array<double> device_x = to_device("x", x);
  const Array<double> result = allocate<double>("result", x.size());
  using Exact = long double (*)(long double);
  for (const auto& [text, exact] : std::map<std::string, Exact>{
           {"sin(x)", sinl}, {"cos(x)", cosl}, {"exp(x)", expl}, {"log(x)", logl}, {"tanh(x)", tanhl}}) {
    Evaluator(Expression(text)).evaluate({x.size(), device_x.data()}, 0, result.data());
    const std::vector<double> values = to_host(result);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const auto expected = static_cast<double>(exact(x[i]));
      if (values[i] == expected || (std::isnan(values[i]) && std::isnan(expected))) continue;
      const double last_place = std::nextafter(std::abs(expected), HUGE_VAL) - std::abs(expected);
      ASSERT_NEAR(values[i], expected, 3 * last_place) << text << " at " << x[i];
    }
  }
}

// Formulas such as sqrt(exp(1) - exp(y)) rely on that at the end of a domain.
TEST(Evaluator, AFunctionHasOneValueForAConstantATimeAndAPoint) {
  if (on_gpu) GTEST_SKIP() << "constants are folded by the host's arithmetic";
  for (const std::string name : {"sin", "cos", "exp", "log", "tanh"}) {
    for (int k = 1; k <= 100; ++k) {
      const double at = 0.1 * k;
      const Array<double> values = to_device("values", std::vector<double>(19, at));
      const Expression formula(fmt::format("abs({0}(x) - {0}(a)) + abs({0}(x) - {0}(t))", name), {{"a", at}});
      Evaluator(formula).evaluate({values.size(), values.data()}, at, values.data());
      ASSERT_EQ(to_host(values), std::vector<double>(19, 0)) << name << " at " << at;
    }
  }
  EXPECT_EQ(Expression("log(1024)/log(2) + sin(pi/2) + cos(pi) + exp(0) + log(1)")(), 11);
}

TEST(LatticeEvaluator, GivesEachPointItsValueAndLeavesThePaddingAlone) {
  constexpr int nx = 131;
  constexpr int pitch = nx + 1;
  std::vector<double> numbers(nx * 2 * 3);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = 1.5 + std::sin(static_cast<double>(i));
  const Array<double> given = to_device("numbers", numbers);
  std::string many = "0";
  for (int k = 0; k < most_tables + 2; ++k) many += " + y*cos(x + " + std::to_string(k) + ")/9";
  for (const std::string& text : std::vector<std::string>{
           "2", "x", "z", "T", "erf(x - t)^3", "y^5*t", "sin(x*y*z - t)", "(x + t)^7/(y + z)^3/99 + (x*y)^3",
           "if(x > 1, exp(-t*y^2), atan(x))*cos(z)", "log(T)*sqrt(x) + pow(y, x/2)", many}) {
    const Expression expression(text);
    const Array<double> result = to_device("result", std::vector<double>(pitch * 2 * 3, 99));
    const Lattice lattice{
        {nx, 2, 3}, {given.data(), given.data() + 7, given.data() + 20}, result.data(), pitch, 2 * pitch, given.data()};
    EXPECT_TRUE(LatticeEvaluator(expression).evaluate(lattice, 0.3));
    const std::vector<double> values = to_host(result);
    for (int at = 0; at < pitch * 2 * 3; ++at) {
      const int i = at % pitch;
      const int row = at / pitch;
      const double expected =
          i == nx ? 99
                  : expression({numbers[i], numbers[7 + row % 2], numbers[20 + row / 2], 0.3, numbers[i + row * nx]});
      ASSERT_NEAR(values[at], expected, 1e-13 * (1 + std::abs(expected))) << text << " at " << at;
    }
    EXPECT_FALSE(LatticeEvaluator(Expression(text + " + log(4 - x - z)")).evaluate(lattice, 0.3));
  }
}

TEST(LatticeEvaluator, LeavesOnlyTheProductOfASeparableFormulaToEachPoint) {
  const RowProgram program = row_program(Expression("0.1*erf(3*t + x)^3*cos(z - y*t)").program().instructions);
  EXPECT_EQ(program.along_x.size(), 1U);
  std::vector<Opcode> at_each_point;
  for (const Instruction& instruction : program.rest) {
    if (!instruction.uniform) at_each_point.push_back(instruction.opcode);
  }
  EXPECT_EQ(at_each_point, (std::vector{Opcode::field, Opcode::multiply}));
}

}  // namespace
}  // namespace plenum::expression
