// One-dimensional operators in the form that element kernels use.
#pragma once
#include <plenum/kernels/layout.hpp>

namespace plenum::kernels {

/// Splits a row-major matrix that is symmetric or antisymmetric about its centre into the parts that act on the even
/// and the odd half of a line. Only the upper rows are kept, so a product needs half the multiplications.
template <class T>
Array<T> fold(const std::vector<double>& matrix, int rows, int columns);

std::vector<double> transpose(const std::vector<double>& matrix, int rows, int columns);

/// Device pointers into a Basis. Matrices are folded.
template <class T>
struct BasisView {
  const T* weights;
  /// One over the local distance between nodes.
  const T* inverse_spacing;
  const T* derivative;
  /// W^-1 D^T W, so that the weights W can be applied once, after all contractions.
  const T* derivative_adjoint;
  const T* to_gauss;
  const T* derivative_to_gauss;
  /// The transpose of to_gauss, times the Gauss weights.
  const T* from_gauss;
};

/// The Lagrange basis on n Gauss-Lobatto-Legendre points.
template <class T>
class Basis {
 public:
  explicit Basis(int n);
  [[nodiscard]] const BasisView<T>& view() const { return view_; }

 private:
  const T* keep(Array<T> array) { return arrays_.emplace_back(std::move(array)).data(); }

  std::vector<Array<T>> arrays_;
  BasisView<T> view_{};
};

}  // namespace plenum::kernels
