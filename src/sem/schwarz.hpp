// The local problems of the Schwarz smoother. Each covers one element with its faces, so it reaches as far as the
// neighbours' first inner nodes, and treats the element as a box, so that fast diagonalisation solves it.
#pragma once
#include <plenum/sem/space.hpp>

namespace plenum::sem {

/// The box that stands for an element.
struct Box {
  /// Half the element's thickness along each reference axis.
  Vector3 half_length{1, 1, 1};
  /// The same of the neighbour behind each face; zero if there is none.
  std::array<double, 6> neighbour{};
  std::array<bool, 6> fixed{};
  /// The element's volume over the box's.
  double fullness = 1;
};

/// `stiffness` holds the space's nodal stiffness factors. The space must have nodes inside its faces.
std::vector<Box> element_boxes(const Space& space, const double* stiffness, const std::vector<bool>& fixed_boundaries);

/// For kernels::FastDiagonalisation.
Array<float> box_eigensystems(const Layout& layout, const std::vector<Box>& boxes);

}  // namespace plenum::sem
