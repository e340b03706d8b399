// The register-blocked body of the product on a CPU, written once for every vector width.
#pragma once
#include <algorithm>
#include <cstddef>
#include <plenum/kernels/mxf/detail/lanes.hpp>

namespace plenum::kernels::detail {

inline constexpr int most_vectors = vector_registers >= 32 ? 4 : 3;

/// The registers hold the tile, one column of A and one entry of B. Beyond eight columns there is nothing to gain,
/// and their addresses no longer fit in the integer registers.
constexpr int most_columns(int vectors) { return std::min((vector_registers - 1) / vectors - 1, 8); }

constexpr int divide_up(int count, int part) { return (count + part - 1) / part; }

/// A count cut into the fewest parts of at most `most`, as even as can be, since a thin last tile would leave the
/// pipelines half empty. Parts of size + 1 come first, then from `first_small` on parts of `size`.
struct EvenParts {
  int size = 0;
  int first_small = 0;

  constexpr EvenParts(int count, int most) {
    const int parts = divide_up(count, most);
    size = count / parts;
    first_small = count % parts * (size + 1);
  }
  [[nodiscard]] constexpr int size_at(int first) const { return first < first_small ? size + 1 : size; }
};

/// The rows that some consecutive registers hold. At the foot of the matrix the last register steps back over rows
/// already covered, so that nothing needs a mask or reaches past the arrays.
struct Panel {
  int first_row;
  /// Where the last register starts, from first_row.
  int last_offset;

  template <class Lanes>
  constexpr Panel(Lanes lanes, int n1, int first_vector, int vectors)
      : first_row(std::min(first_vector * Lanes::width, n1 - lanes.rows())),
        last_offset(std::min((vectors - 1) * Lanes::width, n1 - lanes.rows() - first_row)) {}
};

/// Computes a panel of `Vectors` registers in the first `Columns` columns of C. Inlined into a caller that knows the
/// extents at compile time, it folds them into its addresses.
template <int Vectors, int Columns, class Lanes, class T>
void multiply_tile(Lanes lanes, Panel panel, const T* a, std::ptrdiff_t n1, const T* b, std::ptrdiff_t n2, T* c) {
  const auto row = [panel](int v) -> std::ptrdiff_t { return v == Vectors - 1 ? panel.last_offset : v * Lanes::width; };
  a += panel.first_row;
  typename Lanes::Register sums[Columns][Vectors];
  typename Lanes::Register column[Vectors];
#pragma GCC unroll 8
  for (int v = 0; v < Vectors; ++v) column[v] = lanes.load(a + row(v));
#pragma GCC unroll 8
  for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) sums[j][v] = column[v] * b[j * n2];
  }
#pragma GCC unroll 2
  for (std::ptrdiff_t k = 1; k < n2; ++k) {
    a += n1;
    ++b;
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) column[v] = lanes.load(a + row(v));
#pragma GCC unroll 8
    for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 8
      for (int v = 0; v < Vectors; ++v) sums[j][v] += column[v] * b[j * n2];
    }
  }
#pragma GCC unroll 8
  for (int j = 0; j < Columns; ++j) {
#pragma GCC unroll 8
    for (int v = 0; v < Vectors; ++v) lanes.store(c + panel.first_row + row(v), sums[j][v]);
    c += n1;
  }
}

}  // namespace plenum::kernels::detail
