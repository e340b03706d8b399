// Gmsh's element types of first and second order, and the quads or hexes that each becomes.
#pragma once
#include <plenum/mesh/detail/lattice.hpp>

namespace plenum::mesh::gmsh {

inline constexpr int most_nodes = 27;

/// A quad or hex that is the whole of an element, or the part of it round one vertex.
struct Piece {
  struct Term {
    int node;
    double weight;
  };
  /// For each point of a lattice with three a side, the sum over the element's nodes that gives its position. The
  /// lattice holds the shape exactly.
  std::vector<std::vector<Term>> points;
  /// For each face, the vertices of the element's face that it lies in; none if it lies inside.
  std::array<std::vector<int>, 6> faces;
};

class Shape {
 public:
  /// A line, triangle, quad, tetrahedron, prism or hex.
  struct Family;

  Shape(int type, const Family& family, int nodes);

  [[nodiscard]] int type() const { return type_; }
  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] int vertices() const { return vertices_; }
  [[nodiscard]] int nodes() const { return static_cast<int>(spans_.size()); }
  [[nodiscard]] bool needs_splitting() const { return vertices_ != 1 << dimension_; }
  /// The vertices of the edge, face or body at whose middle a node lies.
  [[nodiscard]] const std::vector<int>& span(int node) const { return spans_[node]; }

  /// Each in two forms, of which one is the mirror image of the other.
  [[nodiscard]] const std::vector<std::array<Piece, 2>>& pieces(bool split) const { return split ? parts_ : whole_; }

 private:
  int type_;
  int dimension_;
  int vertices_;
  std::vector<std::vector<int>> spans_;
  std::vector<std::array<Piece, 2>> whole_;
  std::vector<std::array<Piece, 2>> parts_;
};

/// By Gmsh's number for the type. Throws a LineError, with advice, for a type that cannot be read.
const Shape& shape_of(std::int64_t type);

}  // namespace plenum::mesh::gmsh
