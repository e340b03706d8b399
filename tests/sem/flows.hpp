// Flows with exact solutions, and a way to run them.
#pragma once
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <plenum/mesh/build.hpp>
#include <plenum/sem/flow_solver.hpp>

namespace plenum::sem::test {

using expression::Expression;
inline const double pi = std::acos(-1.0);

inline VectorExpression vector(const std::string& x, const std::string& y, const std::string& z = "0",
                               const expression::Parameters& parameters = {}) {
  return {Expression(x, parameters), Expression(y, parameters), Expression(z, parameters)};
}

inline mesh::BoxSettings box(std::vector<double> lower, std::vector<double> upper, std::vector<int> elements,
                             std::array<bool, 3> periodic = {}) {
  return {std::move(lower), std::move(upper), std::move(elements), periodic, {}};
}

struct Problem {
  mesh::MeshSettings mesh;
  FlowSettings flow;
  /// By name. The rest get `other_boundaries`.
  std::map<std::string, BoundaryCondition> boundaries;
  BoundaryCondition other_boundaries;
  /// For every scalar, by name. The rest are insulated.
  std::map<std::string, physics::ScalarBoundary> scalar_boundaries;

  VectorExpression velocity;
  Expression pressure;

  /// Starts from the exact velocity, and imposes it on the boundary.
  void follow_exact_velocity() {
    flow.initial_velocity = velocity;
    other_boundaries = {BoundaryType::inflow, velocity, {}};
  }
};

class Simulation {
 public:
  explicit Simulation(const Problem& problem, const Communicator& comm = Communicator::world())
      : mesh(mesh::build_mesh(comm, problem.mesh)),
        solver(comm, mesh, settings_of(problem), timers_),
        problem_(problem) {}

  Simulation& advance(int steps, double step) {
    for (int k = 0; k < steps; ++k) count(solver.advance(step));
    return *this;
  }
  Simulation& advance_to(double end, double cfl) {
    while (solver.time() < end) {
      const double grown = solver.steps() == 0 ? HUGE_VAL : 1.25 * solver.last_step();
      count(solver.advance(std::min(grown, solver.step_for_cfl(cfl))));
    }
    return *this;
  }

  [[nodiscard]] double velocity_error() const { return solver.velocity_error(problem_.velocity).max; }
  [[nodiscard]] ErrorNorms error(FlowField field) const {
    return solver.error(field,
                        field == FlowField::pressure ? problem_.pressure : problem_.velocity[static_cast<int>(field)]);
  }

 private:
  Timers timers_;

 public:
  mesh::Mesh mesh;
  FlowSolver solver;
  StepReport totals;

 private:
  [[nodiscard]] FlowSettings settings_of(const Problem& problem) const {
    FlowSettings settings = problem.flow;
    for (const std::string& name : mesh.boundary_names) {
      const auto named = problem.boundaries.find(name);
      settings.boundaries.push_back(named == problem.boundaries.end() ? problem.other_boundaries : named->second);
      const auto given = problem.scalar_boundaries.find(name);
      for (physics::ScalarSettings& scalar : settings.scalars)
        scalar.boundaries.push_back(given == problem.scalar_boundaries.end() ? physics::ScalarBoundary{}
                                                                             : given->second);
    }
    return settings;
  }
  void count(const StepReport& report) {
    totals.solves += report.solves;
    totals.scalar_iterations += report.scalar_iterations;
    totals.subcycles += report.subcycles;
    totals.pressure_iterations += report.pressure_iterations;
    totals.velocity_iterations += report.velocity_iterations;
  }

  Problem problem_;
};

/// Ethier and Steinman, Int. J. Numer. Meth. Fluids 19 (1994), on a cube.
inline Problem ethier_steinman(int order) {
  Problem problem;
  problem.mesh.source = box({-1, -1, -1}, {1, 1, 1}, {2, 2, 2});
  problem.mesh.order = order;
  problem.flow.viscosity = 0.1;
  const expression::Parameters constants{{"a", pi / 4}, {"d", pi / 2}};
  const auto component = [](char x, char y, char z) {
    return fmt::format("(-a*exp(-0.1*d^2*t)*(exp(a*{0})*sin(a*{1}+d*{2}) + exp(a*{2})*cos(a*{0}+d*{1})))", x, y, z);
  };
  const std::string u = component('x', 'y', 'z');
  const std::string v = component('y', 'z', 'x');
  const std::string w = component('z', 'x', 'y');
  problem.velocity = vector(u, v, w, constants);
  problem.pressure = Expression(fmt::format("-({}^2 + {}^2 + {}^2)/2", u, v, w), constants);
  problem.follow_exact_velocity();
  return problem;
}

/// Walsh, in The Navier-Stokes Equations II (1992), carried along by a uniform stream.
inline Problem walsh_eddy(int order, int elements = 16) {
  Problem problem;
  problem.mesh.source = box({0, 0}, {2 * pi, 2 * pi}, {elements, elements}, {true, true});
  problem.mesh.order = order;
  problem.flow.viscosity = 0.05;
  const auto moving = [](const char* text) {
    return fmt::format(fmt::runtime(text), fmt::arg("X", "(x-t)"), fmt::arg("Y", "(y-0.3*t)"),
                       fmt::arg("E", "exp(-1.25*t)"));
  };
  const std::string u = moving("({E}*(sin(3*{X})*cos(4*{Y}) - cos(5*{Y})))");
  const std::string v = moving("(-{E}*(0.75*cos(3*{X})*sin(4*{Y}) + sin(5*{X})))");
  const std::string stream = moving("({E}*(sin(3*{X})*sin(4*{Y})/4 - cos(5*{X})/5 - sin(5*{Y})/5))");
  problem.velocity = vector("1 + " + u, "0.3 + " + v);
  problem.pressure = Expression(fmt::format("-({}^2 + {}^2 + 25*{}^2)/2", u, v, stream));
  problem.follow_exact_velocity();
  return problem;
}

/// Kovasznay, Proc. Camb. Phil. Soc. 44 (1948), at Re 40.
inline Problem kovasznay(int order) {
  Problem problem;
  mesh::BoxSettings domain = box({-0.5, -0.5}, {1, 1.5}, {2, 4}, {false, true});
  domain.grading[0] = mesh::Listed{{-0.5, 0, 1}};
  problem.mesh.source = domain;
  problem.mesh.order = order;
  problem.flow.viscosity = 1.0 / 40;
  const expression::Parameters constants{{"k", 20 - std::sqrt(400 + 4 * pi * pi)}};
  problem.velocity = vector("1 - exp(k*x)*cos(2*pi*y)", "k/(2*pi)*exp(k*x)*sin(2*pi*y)", "0", constants);
  problem.pressure = Expression("(1 - exp(2*k*x))/2", constants);
  problem.follow_exact_velocity();
  return problem;
}

}  // namespace plenum::sem::test
