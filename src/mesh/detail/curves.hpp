// The curved edges and faces of Nek meshes.
#pragma once
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

/// By Nek's face number, from 0.
inline constexpr std::array<int, 6> face_of_nek_face{2, 1, 3, 0, 4, 5};
/// By Nek's corner number, from 0.
inline constexpr std::array<int, 8> corner_of_nek_corner{0, 1, 3, 2, 4, 5, 7, 6};

struct Curve {
  /// Of the element.
  GlobalIndex number;
  /// Nek's number of the edge or, for a sphere, of the face; from 0.
  int side;
  /// m (midside node), C (circular arc) or s (sphere).
  char type;
  std::array<double, 4> parameters;
};

/// Why the element cannot have this curve, or nothing if it can.
std::string curve_fault(const Curve& curve, const Element& element, int dimension);

/// Bends the nodes of a straight element to its curves, which are sorted by side, as Nek5000 does.
void bend(const Element& element, const std::vector<Curve>& curves, Lattice lattice, const std::vector<double>& points,
          const ElementNodes<double>& nodes);

}  // namespace plenum::mesh
