// Loops and reductions over flat arrays. A CPU thread takes a cache-sized chunk at a time, in SIMD; a GPU thread
// takes one point. For a given thread count, sums are the same bit for bit.
#pragma once
#include <cstdint>
#include <plenum/core/kokkos.hpp>

namespace plenum {

using Index = std::int64_t;

/// `components` arrays of `points` values each, one after the other.
struct Shape {
  Index points = 0;
  int components = 1;

  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return points * components; }
};

/// Where a loop body is.
struct At {
  Index i;      ///< component * points + point
  Index point;  ///< for arrays that all components share
  int component;
  int pass;
};

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T larger(T kept, T other) {
  return other > kept ? other : kept;
}

namespace detail {

inline constexpr Index chunk_points = on_gpu ? 1 : 512;

template <class Body>
struct Chunks {
  Shape shape;
  int passes;
  Body body;

  [[nodiscard]] Kokkos::RangePolicy<Execution, Kokkos::IndexType<Index>> policy() const {
    return {0, (shape.points + chunk_points - 1) / chunk_points};
  }

  /// Calls run(body, at, end) for each run of points [at.point, end) with one component and pass.
  template <class Run>
  KOKKOS_FORCEINLINE_FUNCTION void runs(Index chunk, const Run& run) const {
    const Body local = body;  // a copy cannot alias the arrays, so its members stay in registers
    const Index first = chunk * chunk_points;
    const Index end = first + chunk_points < shape.points ? first + chunk_points : shape.points;
    for (int component = 0; component < shape.components; ++component) {
      for (int pass = 0; pass < passes; ++pass) {
        run(local, At{component * shape.points + first, first, component, pass}, end - first);
      }
    }
  }
};

KOKKOS_FORCEINLINE_FUNCTION At shifted(const At& at, Index by) {
  return {at.i + by, at.point + by, at.component, at.pass};
}

#ifdef __CUDACC__
#define PLENUM_SIMD(clause)
#else
#define PLENUM_PRAGMA(text) _Pragma(#text)
#define PLENUM_SIMD(clause) PLENUM_PRAGMA(omp simd clause)
#endif

template <class Body>
struct Each : Chunks<Body> {
  KOKKOS_FUNCTION void operator()(Index chunk) const {
    this->runs(chunk, [](const Body& body, const At first, Index count) {
      PLENUM_SIMD()
      for (Index k = 0; k < count; ++k) body(shifted(first, k));
    });
  }
};

template <class Body>
struct Sums : Chunks<Body> {
  using value_type = double[];
  unsigned value_count;

  KOKKOS_FUNCTION void operator()(Index chunk, double* sums) const {
    this->runs(chunk, [sums](const Body& body, const At first, Index count) {
      decltype(body(first)) sum = 0;
      PLENUM_SIMD(reduction(+ : sum))
      for (Index k = 0; k < count; ++k) sum += body(shifted(first, k));
      sums[first.pass] += sum;
    });
  }
};

template <class Body>
struct Largest : Chunks<Body> {
  KOKKOS_FUNCTION void operator()(Index chunk, double& result) const {
    this->runs(chunk, [&result](const Body& body, const At first, Index count) {
      double largest = result;
      PLENUM_SIMD(reduction(max : largest))
      for (Index k = 0; k < count; ++k) largest = larger<double>(largest, body(shifted(first, k)));
      result = largest;
    });
  }
};

}  // namespace detail

/// Calls body(At) for every value, once per pass. Passes over one value run in order and while it is in cache.
template <class Body>
void for_each(const char* label, Shape shape, int passes, const Body& body) {
  const detail::Each<Body> loop{{shape, passes, body}};
  if (shape.points > 0) Kokkos::parallel_for(label, loop.policy(), loop);
}

template <class Body>
void for_each(const char* label, Shape shape, const Body& body) {
  for_each(label, shape, 1, body);
}

/// Sets sums[pass] to this rank's sum of body(At).
template <class Body>
void sum_each(const char* label, Shape shape, int passes, const Body& body, double* sums) {
  const detail::Sums<Body> loop{{shape, passes, body}, static_cast<unsigned>(passes)};
  Kokkos::parallel_reduce(label, loop.policy(), loop, HostSpan<double>(sums, passes));
}

template <class Body>
double sum_each(const char* label, Shape shape, const Body& body) {
  double sum = 0;
  sum_each(label, shape, 1, body, &sum);
  return sum;
}

/// This rank's largest body(At), ignoring NaN; the lowest double if there is none.
template <class Body>
double max_each(const char* label, Shape shape, const Body& body) {
  const detail::Largest<Body> loop{{shape, 1, body}};
  double largest = 0;
  Kokkos::parallel_reduce(label, loop.policy(), loop, Kokkos::Max<double>(largest));
  return largest;
}

/// Calls body(i) for i in [0, count), for bodies too irregular for SIMD.
template <class Body>
void for_each_index(const char* label, Index count, const Body& body) {
  if (count > 0) Kokkos::parallel_for(label, Kokkos::RangePolicy<Execution, Kokkos::IndexType<Index>>(0, count), body);
}

template <class T>
void fill(Shape shape, T value, T* to) {
  for_each(
      "plenum::fill", shape, KOKKOS_LAMBDA(At at) { to[at.i] = value; });
}

/// to = scale * from, converting between precisions.
template <class From, class To>
void assign(Shape shape, double scale, const From* from, To* to) {
  const auto factor = static_cast<decltype(From{} * To{})>(scale);
  for_each(
      "plenum::assign", shape, KOKKOS_LAMBDA(At at) { to[at.i] = static_cast<To>(factor * from[at.i]); });
}

/// to += scale * from
template <class From, class To>
void add(Shape shape, double scale, const From* from, To* to) {
  const auto factor = static_cast<To>(scale);
  for_each(
      "plenum::add", shape, KOKKOS_LAMBDA(At at) { to[at.i] += factor * from[at.i]; });
}

template <class T>
void add_constant(Shape shape, T value, T* to) {
  for_each(
      "plenum::add_constant", shape, KOKKOS_LAMBDA(At at) { to[at.i] += value; });
}

/// Multiplies every component by the same weights.
template <class T>
void multiply(Shape shape, const T* weights, T* values) {
  for_each(
      "plenum::multiply", shape, KOKKOS_LAMBDA(At at) { values[at.i] *= weights[at.point]; });
}

}  // namespace plenum
