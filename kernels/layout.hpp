// How fields are stored. On a CPU, the same node of several elements lies side by side, so that each SIMD lane works
// on its own element and every order vectorises fully. On a GPU, elements lie one after another.
#pragma once
#include <plenum/core/loops.hpp>

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(PLENUM_DEVICE_LAYOUT)
#define PLENUM_INTERLEAVED
#include <plenum/kernels/simd.hpp>
#endif

namespace plenum::kernels {

inline constexpr int max_order = 23;

#ifdef PLENUM_INTERLEAVED
inline constexpr bool interleaved = true;
/// The elements that one team works on: a register's worth.
template <class T>
inline constexpr int group_size = vector_bytes / sizeof(T);
#else
inline constexpr bool interleaved = false;
template <class T>
inline constexpr int group_size = 1;
#endif

/// Elements side by side. Float fields share the layout of double ones; a float group is two such batches.
inline constexpr int lanes = group_size<double>;
/// Element counts and ranges are multiples of this.
inline constexpr int block_size = group_size<float>;

constexpr int whole_blocks(int elements) { return (elements + block_size - 1) / block_size * block_size; }

struct ElementRange {
  int begin = 0;
  int end = 0;
};

struct Layout {
  int dimension = 3;
  /// Points per direction: the order plus one.
  int n = 2;
  /// Padding included.
  int elements = 0;

  [[nodiscard]] KOKKOS_FUNCTION int nodes() const { return n * n * (dimension == 3 ? n : 1); }
  [[nodiscard]] KOKKOS_FUNCTION Index points() const { return Index{elements} * nodes(); }
  [[nodiscard]] Shape shape(int components = 1) const { return {points(), components}; }
  [[nodiscard]] ElementRange all() const { return {0, elements}; }
  /// How far apart neighbouring nodes along an axis are numbered.
  [[nodiscard]] KOKKOS_FUNCTION int stride(int axis) const { return axis == 0 ? 1 : axis == 1 ? n : n * n; }
  [[nodiscard]] KOKKOS_FUNCTION int position(int node, int axis) const { return node / stride(axis) % n; }

  [[nodiscard]] KOKKOS_FUNCTION Index index(int element, int node) const {
    return (Index{element / lanes} * nodes() + node) * lanes + element % lanes;
  }
  [[nodiscard]] KOKKOS_FUNCTION int element_of(Index index) const {
    return static_cast<int>(index / (lanes * nodes()) * lanes + index % lanes);
  }
  [[nodiscard]] KOKKOS_FUNCTION int node_of(Index index) const { return static_cast<int>(index / lanes % nodes()); }
};

/// The fewest Gauss points per direction that integrate advection, a product of three polynomials, exactly.
constexpr int gauss_points(int n) { return (3 * n - 1) / 2; }

/// Points per direction on the next p-multigrid level: orders go 7, 3, 1 or 9, 5, 3, 1.
constexpr int coarser_points(int n) {
  const int half_order = (n - 1) / 2;
  if (n > 5) return (half_order | 1) + 1;
  return half_order > 1 ? half_order + 1 : 2;
}

}  // namespace plenum::kernels
