// The two ways that a batch of products maps to Kokkos teams. Both run on a CPU, so that both are tested there.
#pragma once
#include <algorithm>
#include <mxf_compiled_sizes.hpp>
#include <plenum/kernels/mxf/mxf.hpp>

namespace plenum::kernels::detail {

using Teams = Kokkos::TeamPolicy<Execution>;

template <class T>
struct Batch {
  const T* a;
  const T* b;
  T* c;
  int n1, n2, n3;
  int elements;
  /// From one element's matrix to the next; zero for a shared operand.
  std::size_t a_step, b_step;

  [[nodiscard]] KOKKOS_FUNCTION int entries() const { return n1 * n3; }
  [[nodiscard]] KOKKOS_FUNCTION const T* a_of(std::size_t element) const { return a + element * a_step; }
  [[nodiscard]] KOKKOS_FUNCTION const T* b_of(std::size_t element) const { return b + element * b_step; }
  [[nodiscard]] KOKKOS_FUNCTION T* c_of(std::size_t element) const { return c + element * entries(); }
};

/// Gives each team enough consecutive elements to fill its threads and outweigh the cost of starting it.
template <class Mapping, class T>
struct TeamShare {
  Batch<T> batch;
  Mapping mapping;
  int share;

  KOKKOS_FUNCTION void operator()(const Teams::member_type& team) const {
    const int first = team.league_rank() * share;
    const int left = batch.elements - first;
    mapping(team, batch, first, left < share ? left : share);
  }
};

template <class Mapping, class T>
void launch(const Execution& execution, const Batch<T>& batch, const Mapping& mapping) {
  const int share = std::max(1, Mapping::entries_per_team / batch.entries());
  const int teams = (batch.elements - 1) / share + 1;
  Kokkos::parallel_for("plenum::kernels::mxf", Teams(execution, teams, Kokkos::AUTO),
                       TeamShare<Mapping, T>{batch, mapping, share});
}

/// For a CPU: each thread takes whole products, and computes them in vector registers.
template <class T>
class ThreadPerProduct {
 public:
  static constexpr int entries_per_team = 2048;

  explicit ThreadPerProduct(const Batch<T>& batch)
      : kernel_(mxf_kernel<T>(batch.n1, batch.n2, batch.n3)),
        elements_ahead_(1 + prefetch_distance_bytes / sizeof(T) / batch.entries()) {}

  void operator()(const Teams::member_type& team, const Batch<T>& batch, int first, int count) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, first + count), [&](int element) {
      prefetch_after(batch, element);
      kernel_(batch.a_of(element), batch.n1, batch.b_of(element), batch.n2, batch.c_of(element), batch.n3);
    });
  }

 private:
  static constexpr int line_bytes = 64;
  static constexpr int prefetch_distance_bytes = 2048;
  static constexpr std::size_t most_prefetched_bytes = 4608;

  /// Tiles jump about in a small matrix, which the hardware's prefetcher cannot follow. Larger matrices are left to
  /// it, since asking for all their lines at once would stall the product in hand.
  void prefetch_after(const Batch<T>& batch, int element) const {
    const int later = std::min(element + elements_ahead_, batch.elements - 1);
    prefetch(batch.a_of(later), batch.a_step);
    prefetch(batch.b_of(later), batch.b_step);
    prefetch(batch.c_of(later), batch.entries());
  }

  static void prefetch(const T* matrix, std::size_t entries) {
    if (entries * sizeof(T) > most_prefetched_bytes) return;
    for (std::size_t i = 0; i < entries; i += line_bytes / sizeof(T)) __builtin_prefetch(matrix + i);
  }

  MxfKernel<T> kernel_;
  int elements_ahead_;
};

/// For a GPU: neighbouring threads take neighbouring entries of C, so that accesses to A and C coalesce.
class ThreadPerEntry {
 public:
  static constexpr int entries_per_team = 1024;

  template <class T>
  KOKKOS_FUNCTION void operator()(const Teams::member_type& team, const Batch<T>& batch, int first, int count) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count * batch.entries()), [&](unsigned index) {
      const unsigned element = first + index / batch.entries();
      const unsigned entry = index % batch.entries();
      const T* row = batch.a_of(element) + entry % batch.n1;
      const T* column = batch.b_of(element) + std::size_t{entry / batch.n1} * batch.n2;
      batch.c_of(element)[entry] = unrolled_dot(row, batch.n1, column, batch.n2, CompiledSizes());
    });
  }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T dot(const T* row, std::size_t stride, const T* column, int length) {
    T sum = 0;
    for (int k = 0; k < length; ++k) sum += row[k * stride] * column[k];
    return sum;
  }

  template <class T, int... N>
  KOKKOS_FORCEINLINE_FUNCTION static T unrolled_dot(const T* row, std::size_t stride, const T* column, int length,
                                                    std::integer_sequence<int, N...> /*sizes*/) {
    T sum = 0;
    const bool compiled = ((length == N && (sum = dot(row, stride, column, N), true)) || ...);
    return compiled ? sum : dot(row, stride, column, length);
  }
};

}  // namespace plenum::kernels::detail
