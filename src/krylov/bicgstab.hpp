// BiCGStab (Saad, Iterative Methods, 2nd ed., section 7.4.2), preconditioned on the right so that it sees the residual
// of A itself.
#pragma once
#include <limits>
#include <plenum/krylov/vectors.hpp>

namespace plenum::krylov {

/// With Unpreconditioned, the last is not used.
inline constexpr int bicgstab_work_vectors = 5;

/// In place of a preconditioner, this saves the copies that an identity would make.
struct Unpreconditioned {};

/// The solution may be summed in a wider type than the iteration runs in.
template <class Sum>
struct ScaledSolution {
  /// Gains `scale` times the solution.
  Sum* values;
  Sum scale = 1;
};

namespace detail {

template <class T>
struct BicgstabVectors {
  T* r;
  T* shadow;
  T* p;
  T* Ap;
  T* Ar;
};

/// shadow = p = r, and returns r . r.
template <class Space, class T>
double bicgstab_start(const Space& space, BicgstabVectors<T> v) {
  const auto weights = space.weights;
  return space.comm.sum(sum_each(
      "plenum::krylov::bicgstab::start", space.shape, KOKKOS_LAMBDA(At at) {
        const T value = v.shadow[at.i] = v.p[at.i] = v.r[at.i];
        return value * value * weights[at.point];
      }));
}

/// r -= alpha Ap, and returns r . r.
template <class Space, class T>
double bicgstab_half_step(const Space& space, BicgstabVectors<T> v, T alpha) {
  const auto weights = space.weights;
  return space.comm.sum(sum_each(
      "plenum::krylov::bicgstab::half_step", space.shape, KOKKOS_LAMBDA(At at) {
        const T value = v.r[at.i] -= alpha * v.Ap[at.i];
        return value * value * weights[at.point];
      }));
}

/// Ar . Ar, Ar . r, shadow . Ar and shadow . r, in one pass and one reduction.
template <class Space, class T>
std::array<double, 4> bicgstab_products(const Space& space, BicgstabVectors<T> v) {
  std::array<double, 4> sums{};
  const auto weights = space.weights;
  sum_each(
      "plenum::krylov::bicgstab::products", space.shape, 4,
      KOKKOS_LAMBDA(At at) {
        const T* left = at.pass < 2 ? v.Ar : v.shadow;
        const T* right = at.pass % 2 == 0 ? v.Ar : v.r;
        return left[at.i] * right[at.i] * weights[at.point];
      },
      sums.data());
  space.comm.reduce(Reduction::sum, sums.data(), 4);
  return sums;
}

/// x += owed p + omega step, r -= omega Ar and p = r + beta (p - omega Ap). `step` may be r.
template <class T, class Sum>
void bicgstab_full_step(Shape shape, BicgstabVectors<T> v, ScaledSolution<Sum> x, const T* step, T owed, T omega,
                        T beta) {
  const Sum along_p = x.scale * owed;
  const Sum along_step = x.scale * omega;
  for_each(
      "plenum::krylov::bicgstab::full_step", shape, KOKKOS_LAMBDA(At at) {
        const T p = v.p[at.i];
        x.values[at.i] += along_p * p + along_step * step[at.i];
        const T r = v.r[at.i] -= omega * v.Ar[at.i];
        v.p[at.i] = r + beta * (p - omega * v.Ap[at.i]);
      });
}

template <class Preconditioner, class T>
const T* preconditioned(const Preconditioner& M, const T* in, T* out) {
  M(in, out);
  return out;
}

template <class T>
const T* preconditioned(const Unpreconditioned& /*M*/, const T* in, T* /*out*/) {
  return in;
}

/// The step that minimises the residual, unless that is so short that the next direction would be lost in round-off.
inline double stabilising_step(double ArAr, double Ar_r, double rr) {
  constexpr double least_cosine = 0.01;
  return std::copysign(std::max(std::abs(Ar_r / ArAr), least_cosine * std::sqrt(rr / ArAr)), Ar_r);
}

/// Iterates until `result` says to stop, and returns false, or until the recurrence breaks down.
template <class Space, class T, class Sum, class Operator, class Preconditioner>
bool bicgstab_cycle(const Space& space, const Operator& A, const Preconditioner& M, BicgstabVectors<T> v,
                    ScaledSolution<Sum> x, T* z, const Stopping& stop, Result& result) {
  constexpr double epsilon = std::numeric_limits<T>::epsilon();
  double rho = bicgstab_start(space, v);
  const double shadow_norm = std::sqrt(rho);
  if (!result.continues(shadow_norm, stop)) return false;
  while (true) {
    const T* step = preconditioned(M, v.p, z);
    A(step, v.Ap);
    const auto alpha = static_cast<T>(rho / space.dot(v.shadow, v.Ap));
    if (!std::isfinite(alpha)) return true;
    const double rr = bicgstab_half_step(space, v, alpha);
    ++result.iterations;
    const bool more = result.continues(std::sqrt(rr), {stop.target, result.iterations + 1});
    // Without a preconditioner the step is p, and can wait for the pass that reads p anyway.
    const T owed = more && step == v.p ? alpha : 0;
    if (owed == 0) add(space.shape, x.scale * alpha, step, x.values);
    if (!more) return false;

    step = preconditioned(M, v.r, z);
    A(step, v.Ar);
    const auto [ArAr, Ar_r, shadow_Ar, shadow_r] = bicgstab_products(space, v);
    const double omega = ArAr > 0 ? static_cast<T>(stabilising_step(ArAr, Ar_r, rr)) : 0;
    const double next_rho = shadow_r - omega * shadow_Ar;
    const double beta = omega == 0 ? 0 : next_rho / rho * alpha / omega;
    bicgstab_full_step(space.shape, v, x, step, owed, static_cast<T>(omega), static_cast<T>(beta));
    // The norm follows from the products, unless they cancel.
    const double left = rr - omega * (2 * Ar_r - omega * ArAr);
    if (!result.continues(left > 1e4 * epsilon * rr ? std::sqrt(left) : space.norm(v.r), stop)) return false;
    rho = next_rho;
    if (omega == 0 || std::abs(rho) < 1e-3 * epsilon * shadow_norm * result.residual) return true;
  }
}

}  // namespace detail

/// Adds the solution of A e = r to x, leaving the residual in r. After a breakdown it starts again from the present
/// residual, and gives up only if that breaks down at once.
/// Each iteration makes three reductions and moves 20 values per unknown besides A and M, or 16 with Unpreconditioned.
/// The work vectors are `size` apart.
template <class Space, class T, class Sum, class Operator, class Preconditioner>
Result bicgstab(const Space& space, const Operator& A, const Preconditioner& M, T* r, ScaledSolution<Sum> x, T* work,
                Index size, const Stopping& stop) {
  const detail::BicgstabVectors<T> vectors{r, work, work + size, work + 2 * size, work + 3 * size};
  Result result;
  for (int before = 0; detail::bicgstab_cycle(space, A, M, vectors, x, work + 4 * size, stop, result);
       before = result.iterations) {
    if (result.iterations == before) return {Outcome::breakdown, before, result.first_residual, result.residual};
  }
  return result;
}

template <class Space, class T, class Operator, class Preconditioner>
Result bicgstab(const Space& space, const Operator& A, const Preconditioner& M, T* r, T* x, T* work,
                const Stopping& stop) {
  return bicgstab(space, A, M, r, ScaledSolution<T>{x}, work, space.size(), stop);
}

}  // namespace plenum::krylov
