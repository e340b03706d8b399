// What defines an incompressible flow problem on a given mesh.
#pragma once
#include <algorithm>
#include <array>
#include <plenum/expression/expression.hpp>
#include <vector>

namespace plenum::sem {

/// The third entry is ignored in 2-D.
using VectorExpression = std::array<expression::Expression, 3>;

enum class BoundaryType { wall, inflow, outflow, symmetry };

struct BoundaryCondition {
  BoundaryType type = BoundaryType::wall;
  /// For a wall or an inflow, in x, y, z and t. Where the two meet, the wall's value holds.
  VectorExpression velocity;
  /// For an outflow, in x, y, z and t.
  expression::Expression pressure;

  [[nodiscard]] bool is_at_rest() const {
    return std::all_of(velocity.begin(), velocity.end(),
                       [](const auto& part) { return part.is_constant() && part() == 0; });
  }
};

/// Extrapolation is stable up to a CFL number near 0.5; sub-cycling costs more per step and has no such limit.
enum class Advection { automatic, extrapolated, subcycled };

struct SolverSettings {
  /// How far each solve reduces the residual left by the guess from earlier steps.
  double pressure_tolerance = 5e-3;
  double velocity_tolerance = 1e-3;
  int max_iterations = 1000;
};

struct FlowSettings {
  double density = 1;
  /// Dynamic viscosity.
  double viscosity = 1;
  /// Per volume, in x, y, z and t.
  VectorExpression force;
  VectorExpression initial_velocity;
  expression::Expression initial_pressure;
  /// One for each of the mesh's boundary_names. Those that touch no fluid are ignored.
  std::vector<BoundaryCondition> boundaries;

  /// k of BDFk/EXTk, from 1 to 3.
  int time_order = 3;
  Advection advection = Advection::automatic;
  SolverSettings solver;
};

}  // namespace plenum::sem
