// libxsmm, the baseline for small products. It is optional, and starts up only when first asked for a kernel.
#pragma once
#include <string>

namespace plenum::bench {

/// Called as kernel(a, b, c), on packed column-major matrices in host memory, from any thread.
template <class T>
using XsmmKernel = void (*)(const T* a, const T* b, T* c, ...);

enum class Update { overwrite, add };

/// The JIT kernel for C(n1 x n3) = A(n1 x n2) B(n2 x n3), or for C += A B, in float or double.
/// Null if Plenum was built without libxsmm, or libxsmm has no kernel for this CPU.
template <class T>
XsmmKernel<T> xsmm_kernel(int n1, int n2, int n3, Update update = Update::overwrite);

/// The version and the instruction set, which LIBXSMM_TARGET overrides.
std::string xsmm_description();

}  // namespace plenum::bench
