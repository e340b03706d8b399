// Fields that any stage of a step may overwrite.
#pragma once
#include <plenum/sem/elliptic_solver.hpp>

namespace plenum::sem {

struct FlowWork {
  /// `largest` is the fluid's space, or the one that covers the solids too.
  FlowWork(const Space& fluid, const Space& largest, bool has_scalars)
      : momentum(fluid.make_field("plenum::sem::momentum", fluid.dimension())),
        first(fluid.make_field("plenum::sem::first", fluid.dimension())),
        second(fluid.make_field("plenum::sem::second", fluid.dimension())),
        pool(largest.make_field("plenum::sem::pool", pool_size(fluid.dimension(), has_scalars))),
        tail_points_(largest.points()),
        tail_(pool.data() + fluid.dimension() * fluid.dimension() * largest.points()) {}

  /// Doubles per point. Advection takes the velocity, and three fields for each component that it carries at once.
  static int pool_size(int dimension, bool has_scalars) {
    return std::max(dimension + 3 * (dimension + (has_scalars ? 1 : 0)), (EllipticSolver::work_floats() + 1) / 2);
  }

  template <class T>
  [[nodiscard]] T* pooled() const {
    return reinterpret_cast<T*>(pool.data());
  }
  /// Scalar fields of the largest space in the pool, beyond the room for a velocity gradient. There are three, and five
  /// if the flow has scalars.
  [[nodiscard]] double* tail(int field = 0) const { return tail_ + field * tail_points_; }

  Array<double> momentum;
  Array<double> first;
  Array<double> second;
  /// Advection, the velocity gradient and the Krylov methods take turns with this.
  Array<double> pool;

 private:
  Index tail_points_;
  double* tail_;
};

}  // namespace plenum::sem
