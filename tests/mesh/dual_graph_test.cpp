#include <gtest/gtest.h>

#include <plenum/mesh/build.hpp>
#include <plenum/mesh/dual_graph.hpp>

namespace plenum::mesh {
namespace {

// Along each axis, two cells share both of their ends, one or none.
int shared_corners(GlobalIndex a, GlobalIndex b, const BoxSettings& box) {
  int shared = 1;
  for (std::size_t axis = 0; axis < box.elements.size(); ++axis) {
    const int cells = box.elements[axis];
    const GlobalIndex apart = std::abs(a % cells - b % cells);
    const bool touch = apart == 1 || (box.periodic[axis] && apart == cells - 1);
    shared *= apart == 0 ? 2 : static_cast<int>(touch);
    a /= cells;
    b /= cells;
  }
  return shared;
}

TEST(DualGraph, WeighsEdgesBySharedCornersAcrossPeriodicFaces) {
  const Communicator comm = Communicator::world();
  for (const std::vector<int>& elements : {std::vector<int>{5, 3}, std::vector<int>{4, 3, 3}}) {
    BoxSettings box;
    box.lower.assign(elements.size(), 0);
    box.upper.assign(elements.size(), 1);
    box.elements = elements;
    box.periodic[0] = true;
    MeshSettings settings;
    settings.source = box;
    settings.order = 1;
    Mesh mesh = build_mesh(comm, settings);
    for (int e = 0; e < mesh.elements(); ++e) {
      if (mesh.element_numbers[e] % 4 == 0) mesh.regions[e] = Region::solid;
    }
    const auto graph = dual_graph(comm, mesh);
    EXPECT_EQ(comm.sum(graph.vertices()), mesh.global_elements);
    const GlobalIndex first = comm.sum_before(graph.vertices());
    for (int v = 0; v < graph.vertices(); ++v) {
      std::map<GlobalIndex, int> expected;
      for (GlobalIndex other = 0; other < mesh.global_elements; ++other) {
        const int shared = shared_corners(first + v, other, box);
        if (other != first + v && shared > 0) expected[other] = shared;
      }
      std::map<GlobalIndex, int> found;
      for (auto k = graph.offsets[v]; k < graph.offsets[v + 1]; ++k) found[graph.neighbours[k]] += graph.edge_weight(k);
      EXPECT_EQ(found, expected);
      const int solid = (first + v) % 4 == 0 ? 1 : 0;
      EXPECT_EQ(graph.vertex_weights.at(2 * v), 1 - solid);
      EXPECT_EQ(graph.vertex_weights.at(2 * v + 1), solid);
    }
  }
}

}  // namespace
}  // namespace plenum::mesh
