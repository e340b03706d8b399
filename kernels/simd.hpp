// The CPU's vector registers, as a type with arithmetic operators.
#pragma once

namespace plenum::kernels {

#if defined(__AVX512F__)
inline constexpr int vector_bytes = 64;
inline constexpr int vector_registers = 32;
#elif defined(__AVX__)
inline constexpr int vector_bytes = 32;
inline constexpr int vector_registers = 16;
#else
// SSE2, NEON and VSX; on anything else the compiler falls back to scalars.
inline constexpr int vector_bytes = 16;
inline constexpr int vector_registers = 16;
#endif

template <class T, int Bytes>
struct VectorOf {
  typedef T Aligned __attribute__((vector_size(Bytes)));                        // NOLINT(modernize-use-using)
  typedef T Unaligned __attribute__((vector_size(Bytes), aligned(sizeof(T))));  // NOLINT(modernize-use-using)
};

/// For host code only.
template <class T, int Bytes = vector_bytes>
using Vector = typename VectorOf<T, Bytes>::Aligned;

}  // namespace plenum::kernels
