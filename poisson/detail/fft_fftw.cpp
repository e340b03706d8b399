#include <fftw3.h>

#include <memory>
#include <plenum/core/errors.hpp>
#include <plenum/poisson/detail/libraries.hpp>

namespace plenum::poisson::detail {
namespace {

template <class T>
struct Fftw;
template <>
struct Fftw<double> {
  static constexpr auto allocate = fftw_alloc_complex;
  static constexpr auto release = fftw_free;
  static constexpr auto plan = fftw_plan_many_dft;
  static constexpr auto execute = fftw_execute_dft;
  static constexpr auto destroy = fftw_destroy_plan;
};
template <>
struct Fftw<float> {
  static constexpr auto allocate = fftwf_alloc_complex;
  static constexpr auto release = fftwf_free;
  static constexpr auto plan = fftwf_plan_many_dft;
  static constexpr auto execute = fftwf_execute_dft;
  static constexpr auto destroy = fftwf_destroy_plan;
};

}  // namespace

template <class T>
Fft<T> plan_fft(int length, int lanes) {
  using Complex = T[2];
  const int pairs = lanes / 2;
  // The planner looks only at where these lie.
  using Buffer = std::unique_ptr<Complex, void (*)(void*)>;
  const std::size_t count = static_cast<std::size_t>(length) * pairs;
  const Buffer from(Fftw<T>::allocate(count), Fftw<T>::release);
  const Buffer to(Fftw<T>::allocate(count), Fftw<T>::release);
  const auto made = Fftw<T>::plan(1, &length, pairs, from.get(), nullptr, pairs, 1, to.get(), nullptr, pairs, 1,
                                  FFTW_FORWARD, FFTW_ESTIMATE | FFTW_DESTROY_INPUT | FFTW_NO_BUFFERING);
  if (made == nullptr) throw ComputationError("FFTW could not plan a transform");
  const std::shared_ptr<std::remove_pointer_t<decltype(made)>> plan(made, Fftw<T>::destroy);
  return [plan](T* in, T* out) {
    Fftw<T>::execute(plan.get(), reinterpret_cast<Complex*>(in), reinterpret_cast<Complex*>(out));
  };
}

template Fft<double> plan_fft(int, int);
template Fft<float> plan_fft(int, int);

}  // namespace plenum::poisson::detail
