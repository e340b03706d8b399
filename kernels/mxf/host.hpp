// One small matrix product on the calling thread, over pointers to host memory.
#pragma once

namespace plenum::kernels {

/// C(n1 x n3) = A(n1 x n2) B(n2 x n3), packed and column-major, with the arguments of Nek5000's mxm.
/// No alignment is needed, and nothing outside the three matrices is touched. C must not overlap A or B.
/// A negative extent throws std::invalid_argument.
void mxf(const double* a, int n1, const double* b, int n2, double* c, int n3);
void mxf(const float* a, int n1, const float* b, int n2, float* c, int n3);

template <class T>
using MxfKernel = void (*)(const T* a, int n1, const T* b, int n2, T* c, int n3);

/// The function that mxf would call for these extents, and that must be called with them. For use outside a loop.
template <class T>
MxfKernel<T> mxf_kernel(int n1, int n2, int n3);

}  // namespace plenum::kernels
