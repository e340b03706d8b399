// Where a solver's values lie, and how it hands them to output. Everything here is in host memory.
#pragma once
#include <array>
#include <functional>
#include <plenum/core/communicator.hpp>
#include <variant>

namespace plenum::physics {

/// This rank's part of an array of any dimension, slowest index first. It may be empty. Parts do not overlap.
struct Box {
  std::vector<GlobalIndex> shape;
  std::vector<GlobalIndex> start;
  std::vector<GlobalIndex> count;

  /// How many values this rank has.
  [[nodiscard]] std::size_t size() const {
    std::size_t values = 1;
    for (const GlobalIndex extent : count) values *= extent;
    return values;
  }
};

/// This rank's curved lines, quads or hexes: elements, or their faces on a wall. Values are [patch][node], at the
/// Gauss-Lobatto-Legendre points of `order`, with the first reference axis running fastest.
struct PatchGrid {
  /// Coordinates per node.
  int dimension = 3;
  /// Reference axes per patch.
  int patch_dimension = 3;
  int order = 1;
  /// Distinct over all ranks, and independent of how many there are.
  std::vector<GlobalIndex> numbers;
  /// [patch][axis][node]
  std::vector<double> coordinates;

  [[nodiscard]] int nodes_per_patch() const {
    int nodes = 1;
    for (int axis = 0; axis < patch_dimension; ++axis) nodes *= order + 1;
    return nodes;
  }
};

/// Cells between planes. Values are [z][y][x], one for each cell of `cells`.
struct RectilinearGrid {
  /// Along x, y and z, whole on every rank. An axis with one face is flat, as a wall is, and counts as one cell.
  std::array<std::vector<double>, 3> faces;
  /// In the order z, y, x.
  Box cells;
};

using Grid = std::variant<PatchGrid, RectilinearGrid>;

/// A scalar or a vector on a grid. Its values are asked for one component at a time, so that few copies exist at once.
struct NamedField {
  /// Letters, digits and underscores.
  std::string name;
  /// From 1 to 3. Give each component of a tensor as a scalar.
  int components = 1;
  /// May be collective.
  std::function<std::vector<double>(int component)> values;
};

}  // namespace plenum::physics
