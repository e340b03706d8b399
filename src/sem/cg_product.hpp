// The Helmholtz operator as krylov::cg takes it.
#pragma once
#include <plenum/krylov/cg.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {

/// `helmholtz` takes p to A p, which is left without constraints. The direction is continuous and meets them, so its
/// curvature is the sum of the elements' own.
template <class T, class Diagonal>
double cg_product(const Space& space, const kernels::Helmholtz<T>& helmholtz,
                  const krylov::Direction<T, Diagonal>& direction) {
  double curvature = 0;
  const auto produce = [&](ElementRange range) {
    const Index begin = space.layout.index(range.begin, 0);
    const Index end = space.layout.index(range.end, 0);
    direction.turn(begin, end);
    apply(helmholtz, range);
    curvature += direction.curvature(begin, end);
  };
  space.sum_vector_after(produce, helmholtz.components, helmholtz.out);
  return curvature;
}

}  // namespace plenum::sem
