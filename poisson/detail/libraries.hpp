// The calls to other libraries. A build may lack either; it then refuses the methods that need it.
#pragma once
#include <functional>

namespace plenum::poisson::detail {

#ifdef PLENUM_HAVE_FFT
inline constexpr bool have_fft = true;
#else
inline constexpr bool have_fft = false;
#endif

#ifdef PLENUM_HAVE_KOKKOS_KERNELS
inline constexpr bool have_gemm = true;
#else
inline constexpr bool have_gemm = false;
#endif

/// Complex DFTs down the rows of an array with `lanes` values in each, of which each two are one complex number.
/// The arrays are apart and aligned to 64 bytes.
template <class T>
using Fft = std::function<void(T* in, T* out)>;

/// By cuFFT, or on a CPU by TileFft. Plans are not timed, so they are the same in every run.
template <class T>
Fft<T> plan_fft(int length, int lanes);

/// out = matrix in, by Kokkos Kernels. All three are stored row by row, and the matrix is square.
template <class T>
void gemm(int rows, int lanes, const T* matrix, const T* in, T* out);

}  // namespace plenum::poisson::detail
