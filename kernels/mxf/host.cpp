#include <fmt/format.h>

#include <mxf_compiled_sizes.hpp>
#include <plenum/kernels/mxf/detail/any_size.hpp>
#include <plenum/kernels/mxf/detail/fixed_size.hpp>
#include <plenum/kernels/mxf/host.hpp>
#include <stdexcept>

namespace plenum::kernels {
namespace {

template <class T>
struct ShapeKernels {
  MxfKernel<T> square = nullptr;
  MxfKernel<T> tall = nullptr;
  MxfKernel<T> wide = nullptr;
};

template <class T, int... N>
constexpr auto kernels_by_size(std::integer_sequence<int, N...> /*sizes*/) {
  using detail::multiply_fixed_size;
  std::array<ShapeKernels<T>, std::max({0, N...}) + 1> table{};
  ((table[N] = {multiply_fixed_size<T, N, N, N>, multiply_fixed_size<T, N * N, N, N>,
                multiply_fixed_size<T, N, N, N * N>}),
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
  if (static_cast<std::size_t>(n2) < table.size() && table[n2].square != nullptr) {
    if (n1 == n2 && n3 == n2) return table[n2].square;
    if (n1 == n2 * n2 && n3 == n2) return table[n2].tall;
    if (n1 == n2 && n3 == n2 * n2) return table[n2].wide;
  }
  if (n1 < 0 || n2 < 0 || n3 < 0) reject_negative(n1, n2, n3);
  if (n1 == 0 || n2 == 0 || n3 == 0) return empty_product<T>;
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
