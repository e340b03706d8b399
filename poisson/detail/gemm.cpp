// The only file that includes Kokkos Kernels.
#include <KokkosBlas3_gemm.hpp>
#include <plenum/core/kokkos.hpp>
#include <plenum/poisson/detail/libraries.hpp>

namespace plenum::poisson::detail {

// BLAS sees the transposes, and so multiplies in the other order.
template <class T>
void gemm(int rows, int lanes, const T* matrix, const T* in, T* out) {
  using Device = Kokkos::Device<Execution, Memory>;
  using Given = Kokkos::View<const T**, Kokkos::LayoutLeft, Device, Kokkos::MemoryUnmanaged>;
  using Result = Kokkos::View<T**, Kokkos::LayoutLeft, Device, Kokkos::MemoryUnmanaged>;
  KokkosBlas::gemm("N", "N", T{1}, Given(in, lanes, rows), Given(matrix, rows, rows), T{0}, Result(out, lanes, rows));
}

template void gemm(int, int, const double*, const double*, double*);
template void gemm(int, int, const float*, const float*, float*);

}  // namespace plenum::poisson::detail
