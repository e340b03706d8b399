// Finds the element that holds a point, on whichever rank.
#pragma once
#include <plenum/sem/element_shapes.hpp>

namespace plenum::sem {

struct Location {
  /// Negative for a point outside the space.
  int rank = -1;
  int element = 0;
  Vector3 reference{};
};

/// Collective; each rank gives its own points. One that misses the space by less than a thousandth of an element, as
/// a point on a true curve may, is moved onto it. Where elements meet, the choice is the same on any number of ranks.
std::vector<Location> locate(const Space& space, const std::vector<Vector3>& points);

}  // namespace plenum::sem
