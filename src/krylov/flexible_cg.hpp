// Conjugate gradients with any preconditioner, also one that rounding makes slightly unsymmetric or variable (Notay,
// Flexible conjugate gradients, SIAM J. Sci. Comput. 22, 2000, with one direction kept).
#pragma once
#include <plenum/krylov/vectors.hpp>

namespace plenum::krylov {

/// The solution may be summed in a wider type than the iteration runs in.
template <class T, class Sum = T>
struct CgVectors {
  T* r;
  T* p;
  /// Gains `scale` times the solution.
  Sum* x;
  double scale = 1;
  /// Of the last direction. Left in place, they let a call with a corrected residual go on without a restart.
  const T* Ap = nullptr;
  double curvature = 0;
};

/// After very few iterations the last direction is most of the solution, and a corrected residual lies along it.
inline bool is_worth_resuming(const Result& result) {
  return result.outcome == Outcome::converged && result.iterations > 2;
}

namespace detail {

/// x += alpha p and r -= alpha Ap, and returns r . r.
template <class T, class Weights, class Sum>
double advance(const VectorSpace<T, Weights>& space, double alpha, const T* Ap, CgVectors<T, Sum> vectors) {
  const Weights weights = space.weights;
  const auto step = static_cast<T>(alpha);
  const auto scaled_step = static_cast<Sum>(vectors.scale * step);
  return space.comm.sum(sum_each(
      "plenum::krylov::flexible_cg::advance", space.shape, KOKKOS_LAMBDA(At at) {
        vectors.x[at.i] += scaled_step * vectors.p[at.i];
        const T value = vectors.r[at.i] -= step * Ap[at.i];
        return weights[at.point] * value * value;
      }));
}

}  // namespace detail

/// Adds the solution of A e = r to x, leaving the residual in r, whose norm is given. A must be symmetric and definite
/// or semi-definite, of either sign. A(p) and M(r, norm) return their results in vectors of their own.
/// Each iteration moves 14 values per unknown besides A and M.
template <class T, class Weights, class Sum, class Operator, class Preconditioner>
Result flexible_cg(const VectorSpace<T, Weights>& space, const Operator& A, const Preconditioner& M,
                   CgVectors<T, Sum>& vectors, double norm, const Stopping& stop) {
  Result result;
  const T*& Ap = vectors.Ap;
  double& curvature = vectors.curvature;
  for (; result.continues(norm, stop); ++result.iterations) {
    const T* z = M(vectors.r, norm);
    const Coefficients<double> products = space.dots_with({vectors.r, Ap}, Ap == nullptr ? 1 : 2, z);
    space.combine(z, 1, {{1}}, Ap == nullptr ? 0 : -products[1] / curvature, vectors.p);
    Ap = A(vectors.p);
    curvature = space.dot(vectors.p, Ap);
    const double alpha = products[0] / curvature;
    if (!(alpha > 0 && std::isfinite(alpha)))
      return {Outcome::breakdown, result.iterations, result.first_residual, norm};
    norm = std::sqrt(detail::advance(space, alpha, Ap, vectors));
  }
  return result;
}

}  // namespace plenum::krylov
