// Norms and means of fields. All are collective.
#pragma once
#include <plenum/sem/flow_solver.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {

/// The largest length of a field's value at any node; infinite if one is not a number.
double largest_length(const Space& space, int components, const double* field);
/// Where that is, as Space::place_of_largest words it.
std::string place_of_longest(const Space& space, int components, const double* field);
/// The volume mean of that length squared.
double mean_square(const Space& space, int components, const double* field);
/// The sides of the bounding box.
Vector3 extent_of(const Space& space);
/// The CFL number of a unit step. Leaves each node's own in `work`.
double cfl_rate(const Space& space, const double* velocity, double* work);
/// Roughly a lower bound on the rms error of a velocity, from its divergence. `work` is a scalar field.
double least_velocity_error(const Space& space, const double* velocity, double* work);

/// `work` is a vector field.
FlowMeasures measure_flow(const Space& space, const double* velocity, Coefficient viscosity, double* work);

}  // namespace plenum::sem
