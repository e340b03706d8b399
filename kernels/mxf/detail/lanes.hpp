// How consecutive rows of a column move between memory and one vector register.
#pragma once
#include <cstring>
#include <plenum/kernels/simd.hpp>
#include <type_traits>

#ifdef __AVX512VL__
#include <immintrin.h>
#endif

namespace plenum::kernels::detail {

template <class T>
inline constexpr int native_width = vector_bytes / sizeof(T);

/// Every lane holds a row. This needs nothing but the compiler's vector type, so it serves on any CPU.
template <class T, int Width>
struct WholeLanes {
  static constexpr int width = Width;
  using Register = std::conditional_t<Width == 1, T, Vector<T, Width * sizeof(T)>>;

  static constexpr int rows() { return Width; }
  static Register load(const T* from) {
    Register value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  static void store(T* to, Register value) { std::memcpy(to, &value, sizeof value); }
};

/// Only the first lanes hold rows, and memory past them is not touched.
template <class T, int Width>
struct MaskedLanes;

#ifdef __AVX512VL__

constexpr bool has_masks(int width) { return width >= 8; }

template <class T, int Width>
struct MaskedLanes {
  static constexpr int width = Width;
  using Register = Vector<T, Width * sizeof(T)>;
  int count;

  [[nodiscard]] constexpr int rows() const { return count; }
  [[nodiscard]] unsigned mask() const { return (1U << count) - 1; }

  Register load(const T* from) const {
    if constexpr (std::is_same_v<T, double>) {
      return _mm512_maskz_loadu_pd(mask(), from);
    } else if constexpr (Width == 16) {
      return _mm512_maskz_loadu_ps(mask(), from);
    } else {
      return _mm256_maskz_loadu_ps(mask(), from);
    }
  }
  void store(T* to, Register value) const {
    if constexpr (std::is_same_v<T, double>) {
      _mm512_mask_storeu_pd(to, mask(), value);
    } else if constexpr (Width == 16) {
      _mm512_mask_storeu_ps(to, mask(), value);
    } else {
      _mm256_mask_storeu_ps(to, mask(), value);
    }
  }
};

#else

// AVX2 has masked stores too, but they are slow on many CPUs, so two narrow registers overlap instead.
constexpr bool has_masks(int /*width*/) { return false; }

#endif

}  // namespace plenum::kernels::detail
