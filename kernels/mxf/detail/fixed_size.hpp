// The product on a CPU with all three extents known at compile time.
#pragma once
#include <plenum/kernels/mxf/detail/tile.hpp>

namespace plenum::kernels::detail {

/// Calls visit(first, size) for each even part of 0..Count, with the size as a compile-time constant.
template <int Count, int Most, class Visit>
void for_each_part(const Visit& visit) {
  constexpr int size = EvenParts(Count, Most).size;
  constexpr int first_small = EvenParts(Count, Most).first_small;
  if constexpr (first_small > 0) {
#pragma GCC unroll 1
    for (int first = 0; first < first_small; first += size + 1) visit(first, std::integral_constant<int, size + 1>());
  }
#pragma GCC unroll 1
  for (int first = first_small; first < Count; first += size) visit(first, std::integral_constant<int, size>());
}

template <class T, int Rows, int Width = native_width<T>>
constexpr auto lanes_for() {
  if constexpr (Rows >= Width) {
    return WholeLanes<T, Width>();
  } else if constexpr (2 * Rows > Width && has_masks(Width)) {
    return MaskedLanes<T, Width>{Rows};
  } else {
    return lanes_for<T, Rows, Width / 2>();
  }
}

template <class T, int N1, int N2, int N3>
[[gnu::flatten]] void multiply_fixed_size(const T* __restrict a, int /*n1*/, const T* __restrict b, int /*n2*/,
                                          T* __restrict c, int /*n3*/) {
  constexpr int vectors = divide_up(N1, decltype(lanes_for<T, N1>())::width);
  constexpr int columns = most_columns(EvenParts(vectors, most_vectors).size_at(0));
  const auto tile = [=](int v, auto tile_vectors, int j, auto tile_columns) {
    constexpr auto lanes = lanes_for<T, N1>();
    multiply_tile<decltype(tile_vectors)::value, decltype(tile_columns)::value>(
        lanes, Panel(lanes, N1, v, tile_vectors), a, N1, b + j * N2, N2, c + j * N1);
  };
  // The outer loop passes once over the larger operand.
  if constexpr (N1 > N3) {
    for_each_part<vectors, most_vectors>([&](int v, auto tile_vectors) {
      for_each_part<N3, columns>([&](int j, auto tile_columns) { tile(v, tile_vectors, j, tile_columns); });
    });
  } else {
    for_each_part<N3, columns>([&](int j, auto tile_columns) {
      for_each_part<vectors, most_vectors>([&](int v, auto tile_vectors) { tile(v, tile_vectors, j, tile_columns); });
    });
  }
}

}  // namespace plenum::kernels::detail
