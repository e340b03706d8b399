// The curved elements of a space as maps from reference coordinates, on the host, for set-up work.
#pragma once
#include <plenum/sem/space.hpp>

namespace plenum::sem {

/// The Lagrange polynomials on Gauss-Lobatto-Legendre points, at any place.
class LineBasis {
 public:
  using Values = std::array<double, kernels::max_order + 1>;

  explicit LineBasis(int n);

  /// Exactly one and zeros within round-off of a node.
  [[nodiscard]] Values values(double at) const;
  /// The derivatives at the place that has these values.
  [[nodiscard]] Values slopes(const Values& values) const;

  int n;
  std::vector<double> nodes;
  std::vector<double> weights;
  /// [node][polynomial]
  std::vector<double> derivative;

 private:
  std::vector<double> barycentric_;
};

/// A point of an element. In 2-D the third tangent is the unit vector along z.
struct Frame {
  Vector3 position{};
  /// The derivatives of the position along each reference axis.
  std::array<Vector3, 3> tangents{};

  [[nodiscard]] double jacobian() const;
  /// The gradient of one reference coordinate.
  [[nodiscard]] Vector3 gradient(int axis) const;
};

class ElementShapes {
 public:
  explicit ElementShapes(const Space& space);

  [[nodiscard]] Vector3 position(int element, int node) const;
  [[nodiscard]] Frame frame(int element, const Vector3& reference) const;
  [[nodiscard]] Vector3 reference_of(int node) const;

  Layout layout;
  /// Without the padding.
  int elements;
  LineBasis basis;

 private:
  std::vector<double> coordinates_;
};

}  // namespace plenum::sem
