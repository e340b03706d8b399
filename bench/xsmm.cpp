#include <plenum/bench/xsmm.hpp>
#include <type_traits>

#ifdef PLENUM_HAVE_LIBXSMM
#include <libxsmm.h>
#endif

namespace plenum::bench {

#ifdef PLENUM_HAVE_LIBXSMM

template <class T>
XsmmKernel<T> xsmm_kernel(int n1, int n2, int n3, Update update) {
  const T alpha = 1;
  const T beta = update == Update::add ? 1 : 0;
  const int flags = LIBXSMM_GEMM_FLAG_NONE;
  const int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  if constexpr (std::is_same_v<T, double>) {
    return libxsmm_dmmdispatch(n1, n3, n2, &n1, &n2, &n1, &alpha, &beta, &flags, &prefetch);
  } else {
    return libxsmm_smmdispatch(n1, n3, n2, &n1, &n2, &n1, &alpha, &beta, &flags, &prefetch);
  }
}

std::string xsmm_description() {
  return std::string("libxsmm " LIBXSMM_VERSION ", target ") + libxsmm_get_target_arch();
}

#else

template <class T>
XsmmKernel<T> xsmm_kernel(int /*n1*/, int /*n2*/, int /*n3*/, Update /*update*/) {
  return nullptr;
}

std::string xsmm_description() { return "no libxsmm"; }

#endif

template XsmmKernel<float> xsmm_kernel(int, int, int, Update);
template XsmmKernel<double> xsmm_kernel(int, int, int, Update);

}  // namespace plenum::bench
