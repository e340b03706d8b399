// cuFFT works on the default stream, which keeps its order with the kernels of Kokkos's default instance.
#if __has_include(<cufft.h>)  // the linter also reads this file where there is no CUDA
#include <cufft.h>
#include <fmt/core.h>

#include <memory>
#include <plenum/core/errors.hpp>
#include <plenum/poisson/detail/libraries.hpp>

namespace plenum::poisson::detail {
namespace {

void require(cufftResult result) {
  if (result != CUFFT_SUCCESS)
    throw ComputationError(fmt::format("cuFFT failed with code {}", static_cast<int>(result)));
}

struct CufftPlan {
  cufftHandle handle = 0;

  CufftPlan(int length, int pairs, cufftType type) {
    require(cufftPlanMany(&handle, 1, &length, &length, pairs, 1, &length, pairs, 1, type, pairs));
  }
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;
  ~CufftPlan() { cufftDestroy(handle); }

  void execute(double* in, double* out) const {
    require(cufftExecZ2Z(handle, reinterpret_cast<cufftDoubleComplex*>(in), reinterpret_cast<cufftDoubleComplex*>(out),
                         CUFFT_FORWARD));
  }
  void execute(float* in, float* out) const {
    require(
        cufftExecC2C(handle, reinterpret_cast<cufftComplex*>(in), reinterpret_cast<cufftComplex*>(out), CUFFT_FORWARD));
  }
};

}  // namespace

template <class T>
Fft<T> plan_fft(int length, int lanes) {
  const auto plan = std::make_shared<CufftPlan>(length, lanes / 2, std::is_same_v<T, double> ? CUFFT_Z2Z : CUFFT_C2C);
  return [plan](T* in, T* out) { plan->execute(in, out); };
}

template Fft<double> plan_fft(int, int);
template Fft<float> plan_fft(int, int);

}  // namespace plenum::poisson::detail
#endif
