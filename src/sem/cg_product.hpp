// The Helmholtz operator as krylov::cg takes it.
#pragma once
#include <plenum/krylov/cg.hpp>
#include <plenum/sem/constraints.hpp>

namespace plenum::sem {

/// `helmholtz` takes p to A p. The direction is continuous and meets the constraints, so its curvature is the sum of
/// the elements' own.
template <class T, class Diagonal>
double cg_product(const Space& space, const kernels::Helmholtz<T>& helmholtz, const Constraints& constraints,
                  const krylov::Direction<T, Diagonal>& direction) {
  double curvature = 0;
  const auto produce = [&](ElementRange range) {
    if (range.begin == range.end) return;
    const Index begin = space.layout.index(range.begin, 0);
    const Index end = space.layout.index(range.end, 0);
    direction.turn(begin, end);
    apply(helmholtz, range);
    curvature += direction.curvature(begin, end);
  };
  space.sum_vector_after(produce, helmholtz.components, helmholtz.out);
  constraints.apply(direction.shape, helmholtz.out);
  return curvature;
}

}  // namespace plenum::sem
