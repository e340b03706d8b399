// The order in which a rank stores its elements. Where the elements of a batch have their neighbours in the same lanes
// of another batch, one SIMD operation sums a node of them all.
#pragma once
#include <plenum/mesh/mesh.hpp>

namespace plenum::sem {

/// `elements`, which are places in the mesh, with as many batches of `lanes` lined up as a greedy search finds, and
/// with neighbours close together. `before` elements are stored ahead of them.
std::vector<int> lined_up(const mesh::Mesh& mesh, const std::vector<int>& elements, int lanes, int before = 0);

}  // namespace plenum::sem
