// The vertices near a cut, as a small graph in which two anchors stand for the rest of the two sides.
#pragma once
#include <plenum/partition/detail/refine.hpp>

namespace plenum::partition::detail {

struct Band {
  /// The anchor of side 0 is the last vertex but one, and that of side 1 the last.
  LocalGraph graph;
  Sides sides;

  /// `rows` may have edges to the anchors, and `totals` are the weights of the two whole sides.
  Band(LocalGraph rows, Sides sides_of_rows, std::array<Weights, 2> totals);

  [[nodiscard]] Problem problem(const Window& window) const { return {graph, window, 2}; }
};

}  // namespace plenum::partition::detail
