// Index arithmetic on the tensor-product points of one element.
#pragma once
#include <plenum/mesh/detail/vector.hpp>
#include <plenum/mesh/mesh.hpp>

namespace plenum::mesh {

/// How a face lies on its partner. Bit 2 swaps the face's two axes; then bits 0 and 1 reverse the first and second.
using Orientation = std::uint8_t;

/// `side` points along each axis, with the first axis running fastest. A face's own axes are the element's other
/// ones, in rising order.
struct Lattice {
  int dimension;
  int side;

  [[nodiscard]] int layers() const { return dimension == 3 ? side : 1; }
  [[nodiscard]] int size() const { return side * face_size(); }
  [[nodiscard]] int face_size() const { return side * layers(); }
  [[nodiscard]] int orientations() const { return dimension == 3 ? 8 : 2; }
  [[nodiscard]] int stride(int axis) const { return std::array<int, 3>{1, side, side * side}[axis]; }
  [[nodiscard]] std::array<int, 3> indices(int point) const {
    return {point % side, point / side % side, point / (side * side)};
  }

  /// The point at a corner, which is numbered in tensor order.
  [[nodiscard]] int corner(int c) const { return (side - 1) * (c % 2 + side * (c / 2 % 2 + side * (c / 4))); }

  /// The element's point that is point `at` of a face.
  [[nodiscard]] int on_face(int face, int at) const {
    const int normal = face / 2;
    return face % 2 * (side - 1) * stride(normal) + at % side * stride(normal == 0 ? 1 : 0) +
           at / side * stride(normal == 2 ? 1 : 2);
  }

  /// The point of the partner face that coincides with point `at` of a face.
  [[nodiscard]] int turned(Orientation orientation, int at) const {
    int u = at % side;
    int v = at / side;
    if ((orientation & 4U) != 0) std::swap(u, v);
    if ((orientation & 1U) != 0) u = side - 1 - u;
    if ((orientation & 2U) != 0) v = side - 1 - v;
    return u + side * v;
  }
};

inline Lattice nodes_of(const Mesh& mesh) { return {mesh.dimension, mesh.order + 1}; }

/// Reads or writes one element's part of an array laid out like Mesh::coordinates.
template <class Real>
class ElementNodes {
 public:
  ElementNodes(Real* coordinates, Lattice lattice, std::size_t element)
      : dimension_(lattice.dimension), size_(lattice.size()), values_(coordinates + element * dimension_ * size_) {}

  [[nodiscard]] Real* component(int axis) const { return values_ + axis * size_; }
  [[nodiscard]] Vector operator[](int node) const {
    return {component(0)[node], component(1)[node], dimension_ == 3 ? component(2)[node] : 0};
  }
  void set(int node, const Vector& to) const {
    component(0)[node] = to[0];
    component(1)[node] = to[1];
    if (dimension_ == 3) component(2)[node] = to[2];
  }

 private:
  int dimension_;
  std::ptrdiff_t size_;
  Real* values_;
};

inline ElementNodes<const double> element_nodes(const Mesh& mesh, int element) {
  return {mesh.coordinates.data(), nodes_of(mesh), static_cast<std::size_t>(element)};
}

}  // namespace plenum::mesh
