#include <plenum/sem/measures.hpp>

namespace plenum::sem {
namespace {

// Each element's own derivative, at its nodes.
void differentiate(const Space& space, kernels::DerivativeKind kind, int components, const double* in, double* out) {
  apply(kernels::Derivative<double>{space.elements<double>(), kind, in, out}, space.layout.all());
  const double* mass = space.mass.data();
  for_each(
      "plenum::sem::unweight", space.layout.shape(components),
      KOKKOS_LAMBDA(At at) { out[at.i] /= mass[at.point] > 0 ? mass[at.point] : 1; });
}

double weighted_mean_square(const Space& space, int components, Coefficient weight, const double* field) {
  const double* mass = space.mass.data();
  const double sum = sum_each(
      "plenum::sem::mean_square", space.layout.shape(components),
      KOKKOS_LAMBDA(At at) { return weight[at.point] * mass[at.point] * field[at.i] * field[at.i]; });
  return space.comm.sum(sum) / space.volume;
}

}  // namespace

double largest_length(const Space& space, int components, const double* field) {
  const float* shares = space.gather_scatter.shares();
  // Missing components read the first again, with no weight.
  const double* second = components > 1 ? field + space.points() : field;
  const double* third = components > 2 ? field + 2 * space.points() : field;
  const double second_weight = components > 1 ? 1 : 0;
  const double third_weight = components > 2 ? 1 : 0;
  const double largest = max_each(
      "plenum::sem::largest_length", space.scalar(), KOKKOS_LAMBDA(At at) {
        const double square = field[at.i] * field[at.i] + second_weight * second[at.i] * second[at.i] +
                              third_weight * third[at.i] * third[at.i];
        const double ordered = square >= 0 ? square : HUGE_VAL;
        return shares[at.i] > 0 ? ordered : 0;
      });
  return std::sqrt(space.comm.max(largest));
}

std::string place_of_longest(const Space& space, int components, const double* field) {
  const Array<double> squares = space.make_field("plenum::sem::squares", 1);
  double* sum = squares.data();
  for_each(
      "plenum::sem::squares", space.layout.shape(components),
      KOKKOS_LAMBDA(At at) { sum[at.point] += field[at.i] * field[at.i]; });
  return space.place_of_largest(sum);
}

double mean_square(const Space& space, int components, const double* field) {
  return weighted_mean_square(space, components, {}, field);
}

Vector3 extent_of(const Space& space) {
  Vector3 extent{};
  for (int a = 0; a < space.dimension(); ++a) {
    const double* x = space.coordinates.data() + a * space.points();
    for (const double sign : {-1.0, 1.0}) {
      extent[a] += space.comm.max(max_each(
          "plenum::sem::extent", space.scalar(), KOKKOS_LAMBDA(At at) { return sign * x[at.i]; }));
    }
  }
  return extent;
}

double cfl_rate(const Space& space, const double* velocity, double* work) {
  apply(kernels::CflRate<double>{space.elements<double>(), velocity, work}, space.layout.all());
  return largest_length(space, 1, work);
}

// The exact velocity has no divergence, and an error of size e has at most about 3 e over the spacing of the nodes.
double least_velocity_error(const Space& space, const double* velocity, double* work) {
  apply(kernels::Derivative<double>{space.elements<double>(), kernels::DerivativeKind::divergence, velocity, work},
        space.layout.all());
  const double* mass = space.mass.data();
  const double* inverse_mass = space.inverse_mass.data();
  const float* stiffness = space.stiffness_diagonal.data();
  const double sum = sum_each(
      "plenum::sem::least_error", space.scalar(), KOKKOS_LAMBDA(At at) {
        const double inverse_spacing_squared = stiffness[at.i] * inverse_mass[at.i];
        return work[at.i] * work[at.i] / (mass[at.i] > 0 ? mass[at.i] * inverse_spacing_squared : HUGE_VAL);
      });
  return std::sqrt(space.comm.sum(sum) / space.volume) / 3;
}

FlowMeasures measure_flow(const Space& space, const double* velocity, Coefficient viscosity, double* work) {
  const int dimension = space.dimension();
  FlowMeasures measures;
  for (int a = 0; a < dimension; ++a) measures.mean_velocity[a] = space.mean(velocity + a * space.points());
  measures.kinetic_energy = mean_square(space, dimension, velocity) / 2;
  measures.max_speed = largest_length(space, dimension, velocity);
  const int vorticity_components = dimension == 3 ? 3 : 1;
  differentiate(space, kernels::DerivativeKind::curl, vorticity_components, velocity, work);
  measures.enstrophy = mean_square(space, vorticity_components, work) / 2;
  measures.dissipation = viscosity.field == nullptr
                             ? 2 * viscosity.constant * measures.enstrophy
                             : weighted_mean_square(space, vorticity_components, viscosity, work);
  differentiate(space, kernels::DerivativeKind::divergence, 1, velocity, work);
  measures.max_divergence = largest_length(space, 1, work);
  return measures;
}

}  // namespace plenum::sem
