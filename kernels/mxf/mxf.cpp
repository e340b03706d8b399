#include <fmt/format.h>

#include <functional>
#include <limits>
#include <plenum/kernels/mxf/detail/batch.hpp>
#include <stdexcept>

namespace plenum::kernels {
namespace {

#ifdef PLENUM_DEVICE_LAYOUT
constexpr bool thread_per_entry = true;
#else
constexpr bool thread_per_entry = on_gpu;
#endif

template <class T>
using Operand = Matrices<const T>;

template <class T>
bool overlap(const Operand<T>& x, const Operand<T>& y) {
  const std::less<const T*> before;
  return x.size() > 0 && y.size() > 0 && before(x.data(), y.data() + y.size()) && before(y.data(), x.data() + x.size());
}

template <class T>
bool is_packed(const Operand<T>& x) {
  return x.size() == 0 || x.span_is_contiguous();
}

template <class T>
bool fits_int(const Operand<T>& x) {
  constexpr std::size_t most = std::numeric_limits<int>::max() / 2;
  return x.extent(0) * x.extent(1) <= most && x.extent(2) <= most;
}

/// Why the product cannot be formed, or null.
template <class T>
const char* fault_in(const Operand<T>& a, const Operand<T>& b, const Operand<T>& c) {
  const auto serves_batch = [&](const Operand<T>& x) { return x.extent(2) == 1 || x.extent(2) == c.extent(2); };
  if (a.extent(1) != b.extent(0)) return "A needs as many columns as B has rows";
  if (c.extent(0) != a.extent(0) || c.extent(1) != b.extent(1)) return "C needs the rows of A and the columns of B";
  if (!serves_batch(a) || !serves_batch(b)) return "A and B each need one matrix, or as many as C";
  if (!is_packed<T>(a) || !is_packed<T>(b) || !is_packed<T>(c)) return "a view has gaps between its columns";
  if (!fits_int<T>(a) || !fits_int<T>(b) || !fits_int<T>(c)) return "a matrix or the batch is too large";
  if (overlap<T>(a, c) || overlap<T>(b, c)) return "C overlaps A or B";
  return nullptr;
}

template <class View>
std::string extents_of(const View& x) {
  return fmt::format("{} x {} x {}", x.extent(0), x.extent(1), x.extent(2));
}

template <class View>
std::size_t step_of(const View& x) {
  return x.extent(2) == 1 ? 0 : x.extent(0) * x.extent(1);
}

}  // namespace

template <class T>
void mxf(const Execution& execution, const typename Matrices<T>::const_type& a,
         const typename Matrices<T>::const_type& b, const Matrices<T>& c) {
  if (const char* fault = fault_in<T>(a, b, c)) {
    throw std::invalid_argument(
        fmt::format("mxf: {} (A is {}, B is {}, C is {})", fault, extents_of(a), extents_of(b), extents_of(c)));
  }
  if (c.size() == 0) return;
  const int n1 = a.extent_int(0);
  const int n2 = a.extent_int(1);
  const int n3 = b.extent_int(1);
  const detail::Batch<T> batch{a.data(), b.data(), c.data(), n1, n2, n3, c.extent_int(2), step_of(a), step_of(b)};
  if constexpr (thread_per_entry) {
    detail::launch(execution, batch, detail::ThreadPerEntry());
  } else {
    detail::launch(execution, batch, detail::ThreadPerProduct<T>(batch));
  }
}

template void mxf<double>(const Execution&, const Matrices<double>::const_type&, const Matrices<double>::const_type&,
                          const Matrices<double>&);
template void mxf<float>(const Execution&, const Matrices<float>::const_type&, const Matrices<float>::const_type&,
                         const Matrices<float>&);

}  // namespace plenum::kernels
