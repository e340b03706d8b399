// The seam between the choice of a kernel (operators.cpp) and its instantiations (one file per order).
#pragma once
#include <plenum/kernels/operators.hpp>

namespace plenum::kernels::detail {

/// Stands for the number of points per direction where that is known only at run time.
inline constexpr int any_size = 0;

/// Runs the kernel for N points per direction. For an interpolation N is the finer side, and the coarser one is
/// coarser_points(N).
template <int N, class Operator>
void run(const Operator& op, ElementRange range);

template <class Operator>
Layout layout_of(const Operator& op) {
  return op.elements.layout;
}
template <class T>
Layout layout_of(const FastDiagonalisation<T>& op) {
  return op.layout;
}
template <class T>
Layout layout_of(const Interpolation<T>& op) {
  return op.from;
}

}  // namespace plenum::kernels::detail

// The operators that a time step spends its time in get kernels for each order; the rest have only any_size ones.
#define PLENUM_COMPILED_OPERATORS(X) \
  X(Helmholtz<float>)                \
  X(Helmholtz<double>)               \
  X(Derivative<double>)              \
  X(WeakDivergence<double>)          \
  X(Advection<float>)                \
  X(Advection<double>)               \
  X(Interpolation<float>)            \
  X(FastDiagonalisation<float>)

#define PLENUM_OTHER_OPERATORS(X) \
  X(Derivative<float>)            \
  X(WeakDivergence<float>)        \
  X(CflRate<float>)               \
  X(CflRate<double>)              \
  X(Interpolation<double>)        \
  X(FastDiagonalisation<double>)
