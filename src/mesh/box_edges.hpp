// The grading of a box, which Cartesian grids share.
#pragma once
#include <plenum/mesh/settings.hpp>

namespace plenum::mesh {

/// Every element edge along one axis. Throws an InputError if they do not rise.
std::vector<double> box_edges(const BoxSettings& box, int axis);

}  // namespace plenum::mesh
