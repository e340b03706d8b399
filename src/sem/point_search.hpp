// Finds the element that holds a point, on whichever rank.
#pragma once
#include <plenum/sem/element_points.hpp>

namespace plenum::sem {

struct Location {
  /// Negative for a point outside the space.
  int rank = -1;
  ElementPoint point;
};

/// Collective; each rank gives its own points. One that misses the space by less than a thousandth of an element, as
/// a point on a true curve may, is moved onto it. Where elements meet, the choice is the same on any number of ranks.
std::vector<Location> locate(const Space& space, const std::vector<Vector3>& points);
/// The same, but a point outside is an InputError on every rank: "the point (x, y, z) lies outside the mesh".
std::vector<Location> locate_all(const Space& space, const std::vector<Vector3>& points);

}  // namespace plenum::sem
