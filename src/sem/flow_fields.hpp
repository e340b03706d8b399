// A view of a flow's present fields, for whatever measures it. Pointers are to device memory, and hold until the next
// step.
#pragma once
#include <plenum/sem/flow_settings.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {

struct ScalarFields {
  const physics::ScalarSettings* settings;
  /// The fluid's, or one that starts with the fluid's elements and goes on with the solid's: either way, an index of
  /// the fluid's space means the same node here. Its boundary faces leave out those between fluid and solid.
  const Space* space;
  const double* values;
  /// With any eddy conductivity.
  Coefficient conductivity;
  /// Density times specific heat.
  Coefficient capacity;
  /// Per volume, without the sink of periodic heating.
  Coefficient source;
  /// With periodic heating, the gradient of the linear part that `values` leaves out.
  Vector3 mean_gradient;
};

struct FlowFields {
  const FlowSettings* settings;
  const Space* space;
  const double* velocity;
  /// Over density. With no outflow, its mean is arbitrary.
  const double* pressure;
  bool pressure_is_singular;
  /// Kinematic, with any eddy viscosity.
  Coefficient viscosity;
  /// Per volume: what holds the flow rate.
  Vector3 driving_force;
  std::vector<ScalarFields> scalars;
  /// Free between steps: 4 x dimension scalar fields of the largest space.
  double* scratch;
};

}  // namespace plenum::sem
