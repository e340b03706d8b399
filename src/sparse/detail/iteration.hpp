// The parts that a Solver is put together from. Vectors hold this rank's rows, in device memory.
#pragma once
#include <memory>
#include <plenum/krylov/vectors.hpp>
#include <plenum/sparse/matrix.hpp>
#include <plenum/sparse/settings.hpp>

namespace plenum::sparse::detail {

/// A preconditioner. Making one is collective; if the matrix does not allow it (a zero pivot, say), that throws a
/// ComputationError on every rank, which names the row.
class Approximation {
 public:
  virtual ~Approximation() = default;
  /// z is roughly A^-1 r. `size` is near the norm of r, so that work in float can be scaled into range.
  virtual void apply(const double* r, double size, double* z) = 0;
};

/// A Krylov method with its preconditioner and work vectors.
class Iteration {
 public:
  virtual ~Iteration() = default;
  /// Adds roughly A^-1 r to x, and overwrites r, whose norm is `size`. It may stop short of the target with the
  /// outcome `converged`, where its precision ends: the Solver recomputes the residual and calls again.
  virtual krylov::Result improve(double* r, double size, double* x, const krylov::Stopping& stop) = 0;
};

}  // namespace plenum::sparse::detail
