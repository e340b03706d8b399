// Chooses the kernel for an operator's order.
#include <algorithm>
#include <compiled_orders.hpp>
#include <plenum/kernels/detail/run.hpp>

namespace plenum::kernels {
namespace {

template <class Operator>
constexpr bool is_compiled = false;
#define PLENUM_MARK(Operator) \
  template <>                 \
  constexpr bool is_compiled<Operator> = true;
PLENUM_COMPILED_OPERATORS(PLENUM_MARK)

template <class Operator>
int kernel_size(const Operator& op) {
  return detail::layout_of(op).n;
}

template <class T>
int kernel_size(const Interpolation<T>& op) {
  const int finer = std::max(op.from.n, op.to_points);
  const int coarser = std::min(op.from.n, op.to_points);
  return coarser == finer || coarser == coarser_points(finer) ? finer : detail::any_size;
}

template <class Operator, int... Orders>
bool run_compiled(const Operator& op, ElementRange range, std::integer_sequence<int, Orders...> /*orders*/) {
  const int n = kernel_size(op);
  return ((n == Orders + 1 && (detail::run<Orders + 1>(op, range), true)) || ...);
}

}  // namespace

template <class Operator>
void apply(const Operator& op, ElementRange range) {
  if constexpr (is_compiled<Operator>) {
    if (run_compiled(op, range, CompiledOrders{})) return;
  }
  detail::run<detail::any_size>(op, range);
}

#define PLENUM_INSTANTIATE(Operator) template void apply(const Operator&, ElementRange);
PLENUM_COMPILED_OPERATORS(PLENUM_INSTANTIATE)
PLENUM_OTHER_OPERATORS(PLENUM_INSTANTIATE)

}  // namespace plenum::kernels
