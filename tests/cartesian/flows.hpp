// A way to set up and run flows on Cartesian grids.
#pragma once
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <plenum/cartesian/solver.hpp>

namespace plenum::cartesian::test {

using expression::Expression;
using physics::BoundaryType;
using physics::FlowField;
using physics::VectorExpression;

inline const double pi = std::acos(-1.0);
inline constexpr FlowField temperature = FlowField::first_scalar;

inline VectorExpression vector(const std::string& x, const std::string& y, const std::string& z = "0") {
  return {Expression(x), Expression(y), Expression(z)};
}

/// Has walls at rest wherever it is not periodic.
struct Problem {
  Problem(std::vector<double> upper, std::vector<int> cells, std::array<bool, 3> periodic = {}, double stretch = 0)
      : box{std::vector<double>(upper.size()), std::move(upper), std::move(cells), periodic, {}} {
    for (std::size_t axis = 0; axis < box.upper.size(); ++axis) box.grading[axis] = mesh::Tanh{stretch};
    flow.boundaries.resize(make_grid(box).boundaries().size());
  }

  [[nodiscard]] int number_of(const std::string& boundary) const {
    const std::vector<std::string> names = make_grid(box).boundary_names();
    return static_cast<int>(std::find(names.begin(), names.end(), boundary) - names.begin());
  }
  physics::BoundaryCondition& operator[](const std::string& boundary) {
    return flow.boundaries.at(number_of(boundary));
  }
  physics::ScalarBoundary& heat(const std::string& boundary) {
    return flow.scalars.front().boundaries.at(number_of(boundary));
  }

  /// Insulated.
  physics::ScalarSettings& add_temperature(double conductivity, const std::string& initial = "0") {
    physics::ScalarSettings& scalar = flow.scalars.emplace_back();
    scalar.name = physics::temperature_name;
    scalar.fluid.conductivity = conductivity;
    scalar.initial = Expression(initial);
    scalar.boundaries.resize(flow.boundaries.size());
    return scalar;
  }

  mesh::BoxSettings box;
  physics::FlowSettings flow;
  Options options;
};

class Simulation {
 public:
  explicit Simulation(const Problem& problem, const Communicator& comm = Communicator::world())
      : solver(comm, make_grid(problem.box), problem.flow, problem.options, timers_) {}

  Solver& advance(int steps, double step) {
    for (int k = 0; k < steps; ++k) report = solver.advance(step);
    return solver;
  }

  /// Lets the step grow as a run does.
  Solver& advance_to(double end) {
    while (solver.time() < end) {
      const double grown = solver.steps() == 0 ? HUGE_VAL : 1.25 * solver.last_step();
      report = solver.advance(std::min(grown, solver.step_for_cfl(default_cfl)));
      highest_cfl = std::max(highest_cfl, report.cfl);
    }
    return solver;
  }

 private:
  Timers timers_;

 public:
  Solver solver;
  physics::StepReport report;
  double highest_cfl = 0;
};

inline void expect_refusal(const Problem& problem, const std::string& reason) {
  const auto refuses = testing::ThrowsMessage<InputError>(testing::HasSubstr(reason));
  EXPECT_THAT([&] { Simulation{problem}; }, refuses);
  EXPECT_THAT([&] { Solver::check(Communicator::world(), make_grid(problem.box), problem.flow, problem.options); },
              refuses);
}

}  // namespace plenum::cartesian::test
