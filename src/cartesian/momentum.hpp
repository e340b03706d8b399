// The kernels that move the velocity through a stage: predict, take the divergence, and correct.
// Per cell, the first two together move 14 values: they read u, v, w and p, rewrite the history, and write the
// prediction and its divergence. The correction moves 9: it reads the potential, and rewrites u, v, w and p.
#pragma once
#include <functional>
#include <plenum/cartesian/ghosts.hpp>
#include <plenum/cartesian/state.hpp>

namespace plenum::cartesian {

struct Prediction {
  Stage stage;
  Components velocity;
  const double* pressure;
  Update update[3];
  /// Kinematic.
  double viscosity;
  /// The acceleration is `uniform`, plus `per_force` times any force that is not null, plus `buoyancy` times the
  /// excess of the temperature over `reference`.
  double uniform[3];
  const double* force[3];
  double per_force;
  double buoyancy[3];
  const double* temperature;
  double reference;
};

struct Divergence {
  Components velocity;
  /// It sets the x component on the ends of each row. Those of y and z must be current.
  AxisRules x_faces;
  double* result;
  /// If this is not null, each row reports its integral of velocity . direction.
  double* flow_by_row;
  double direction[3];
};

struct Correction {
  /// The velocity loses its gradient, and gains `shift`. Its ghosts along y and z must be current.
  double* potential;
  double shift[3];
  Components velocity;
  /// It gains `per_potential` times the potential, and `per_laplacian` times its Laplacian.
  double* pressure;
  double per_potential;
  double per_laplacian;
  /// These fill the ghosts along x.
  AxisRules potential_rules;
  AxisRules velocity_rules[3];
  AxisRules pressure_rules;
  /// If this is not null, each row reports its CFL number at a step of 1, which is infinite if the row is not finite.
  double* rate_by_row;
};

/// With implicit diffusion it writes the change, which ImplicitDiffusion takes from there.
void predict(const Block& block, const Prediction& prediction);
void take_divergence(const Block& block, const Divergence& divergence);
/// Both in one pass, for explicit diffusion. `fill_faces` sets the predicted y and z components on the block's sides.
void predict_and_take_divergence(const Block& block, const Prediction& prediction,
                                 const std::function<void()>& fill_faces, const Divergence& divergence);
void correct(const Block& block, const Correction& correction);

}  // namespace plenum::cartesian
