// Element operators. Each is a plain struct of device pointers, run by apply(). None sums over shared nodes.
// A field of several components holds them one after another. B is the diagonal mass matrix of an element.
#pragma once
#include <plenum/kernels/basis.hpp>
#include <plenum/kernels/table.hpp>

namespace plenum::kernels {

/// What operators know of the elements. With J the Jacobian and r the reference coordinates, the tables hold:
template <class T>
struct Elements {
  Layout layout;
  BasisView<T> basis;
  TableView<T> jacobian;   ///< J
  TableView<T> metrics;    ///< J dr_a/dx_b at [a * dimension + b]
  TableView<T> stiffness;  ///< J grad r_a . grad r_b at [symmetric_index(a, b)]
};

/// The diagonal first, then (0,1), (0,2), (1,2).
KOKKOS_INLINE_FUNCTION constexpr int symmetric_index(int dimension, int a, int b) {
  return a == b ? a : dimension + a + b - 1;
}
KOKKOS_INLINE_FUNCTION constexpr int symmetric_count(int dimension) { return dimension * (dimension + 1) / 2; }

/// out = base + (diffusion K + reaction B) in, for each component.
template <class T>
struct Helmholtz {
  using Real = T;
  Elements<T> elements;
  T diffusion;
  T reaction;
  int components;
  const T* in;
  T* out;
  /// Optional. It may be `out`.
  const T* base = nullptr;
  /// Optional scalar fields that multiply the two coefficients.
  const T* diffusion_field = nullptr;
  const T* reaction_field = nullptr;
};

enum class DerivativeKind {
  gradient,
  divergence,
  /// In 2-D: of a vector in the plane, giving a scalar.
  curl,
  /// In 2-D only: of a scalar normal to the plane, giving a vector.
  curl_of_normal
};

/// out = base + scale B derivative(in); without `weighted`, J stands for B.
template <class T>
struct Derivative {
  using Real = T;
  Elements<T> elements;
  DerivativeKind kind;
  const T* in;
  T* out;
  T scale = 1;
  /// Optional. It may be `out`.
  const T* base = nullptr;
  bool weighted = true;
};

/// out = the integral of grad(basis function) . in, which is the transpose of the gradient.
template <class T>
struct WeakDivergence {
  using Real = T;
  Elements<T> elements;
  const T* in;
  T* out;
};

/// out = the integral of (basis function) velocity . grad(in), without aliasing, for each component.
template <class T>
struct Advection {
  using Real = T;
  Elements<T> elements;
  const T* velocity;
  int components;
  const T* in;
  T* out;
};

/// out = the CFL number of a unit step, node by node.
template <class T>
struct CflRate {
  using Real = T;
  Elements<T> elements;
  const T* velocity;
  T* out;
};

/// out = base + (matrix applied along every axis) in. The matrix is folded and symmetric about its centre.
template <class T>
struct Interpolation {
  using Real = T;
  Layout from;
  int to_points;
  const T* matrix;
  const T* in;
  T* out;
  /// Optional. It may be `out`.
  const T* base = nullptr;
  /// Optional field that multiplies `in`.
  const T* in_weight = nullptr;
};

/// out = S (sum of the axes' eigenvalues)^-1 S^T in, where S is the tensor product of the axes' eigenvectors.
template <class T>
struct FastDiagonalisation {
  using Real = T;
  Layout layout;
  /// From pack_by_group. Per element and axis: n x n eigenvectors as [node][mode], then n eigenvalues.
  const T* eigensystems;
  const T* in;
  T* out;
};

/// Where value k of an element's `count` constants belongs, in an array that kernels read a group at a time.
template <class T>
KOKKOS_INLINE_FUNCTION Index pack_by_group(int element, int count, int k) {
  return (Index{element / group_size<T>} * count + k) * group_size<T> + element % group_size<T>;
}

/// Runs one of the operators above, in float or double. Orders in PLENUM_ORDERS use kernels compiled for them.
template <class Operator>
void apply(const Operator& op, ElementRange range);

}  // namespace plenum::kernels
