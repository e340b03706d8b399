// The kernels for orders that are not in PLENUM_ORDERS.
#include <plenum/kernels/detail/instantiate.hpp>

namespace plenum::kernels::detail {

#define PLENUM_INSTANTIATE(Operator) template void run<any_size>(const Operator&, ElementRange);
PLENUM_COMPILED_OPERATORS(PLENUM_INSTANTIATE)
PLENUM_OTHER_OPERATORS(PLENUM_INSTANTIATE)

}  // namespace plenum::kernels::detail
