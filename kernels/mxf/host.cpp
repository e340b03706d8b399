#include <fmt/format.h>

#include <mxf_compiled_sizes.hpp>
#include <plenum/kernels/mxf/detail/any_size.hpp>
#include <plenum/kernels/mxf/detail/fixed_size.hpp>
#include <plenum/kernels/mxf/host.hpp>
#include <stdexcept>

namespace plenum::kernels {
namespace {

/// The products that take N points to M along each axis of an element. With M = N they are mxf's three shapes.
template <class T>
struct AxisKernels {
  int m = 0;
  MxfKernel<T> first = nullptr;   // (M, N, N^2)
  MxfKernel<T> second = nullptr;  // (M, N, M)
  MxfKernel<T> third = nullptr;   // (M^2, N, M)
};

/// Between larger sizes, the kernel with run-time extents is as fast as a compiled one.
constexpr int largest_interpolation = 12;

template <class T, int N, int M>
constexpr AxisKernels<T> axis_kernels() {
  using detail::multiply_fixed_size;
  if constexpr (M == N || (M > 0 && std::max(M, N) <= largest_interpolation)) {
    return {M, multiply_fixed_size<T, M, N, N * N>, multiply_fixed_size<T, M, N, M>,
            multiply_fixed_size<T, M * M, N, M>};
  } else {
    return {};
  }
}

/// For each N: no change of size, over-integration and its transpose, and p-multigrid's coarsening and its transpose.
template <class T, int... N>
constexpr auto kernels_by_size(std::integer_sequence<int, N...> /*sizes*/) {
  std::array<std::array<AxisKernels<T>, 5>, std::max({0, N...}) + 1> table{};
  ((table[N] = {axis_kernels<T, N, N>(), axis_kernels<T, N, (3 * N + 1) / 2>(), axis_kernels<T, N, 2 * N / 3>(),
                axis_kernels<T, N, N / 2>(), axis_kernels<T, N, 2 * N>()}),
   ...);
  return table;
}

template <class T>
void empty_product(const T* /*a*/, int n1, const T* /*b*/, int /*n2*/, T* c, int n3) {
  std::fill_n(c, std::ptrdiff_t{n1} * n3, T{0});
}

[[noreturn, gnu::noinline]] void reject_negative(int n1, int n2, int n3) {
  throw std::invalid_argument(fmt::format("mxf: negative extent in (n1, n2, n3) = ({}, {}, {})", n1, n2, n3));
}

}  // namespace

template <class T>
MxfKernel<T> mxf_kernel(int n1, int n2, int n3) {
  static constexpr auto table = kernels_by_size<T>(detail::CompiledSizes());
  if (n1 < 0 || n2 < 0 || n3 < 0) reject_negative(n1, n2, n3);
  if (n1 == 0 || n2 == 0 || n3 == 0) return empty_product<T>;
  if (static_cast<std::size_t>(n2) < table.size()) {
    for (const AxisKernels<T>& axes : table[n2]) {
      if (n1 == axes.m && n3 == n2 * n2) return axes.first;
      if (n1 == axes.m && n3 == axes.m) return axes.second;
      if (n1 == axes.m * axes.m && n3 == axes.m) return axes.third;
    }
  }
  return detail::multiply_any_size<T>;
}

template MxfKernel<double> mxf_kernel(int, int, int);
template MxfKernel<float> mxf_kernel(int, int, int);

void mxf(const double* a, int n1, const double* b, int n2, double* c, int n3) {
  mxf_kernel<double>(n1, n2, n3)(a, n1, b, n2, c, n3);
}

void mxf(const float* a, int n1, const float* b, int n2, float* c, int n3) {
  mxf_kernel<float>(n1, n2, n3)(a, n1, b, n2, c, n3);
}

}  // namespace plenum::kernels
