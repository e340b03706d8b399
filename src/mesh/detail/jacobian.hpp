// The derivatives of an element's map from reference coordinates, at its nodes.
#pragma once
#include <plenum/mesh/detail/lattice.hpp>

namespace plenum::mesh {

class Jacobian {
 public:
  explicit Jacobian(const Mesh& mesh);

  void evaluate(int element);

  [[nodiscard]] const std::vector<double>& determinants() const { return determinants_; }
  /// The derivative of position along a reference axis. In 2-D the third is the unit vector along z.
  [[nodiscard]] Vector tangent(int axis, int node) const {
    const auto& along = derivatives_[axis];
    return {along[0][node], along[1][node], along[2][node]};
  }
  /// The determinant over the product of the tangents' lengths.
  [[nodiscard]] double scaled(int node) const {
    double squares = 1;
    for (int axis = 0; axis < 3; ++axis) squares *= dot(tangent(axis, node), tangent(axis, node));
    return squares > 0 ? determinants_[node] / std::sqrt(squares) : 0;
  }

 private:
  void differentiate(const double* values, int component);

  const Mesh& mesh_;
  Lattice lattice_;
  std::vector<double> matrix_;
  std::vector<double> transposed_;
  std::vector<double> centred_;
  /// [reference axis][component][node]
  std::array<std::array<std::vector<double>, 3>, 3> derivatives_;
  std::vector<double> determinants_;
};

}  // namespace plenum::mesh
