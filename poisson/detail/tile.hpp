// A tile holds a few lines side by side, one to a SIMD lane: row i has value i of each. It stays in a CPU's first-level
// cache while it is transformed, and no step on it needs to know which axis the lines run along.
#pragma once
#include <cstring>
#include <plenum/kernels/simd.hpp>
#include <plenum/poisson/detail/eigenbasis.hpp>
#include <utility>

namespace plenum::poisson::detail {

using kernels::Vector;

template <class T>
inline constexpr int vector_lanes = kernels::vector_bytes / sizeof(T);
inline constexpr int tile_vectors = 2;
template <class T>
inline constexpr int tile_lanes = tile_vectors* vector_lanes<T>;

/// A tile, or lines of a field that lie side by side already.
template <class T>
struct Rows {
  T* data;
  std::int64_t stride = tile_lanes<T>;

  T* operator[](std::int64_t row) const { return data + row * stride; }
};

/// Lines of a field: value i of line l is at data[i * along + l * across].
struct Strip {
  double* data;
  int length;
  int lines;
  std::int64_t along;
  std::int64_t across;

  /// How many of the lines can be moved a register at a time.
  [[nodiscard]] int in_whole_registers() const { return across == 1 ? lines - lines % vector_lanes<double> : 0; }
};

template <class V, class T>
V load(const T* from) {
  V value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class V, class T>
void store(T* to, V value) {
  std::memcpy(to, &value, sizeof value);
}

/// Lane l of the result is lane Pick::from(l) of a and b, end to end.
template <class Pick, class V, int... Lane>
V shuffle(V a, V b, std::integer_sequence<int, Lane...> /*lanes*/) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Pick::from(Lane)...);
#else
  return __builtin_shuffle(a, b, decltype(a < b){Pick::from(Lane)...});
#endif
}

template <class Pick, class V>
V shuffle(V a, V b) {
  return shuffle<Pick>(a, b, std::make_integer_sequence<int, sizeof a / sizeof a[0]>());
}

/// Swaps the real and imaginary parts.
struct Partner {
  static constexpr int from(int lane) { return lane ^ 1; }
};

template <int Lanes>
struct Alternate {
  static constexpr int from(int lane) { return lane + lane % 2 * Lanes; }
};

/// With the swap, they multiply by i.
template <class T>
[[gnu::always_inline]] inline Vector<T> partner_signs() {
  return shuffle<Alternate<vector_lanes<T>>>(Vector<T>{} - 1, Vector<T>{} + 1);
}

inline constexpr int square = vector_lanes<double>;
using Square = std::array<Vector<double>, square>;

template <int Step, bool Upper>
struct Butterfly {
  static constexpr int from(int lane) {
    return ((lane & Step) != 0 ? square + lane - Step : lane) + (Upper ? Step : 0);
  }
};

template <int Step = 1>
[[gnu::always_inline]] inline void transpose(Square& rows) {
  if constexpr (Step < square) {
#pragma GCC unroll 8
    for (int r = 0; r < square; ++r) {
      if ((r & Step) != 0) continue;
      const Vector<double> lower = shuffle<Butterfly<Step, false>>(rows[r], rows[r | Step]);
      rows[r | Step] = shuffle<Butterfly<Step, true>>(rows[r], rows[r | Step]);
      rows[r] = lower;
    }
    transpose<2 * Step>(rows);
  }
}

/// As many values of type T as a register holds doubles.
template <class T>
using Narrow = Vector<T, square * sizeof(T)>;

/// Lanes beyond the strip's lines get zeros or copies.
template <class T>
void gather(const Strip strip, T* tile) {
  constexpr int lanes = tile_lanes<T>;
  if (strip.along != 1 || strip.length < square) {
    const int whole = strip.in_whole_registers();
    for (int i = 0; i < strip.length; ++i, tile += lanes) {
      const double* from = strip.data + i * strip.along;
      for (int l = 0; l < lanes; l += square) {
        store(tile + l, l < whole ? __builtin_convertvector(load<Vector<double>>(from + l), Narrow<T>) : Narrow<T>{});
      }
      for (int l = whole; l < strip.lines; ++l) tile[l] = static_cast<T>(from[l * strip.across]);
    }
    return;
  }
  for (int lane = 0; lane < lanes; lane += square) {
    std::array<const double*, square> lines{};
    for (int r = 0; r < square; ++r) lines[r] = strip.data + std::min(lane + r, strip.lines - 1) * strip.across;
    for (int next = 0; next < strip.length; next += square) {
      const int i = std::min(next, strip.length - square);
      Square rows;
#pragma GCC unroll 8
      for (int r = 0; r < square; ++r) rows[r] = load<Vector<double>>(lines[r] + i);
      transpose(rows);
#pragma GCC unroll 8
      for (int r = 0; r < square; ++r)
        store(tile + (i + r) * lanes + lane, __builtin_convertvector(rows[r], Narrow<T>));
    }
  }
}

template <class T>
void scatter(const T* tile, const Strip strip) {
  constexpr int lanes = tile_lanes<T>;
  if (strip.along != 1 || strip.length < square) {
    const int whole = strip.in_whole_registers();
    for (int i = 0; i < strip.length; ++i, tile += lanes) {
      double* to = strip.data + i * strip.along;
      for (int l = 0; l < whole; l += square)
        store(to + l, __builtin_convertvector(load<Narrow<T>>(tile + l), Vector<double>));
      for (int l = whole; l < strip.lines; ++l) to[l * strip.across] = tile[l];
    }
    return;
  }
  for (int lane = 0; lane < strip.lines; lane += square) {
    for (int next = 0; next < strip.length; next += square) {
      const int i = std::min(next, strip.length - square);
      Square rows;
#pragma GCC unroll 8
      for (int r = 0; r < square; ++r) {
        rows[r] = __builtin_convertvector(load<Narrow<T>>(tile + (i + r) * lanes + lane), Vector<double>);
      }
      transpose(rows);
#pragma GCC unroll 8
      for (int r = 0; r < square; ++r) {
        if (lane + r < strip.lines) store(strip.data + (lane + r) * strip.across + i, rows[r]);
      }
    }
  }
}

}  // namespace plenum::poisson::detail
