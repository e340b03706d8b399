// Every shape is a product of simplices, and a point in it is given by the barycentric coordinates of all of them.
// The shape functions, the faces and the splitting then follow from one table of vertices.
#include <bitset>
#include <plenum/mesh/detail/gmsh_shapes.hpp>
#include <plenum/mesh/detail/text_lines.hpp>

namespace plenum::mesh::gmsh {

struct Shape::Family {
  int dimension;
  /// For each vertex, one bit for each coordinate that is 1 there.
  std::vector<unsigned> vertices;
  /// The spans of the further nodes, in Gmsh's order.
  std::vector<std::vector<int>> middles;
};

namespace {

constexpr int most_coordinates = 6;
using Point = std::array<double, most_coordinates>;

bool is_zero(double value) { return std::abs(value) < 1e-12; }

class PieceMaker {
 public:
  PieceMaker(const Shape::Family& family, const std::vector<std::vector<int>>& spans)
      : family_(family), lattice_{family.dimension, 3} {
    for (const std::vector<int>& span : spans) nodes_.push_back(middle_of(span));
  }

  [[nodiscard]] std::array<Piece, 2> both_forms(int vertex, bool split) const {
    std::vector<int> neighbours = vertices_where(
        [&](unsigned bits) { return std::bitset<most_coordinates>(bits ^ family_.vertices[vertex]).count() == 2; });
    const Piece first = piece(corners(vertex, neighbours, split));
    std::swap(neighbours[0], neighbours[1]);
    return {first, piece(corners(vertex, neighbours, split))};
  }

 private:
  template <class Test>
  [[nodiscard]] std::vector<int> vertices_where(const Test& test) const {
    std::vector<int> found;
    for (std::size_t v = 0; v < family_.vertices.size(); ++v) {
      if (test(family_.vertices[v])) found.push_back(static_cast<int>(v));
    }
    return found;
  }

  [[nodiscard]] Point middle_of(const std::vector<int>& vertices) const {
    Point sum{};
    for (const int v : vertices) {
      for (int i = 0; i < most_coordinates; ++i) sum[i] += family_.vertices[v] >> i & 1U;
    }
    for (double& coordinate : sum) coordinate /= static_cast<double>(vertices.size());
    return sum;
  }

  /// The axes run from a vertex towards its neighbours. A part reaches the middles of the edges, faces and body.
  [[nodiscard]] std::vector<Point> corners(int vertex, const std::vector<int>& neighbours, bool split) const {
    const unsigned origin = family_.vertices[vertex];
    std::vector<Point> points;
    for (int c = 0; c < 1 << family_.dimension; ++c) {
      unsigned changed = 0;
      for (int axis = 0; axis < family_.dimension; ++axis) {
        if ((c >> axis & 1) != 0) changed |= origin ^ family_.vertices[neighbours[axis]];
      }
      points.push_back(middle_of(vertices_where(
          [&](unsigned bits) { return split ? (bits & ~(origin | changed)) == 0 : bits == (origin ^ changed); })));
    }
    return points;
  }

  /// 1 at its node, and 0 at all the nodes before it.
  [[nodiscard]] double bubble(int node, const Point& at) const {
    double product = 1;
    for (int i = 0; i < most_coordinates; ++i) product *= nodes_[node][i] > 0 ? at[i] / nodes_[node][i] : 1;
    return product;
  }

  [[nodiscard]] std::vector<Piece::Term> terms(const Point& at) const {
    std::vector<Piece::Term> found;
    for (int node = static_cast<int>(nodes_.size()) - 1; node >= 0; --node) {
      double weight = bubble(node, at);
      for (const Piece::Term& later : found) weight -= later.weight * bubble(node, nodes_[later.node]);
      // At corners the weights are such fractions, and neighbours of any shape must agree on them to the last bit.
      if (is_zero(weight - std::round(72 * weight) / 72)) weight = std::round(72 * weight) / 72;
      if (weight != 0) found.push_back({node, weight});
    }
    return found;
  }

