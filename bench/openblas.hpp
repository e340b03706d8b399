// OpenBLAS as a second baseline. It is loaded by name, since the BLAS that the program links may be another.
#pragma once
#include <string>

namespace plenum::bench {

class OpenBlas {
 public:
  /// Loads the library, set to compute on the calling thread alone.
  OpenBlas();

  /// False if Plenum was built without OpenBLAS, or this machine lacks it.
  [[nodiscard]] bool available() const { return library_ != nullptr; }
  /// The version and the kernels that it chose, which OPENBLAS_CORETYPE overrides.
  [[nodiscard]] std::string description() const;

  /// C(n1 x n3) = A(n1 x n2) B(n2 x n3), packed and column-major. Needs available().
  void multiply(const float* a, int n1, const float* b, int n2, float* c, int n3) const {
    sgemm_(column_major, no_transpose, no_transpose, n1, n3, n2, 1, a, n1, b, n2, 0, c, n1);
  }
  void multiply(const double* a, int n1, const double* b, int n2, double* c, int n3) const {
    dgemm_(column_major, no_transpose, no_transpose, n1, n3, n2, 1, a, n1, b, n2, 0, c, n1);
  }

 private:
  // From the CBLAS standard.
  static constexpr int column_major = 102;
  static constexpr int no_transpose = 111;
  template <class T>
  using Gemm = void (*)(int, int, int, int, int, int, T, const T*, int, const T*, int, T, T*, int);

  void* library_;
  Gemm<float> sgemm_ = nullptr;
  Gemm<double> dgemm_ = nullptr;
};

}  // namespace plenum::bench
