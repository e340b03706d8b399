#include <plenum/core/kokkos.hpp>
#include <plenum/poisson/mirrored.hpp>

namespace plenum::poisson {

Mirrored::Mirrored(const double* host, std::size_t count) : data_(const_cast<double*>(host)), count_(count) {
  if (!on_gpu || count == 0) return;
  const auto copy = std::make_shared<Array<double>>(allocate<double>("plenum::poisson::mirrored", count));
  Kokkos::deep_copy(*copy, HostSpan<const double>(host, count));
  data_ = copy->data();
  copy_ = copy;
}

void Mirrored::copy_back(double* host) const {
  Kokkos::fence();
  if (copy_) Kokkos::deep_copy(HostSpan<double>(host, count_), Array<const double>(data_, count_));
}

}  // namespace plenum::poisson
