// Flexible GMRES (Saad, Iterative Methods, 2nd ed., section 9.4), which lets the preconditioner vary.
#pragma once
#include <plenum/krylov/vectors.hpp>

namespace plenum::krylov {

/// Counts the residual, which is the first of them.
constexpr int gmres_vectors(int restart) { return 2 * restart + 1; }

namespace detail {

/// The least-squares problem of GMRES, kept triangular by Givens rotations.
class LeastSquares {
 public:
  explicit LeastSquares(double residual) { right_[0] = residual; }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] double residual() const { return std::abs(right_[size_]); }

  /// Takes a column of the Hessenberg matrix, with size() + 2 entries.
  void append(Coefficients<double> column) {
    for (int k = 0; k < size_; ++k) rotate(k, 1, column);
    const double length = std::hypot(column[size_], column[size_ + 1]);
    cosines_[size_] = column[size_] / length;
    sines_[size_] = column[size_ + 1] / length;
    rotate(size_, 1, column);
    rotate(size_, 1, right_);
    columns_[size_++] = column;
  }

  [[nodiscard]] Coefficients<double> solution() const {
    Coefficients<double> y = right_;
    for (int k = size_ - 1; k >= 0; --k) {
      y[k] /= columns_[k][k];
      for (int i = 0; i < k; ++i) y[i] -= columns_[k][i] * y[k];
    }
    return y;
  }

  /// The residual as a combination of the size() + 1 Arnoldi vectors.
  [[nodiscard]] Coefficients<double> residual_in_basis() const {
    Coefficients<double> c;
    c[size_] = right_[size_];
    for (int k = size_ - 1; k >= 0; --k) rotate(k, -1, c);
    return c;
  }

 private:
  void rotate(int k, double sense, Coefficients<double>& v) const {
    const double upper = v[k];
    v[k] = cosines_[k] * upper + sense * sines_[k] * v[k + 1];
    v[k + 1] = cosines_[k] * v[k + 1] - sense * sines_[k] * upper;
  }

  int size_ = 0;
  std::array<Coefficients<double>, max_basis> columns_;
  Coefficients<double> cosines_;
  Coefficients<double> sines_;
  Coefficients<double> right_;
};

}  // namespace detail

/// Solves A x = r from a zero guess. `work` has gmres_vectors(restart) vectors, and r is the first.
/// `restart` must be below max_basis.
template <class T, class Weights, class Operator, class Preconditioner>
Result flexible_gmres(const VectorSpace<T, Weights>& space, const Operator& A, const Preconditioner& M, int restart,
                      T* work, T* x, const Stopping& stop) {
  const Index size = space.size();
  T* arnoldi = work;
  T* directions = work + (restart + 1) * size;
  Result result;
  double norm = space.norm(arnoldi);
  bool more = result.continues(norm, stop);
  for (bool first_cycle = true;; first_cycle = false) {
    detail::LeastSquares problem(norm);
    // Arnoldi vectors are left unscaled, which saves a pass over each.
    Coefficients<double> lengths;
    lengths[0] = norm;
    for (int k = 0; more && k < restart; ++k) {
      T* next = arnoldi + (k + 1) * size;
      M(arnoldi + k * size, directions + k * size);
      A(directions + k * size, next);
      Coefficients<double> column = space.dots(arnoldi, k + 1, next);
      Coefficients<double> overlap;
      for (int j = 0; j <= k; ++j) {
        column[j] /= lengths[j];
        overlap[j] = -column[j] / (lengths[j] * lengths[k]);
      }
      space.combine(arnoldi, k + 1, overlap, 1 / lengths[k], next);
      lengths[k + 1] = space.norm(next);
      column[k + 1] = lengths[k + 1] * lengths[k];
      problem.append(column);
      ++result.iterations;
      more = result.continues(problem.residual(), stop);
    }
    space.combine(directions, problem.size(), problem.solution(), first_cycle ? 0 : 1, x);
    if (!more) return result;
    Coefficients<double> residual;
    const Coefficients<double> in_basis = problem.residual_in_basis();
    for (int k = 1; k <= restart; ++k) residual[k - 1] = in_basis[k] / lengths[k];
    space.combine(arnoldi + size, restart, residual, in_basis[0] / lengths[0], arnoldi);
    norm = space.norm(arnoldi);
  }
}

}  // namespace plenum::krylov
