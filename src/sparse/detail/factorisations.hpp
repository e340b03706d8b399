// Preconditioners that work by triangular solves. Making one is collective.
#pragma once
#include <plenum/sparse/detail/iteration.hpp>
#include <plenum/sparse/detail/ldu_operator.hpp>

namespace plenum::sparse::detail {

// These three leave out the couplings between ranks. Each is symmetric if the matrix is.

/// A forward and a backward sweep.
std::unique_ptr<Approximation> make_gauss_seidel(const Matrix& matrix);
/// Incomplete LU that changes only the diagonal.
std::unique_ptr<Approximation> make_dilu(const Matrix& matrix);
/// Incomplete LU on the pattern of the faces.
std::unique_ptr<Approximation> make_ilu0(const Matrix& matrix);

/// Banded LU on one rank. It gives one of the solutions of a consistent singular system.
/// Throws a ComputationError if that would take more than a few seconds or a few hundred megabytes.
std::unique_ptr<Approximation> make_direct(const Matrix& matrix);

/// BiCGStab or CG with DILU in float, for matrices of modest condition. It must be made again when the values change.
/// Null where sweeps go by colours, as on a GPU.
std::unique_ptr<Iteration> make_float_dilu(const Matrix& matrix, const LduOperator& product, Method method);

}  // namespace plenum::sparse::detail
