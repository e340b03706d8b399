// Conjugate gradients with a diagonal preconditioner (Saad, Iterative Methods, 2nd ed., section 9.2).
#pragma once
#include <plenum/krylov/vectors.hpp>
#include <utility>

namespace plenum::krylov {

inline constexpr int cg_work_vectors = 2;

namespace detail {

/// r -= alpha Ap, and returns r . D^-1 r.
template <class T, class Weights, class Diagonal>
double reduce_residual(const VectorSpace<T, Weights>& space, Diagonal inverse_diagonal, T alpha, const T* Ap, T* r) {
  const Weights weights = space.weights;
  return space.comm.sum(sum_each(
      "plenum::krylov::cg::residual", space.shape, KOKKOS_LAMBDA(At at) {
        const T value = r[at.i] -= alpha * Ap[at.i];
        return value * inverse_diagonal[at.point] * value * weights[at.point];
      }));
}

/// x = 0, and returns r . D^-1 r.
template <class T, class Weights, class Diagonal>
double start(const VectorSpace<T, Weights>& space, Diagonal inverse_diagonal, const T* r, T* x) {
  const Weights weights = space.weights;
  return space.comm.sum(sum_each(
      "plenum::krylov::cg::start", space.shape, KOKKOS_LAMBDA(At at) {
        x[at.i] = 0;
        return r[at.i] * inverse_diagonal[at.point] * r[at.i] * weights[at.point];
      }));
}

}  // namespace detail

/// CG's next direction p. The operator has it made a stretch of points at a time, so that p and A p are in cache for
/// all that is done with them.
template <class T, class Diagonal>
struct Direction {
  Shape shape;
  Diagonal inverse_diagonal;
  const T* r;
  T* x;
  T* p;
  T* Ap;
  T alpha = 0;
  T beta = 0;
  bool first = true;

  /// At points [begin, end): x += alpha p, which was put off to save a pass, and then p = D^-1 r + beta p.
  void turn(Index begin, Index end) const {
    const Direction d = *this;
    const Shape stretch{end - begin, shape.components};
    if (first) {
      return for_each(
          "plenum::krylov::cg::first", stretch, KOKKOS_LAMBDA(At at) {
            const Index i = at.component * d.shape.points + begin + at.point;
            d.p[i] = d.inverse_diagonal[begin + at.point] * d.r[i];
          });
    }
    for_each(
        "plenum::krylov::cg::turn", stretch, KOKKOS_LAMBDA(At at) {
          const Index i = at.component * d.shape.points + begin + at.point;
          d.x[i] += d.alpha * d.p[i];
          d.p[i] = d.inverse_diagonal[begin + at.point] * d.r[i] + d.beta * d.p[i];
        });
  }

  /// Their part of p . A p, without weights: for points that are stored several times, before A p is summed over those.
  [[nodiscard]] double curvature(Index begin, Index end) const {
    const Direction d = *this;
    return sum_each(
        "plenum::krylov::cg::curvature", {end - begin, shape.components}, KOKKOS_LAMBDA(At at) {
          const Index i = at.component * d.shape.points + begin + at.point;
          return d.p[i] * d.Ap[i];
        });
  }
};

/// Solves A x = r from a zero guess, leaving the residual in r. A must be symmetric and positive (semi-)definite.
/// A(direction) turns a Direction at all points, multiplies it, and returns this rank's part of the curvature.
/// The residual norm is sqrt(r . D^-1 r). Each iteration moves 9 values per unknown, A p included.
/// `inverse_diagonal` is a pointer, or Unweighted for no preconditioner.
template <class T, class Weights, class Operator, class Diagonal>
Result cg(const VectorSpace<T, Weights>& space, const Operator& A, Diagonal inverse_diagonal, T* r, T* x, T* work,
          const Stopping& stop) {
  Direction<T, Diagonal> direction{space.shape, inverse_diagonal, r, x, work, work + space.size()};
  Result result;
  double rz = detail::start(space, inverse_diagonal, r, x);
  for (; result.continues(std::sqrt(rz), stop); ++result.iterations) {
    const double curvature = space.comm.sum(A(direction));
    if (!(curvature > 0)) return {Outcome::breakdown, result.iterations, result.first_residual, result.residual};
    direction.alpha = static_cast<T>(rz / curvature);
    const double rz_before =
        std::exchange(rz, detail::reduce_residual(space, inverse_diagonal, direction.alpha, direction.Ap, r));
    direction.beta = static_cast<T>(rz / rz_before);
    direction.first = false;
  }
  if (!direction.first) add(space.shape, direction.alpha, direction.p, x);
  return result;
}

}  // namespace plenum::krylov
