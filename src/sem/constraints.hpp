// What Dirichlet and symmetry conditions do to a correction or a residual.
#pragma once
#include <plenum/sem/space.hpp>

namespace plenum::sem {

/// A node whose vector may point only along the boundary.
struct SlipNode {
  LocalIndex index;
  /// Onto the allowed directions, by kernels::symmetric_index.
  double projector[6];
};

/// For each node of a layout, the largest rank(boundary) of the faces that it lies on, also in other elements and on
/// other ranks; zero off the boundary.
std::vector<double> rank_nodes(const Layout& layout, const GatherScatter& gather_scatter,
                               const std::vector<BoundaryFace>& faces, const std::vector<double>& boundary_ranks);

/// The places where `values` passes the test.
template <class Test>
std::vector<LocalIndex> places_where(const std::vector<double>& values, const Test& test) {
  std::vector<LocalIndex> places;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (test(values[i])) places.push_back(static_cast<LocalIndex>(i));
  }
  return places;
}

/// Nodes on the marked boundaries may move only along them. On an edge between two planes, that is along the edge.
std::vector<SlipNode> slip_nodes(const Space& space, const std::vector<bool>& slipping);

class Constraints {
 public:
  Constraints() = default;
  /// Fixes every node of the marked boundaries.
  Constraints(const Layout& layout, const GatherScatter& gather_scatter, const std::vector<BoundaryFace>& faces,
              const std::vector<bool>& fixed, const std::vector<SlipNode>& slipping = {});

  /// Removes from a field all that the conditions forbid.
  template <class T>
  void apply(Shape shape, T* field) const {
    apply_slip(shape, field);
    apply_fixed(shape, field);
  }
  template <class T>
  void apply_slip(Shape shape, T* field) const;
  template <class T>
  void apply_fixed(Shape shape, T* field) const;

 private:
  Array<LocalIndex> fixed_;
  Array<SlipNode> slipping_;
};

}  // namespace plenum::sem