  [[nodiscard]] Point inside(const std::vector<Point>& corners, int point) const {
    Point at{};
    for (std::size_t c = 0; c < corners.size(); ++c) {
      double weight = 1;
      for (int axis = 0; axis < lattice_.dimension; ++axis) {
        const double along = lattice_.indices(point)[axis] / 2.0;
        weight *= (c >> axis & 1U) != 0 ? along : 1 - along;
      }
      for (int i = 0; i < most_coordinates; ++i) at[i] += weight * corners[c][i];
    }
    return at;
  }

  [[nodiscard]] Piece piece(const std::vector<Point>& corners) const {
    Piece made;
    for (int point = 0; point < lattice_.size(); ++point) made.points.push_back(terms(inside(corners, point)));
    for (int face = 0; face < 2 * lattice_.dimension; ++face) {
      const Point centre = inside(corners, lattice_.on_face(face, lattice_.face_size() / 2));
      unsigned present = 0;
      for (int i = 0; i < most_coordinates; ++i) present |= is_zero(centre[i]) ? 0 : 1U << i;
      const std::vector<int> vertices = vertices_where([&](unsigned bits) { return (bits & ~present) == 0; });
      if (vertices.size() < family_.vertices.size()) made.faces[face] = vertices;
    }
    return made;
  }

  const Shape::Family& family_;
  Lattice lattice_;
  std::vector<Point> nodes_;
};

std::vector<Shape> make_shapes() {
  using Family = Shape::Family;
  const Family point{0, {0}, {}};
  const Family line{1, {1, 2}, {{0, 1}}};
  const Family triangle{2, {1, 2, 4}, {{0, 1}, {1, 2}, {2, 0}}};
  const Family quad{2, {5, 6, 10, 9}, {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 1, 2, 3}}};
  const Family tetrahedron{3, {1, 2, 4, 8}, {{0, 1}, {1, 2}, {0, 2}, {0, 3}, {2, 3}, {1, 3}}};
  // clang-format off
  const Family prism{3, {9, 10, 12, 17, 18, 20},
                     {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5},
                      {0, 1, 3, 4}, {0, 2, 3, 5}, {1, 2, 4, 5}}};
  const Family hex{3, {21, 22, 26, 25, 37, 38, 42, 41},
                   {{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7},
                    {0, 1, 2, 3}, {0, 1, 4, 5}, {0, 3, 4, 7}, {1, 2, 5, 6}, {2, 3, 6, 7}, {4, 5, 6, 7},
                    {0, 1, 2, 3, 4, 5, 6, 7}}};
  return {{5, hex, 8}, {17, hex, 20}, {12, hex, 27},
          {4, tetrahedron, 4}, {11, tetrahedron, 10},
          {6, prism, 6}, {18, prism, 15}, {13, prism, 18},
          {3, quad, 4}, {16, quad, 8}, {10, quad, 9},
          {2, triangle, 3}, {9, triangle, 6},
          {1, line, 2}, {8, line, 3}, {15, point, 1}};
  // clang-format on
}

}  // namespace

Shape::Shape(int type, const Family& family, int nodes)
    : type_(type), dimension_(family.dimension), vertices_(static_cast<int>(family.vertices.size())) {
  for (int node = 0; node < nodes; ++node) {
    spans_.push_back(node < vertices_ ? std::vector{node} : family.middles[node - vertices_]);
  }
  if (dimension_ < 2) return;
  const PieceMaker maker(family, spans_);
  if (!needs_splitting()) whole_.push_back(maker.both_forms(0, false));
  for (int vertex = 0; vertex < vertices_; ++vertex) parts_.push_back(maker.both_forms(vertex, true));
}

const Shape& shape_of(std::int64_t type) {
  static const std::vector<Shape> shapes = make_shapes();
  for (const Shape& shape : shapes) {
    if (shape.type() == type) return shape;
  }
  if (type == 7 || type == 14 || type == 19) {
    throw LineError(
        "pyramids cannot be split into hexes. Gmsh puts them where tetrahedra meet quads: mesh those surfaces with "
        "triangles (no Recombine), and use prisms for wall layers");
  }
  throw LineError(fmt::format(
      "element type {} is not supported: only those of first and second order are, so mesh with -order 2", type));
}

}  // namespace plenum::mesh::gmsh
