#include <dlfcn.h>

#include <cstdlib>
#include <plenum/bench/openblas.hpp>

namespace plenum::bench {
namespace {

void* load_library() {
#ifdef PLENUM_OPENBLAS_FILE
  // OpenBLAS starts its threads as it loads, and only the environment can tell it not to.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  return dlopen(PLENUM_OPENBLAS_FILE, RTLD_NOW | RTLD_LOCAL);
#else
  return nullptr;
#endif
}

template <class Function>
Function find(void* library, const char* name) {
  return reinterpret_cast<Function>(dlsym(library, name));
}

}  // namespace

OpenBlas::OpenBlas() : library_(load_library()) {
  if (!available()) return;
  sgemm_ = find<Gemm<float>>(library_, "cblas_sgemm");
  dgemm_ = find<Gemm<double>>(library_, "cblas_dgemm");
  if (sgemm_ == nullptr || dgemm_ == nullptr) library_ = nullptr;
}

std::string OpenBlas::description() const {
  return available() ? find<const char* (*)()>(library_, "openblas_get_config")() : "no OpenBLAS";
}

}  // namespace plenum::bench
