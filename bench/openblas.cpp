#include <dlfcn.h>

#include <plenum/bench/openblas.hpp>

namespace plenum::bench {
namespace {

void* load_library() {
#ifdef PLENUM_OPENBLAS_FILE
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
  find<void (*)(int)>(library_, "openblas_set_num_threads")(1);
  sgemm_ = find<Gemm<float>>(library_, "cblas_sgemm");
  dgemm_ = find<Gemm<double>>(library_, "cblas_dgemm");
  if (sgemm_ == nullptr || dgemm_ == nullptr) library_ = nullptr;
}

std::string OpenBlas::description() const {
  return available() ? find<const char* (*)()>(library_, "openblas_get_config")() : "no OpenBLAS";
}

}  // namespace plenum::bench
