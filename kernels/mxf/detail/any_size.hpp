// The product on a CPU with extents known only at run time. It picks its tiles from a table.
#pragma once
#include <array>
#include <plenum/kernels/mxf/detail/tile.hpp>
#include <utility>

namespace plenum::kernels::detail {

template <int Vectors, class Lanes, class T, int... Index>
constexpr auto tiles_by_columns(std::integer_sequence<int, Index...> /*indices*/) {
  return std::array{&multiply_tile<Vectors, Index + 1, Lanes, T>...};
}

/// The registers of rows from `first` to `end`, in panels of `vectors`, which is at most `Vectors`.
template <int Vectors, class Lanes, class T>
void multiply_panels(Lanes lanes, const T* a, int n1, const T* b, int n2, T* c, int n3, int vectors, int first,
                     int end) {
  if constexpr (Vectors > 1) {
    if (vectors < Vectors) return multiply_panels<Vectors - 1>(lanes, a, n1, b, n2, c, n3, vectors, first, end);
  }
  constexpr int most = most_columns(Vectors);
  static constexpr auto tiles = tiles_by_columns<Vectors, Lanes, T>(std::make_integer_sequence<int, most>());
  const EvenParts columns(n3, most);
  for (int v = first; v < end; v += Vectors) {
    const Panel panel(lanes, n1, v, Vectors);
    for (int j = 0; j < n3; j += columns.size_at(j)) {
      tiles[columns.size_at(j) - 1](lanes, panel, a, n1, b + std::ptrdiff_t{j} * n2, n2, c + std::ptrdiff_t{j} * n1);
    }
  }
}

/// Takes the widest registers that the rows fill, as lanes_for does. Every extent must be positive.
template <class T, int Width = native_width<T>>
void multiply_any_size(const T* a, int n1, const T* b, int n2, T* c, int n3) {
  if constexpr (has_masks(Width)) {
    if (n1 < Width && 2 * n1 > Width)
      return multiply_panels<1>(MaskedLanes<T, Width>{n1}, a, n1, b, n2, c, n3, 1, 0, 1);
  }
  if constexpr (Width > 1) {
    if (n1 < Width) return multiply_any_size<T, Width / 2>(a, n1, b, n2, c, n3);
  }
  // Three narrow registers are never needed: a wider one would have been taken.
  constexpr int most = Width == native_width<T> ? most_vectors : std::min(Width, 2);
  const WholeLanes<T, Width> lanes;
  const int vectors = divide_up(n1, Width);
  const EvenParts rows(vectors, most);
  if (rows.first_small > 0) multiply_panels<most>(lanes, a, n1, b, n2, c, n3, rows.size + 1, 0, rows.first_small);
  multiply_panels<most>(lanes, a, n1, b, n2, c, n3, rows.size, rows.first_small, vectors);
}

}  // namespace plenum::kernels::detail
