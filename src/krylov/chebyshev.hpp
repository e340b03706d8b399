// Smoothing by Chebyshev polynomials of the fourth kind (Lottes, Optimal polynomial smoothers for multigrid V-cycles,
// 2023), which need only an upper bound on the spectrum.
#pragma once
#include <plenum/krylov/vectors.hpp>

namespace plenum::krylov {

/// A step's update is `keep` times the one before plus `take` times the smoothed residual.
struct ChebyshevStep {
  double keep;
  double take;
};

inline ChebyshevStep chebyshev_step(int step, double spectral_bound) {
  return {step == 0 ? 0 : (2.0 * step - 1) / (2 * step + 3), (8.0 * step + 4) / ((2 * step + 3) * spectral_bound)};
}

/// The iteration matrix is W S A, where the smoother S is followed by the diagonal weights W.
template <class T>
struct ChebyshevWork {
  Shape shape;
  const T* weights;
  double spectral_bound;
  /// The last update of the solution. It is not yet taken off the residual when smoothing ends.
  T* direction;
  T* scratch;
};

namespace detail {

template <class T>
void chebyshev_update(const ChebyshevWork<T>& work, int step, T* x) {
  const auto keep = static_cast<T>(chebyshev_step(step, work.spectral_bound).keep);
  const auto take = static_cast<T>(chebyshev_step(step, work.spectral_bound).take);
  const T* weights = work.weights;
  const T* smoothed = work.scratch;
  T* direction = work.direction;
  for_each(
      "plenum::krylov::chebyshev", work.shape, KOKKOS_LAMBDA(At at) {
        const T fresh = take * weights[at.point] * smoothed[at.i];
        const T update = step == 0 ? fresh : fresh + keep * direction[at.i];
        direction[at.i] = update;
        x[at.i] = step == 0 ? update : x[at.i] + update;
      });
}

}  // namespace detail

/// Takes `degree` steps from x = 0. smooth(step, out) must set out = S r, having first taken A direction off the
/// residual r unless step is 0; leaving that to the caller lets it fuse the two.
template <class T, class Smooth>
void chebyshev(const ChebyshevWork<T>& work, const Smooth& smooth, int degree, T* x) {
  for (int step = 0; step < degree; ++step) {
    smooth(step, work.scratch);
    detail::chebyshev_update(work, step, x);
  }
}

/// The largest eigenvalue of an operator, by power iteration from x, which it overwrites.
template <class T, class Operator>
double largest_eigenvalue(const VectorSpace<T>& space, const Operator& A, int iterations, T* x, T* work) {
  double length = space.norm(x);
  for (int k = 0; k < iterations && length > 0; ++k) {
    assign(space.shape, 1 / length, x, work);
    A(work, x);
    length = space.norm(x);
  }
  return length;
}

}  // namespace plenum::krylov
