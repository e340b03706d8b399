// A random vector field that depends only on its seed and on position, so that any number of ranks makes the same one.
#pragma once
#include <plenum/physics/settings.hpp>

namespace plenum::physics {

struct RandomPotential {
  int dimension = 3;
  /// The sides of a box in which the field is periodic.
  Vector3 extent{};
  /// Its waves are from a quarter of this to all of it, as far as the box allows.
  double wavelength = 1;
  std::uint64_t seed = 1;

  /// Writes one of its three components to device memory. Their size is arbitrary.
  void evaluate(const expression::Points& points, int component, double* values) const;
};

}  // namespace plenum::physics
