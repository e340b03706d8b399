// Sets of boundary nodes, and the values that expressions give them.
#pragma once
#include <map>
#include <plenum/physics/sampled_expressions.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {

struct Patch {
  Patch(const Space& space, const std::vector<LocalIndex>& nodes, const std::vector<expression::Expression>& formulas);

  [[nodiscard]] Index size() const { return static_cast<Index>(places.size()); }
  /// Sets a field of this shape to `scale` times the values.
  void impose(double time, Shape shape, double scale, double* field);

  Array<LocalIndex> places;
  Array<double> coordinates;
  physics::SampledExpressions values;
};

/// Gives each node to the boundary of highest precedence among those that it lies on. Precedence 0 claims nothing.
std::map<int, std::vector<LocalIndex>> claim_nodes(const Space& space, const std::vector<int>& precedence);

/// This rank's nodes on the faces of the marked boundaries. A node on two faces of one element is listed once, so that
/// no two threads add to it.
struct FaceAreas {
  FaceAreas(const Space& space, const std::vector<bool>& boundaries);

  std::vector<LocalIndex> places;
  /// Each node's share of the area, and [node][axis] of that times the outward normal.
  std::vector<double> sizes;
  std::vector<double> vectors;
};

/// Marks one of `count` boundaries.
std::vector<bool> only_boundary(std::size_t count, std::size_t boundary);

}  // namespace plenum::sem
