// Aggregation multigrid in float: plain on the finest level of a large matrix, and smoothed below.
#pragma once
#include <plenum/sparse/detail/iteration.hpp>

namespace plenum::sparse {

/// For matrices that act like diffusion, singular or not. The diagonal may have either sign. All calls that compute
/// are collective. The hierarchy is built on the host, and cycles run in device memory.
class Amg : public detail::Approximation {
 public:
  struct Options {
    /// Keeps what refresh() needs, which adds about a quarter to the memory.
    bool refreshable = false;
    /// With one level, this is a Chebyshev preconditioner.
    int max_levels = 25;
    /// Without it, a large matrix takes fewer cycles, but each of them and the set-up cost much more.
    bool plain_first_level = true;
    /// On levels where ranks have few rows and many neighbours, halves the exchanges of a cycle and smooths a little
    /// less well. Not with `refreshable`.
    bool local_steps = false;
  };

  Amg(const Matrix& matrix, const Options& options);
  ~Amg() override;

  /// For new values on the same pattern: keeps the prolongators, and computes the coarse matrices again.
  void refresh(const Matrix& matrix);
  /// Takes new values on the finest level alone, which any hierarchy allows unless it scales rows. `growth` is how
  /// much larger they are on the whole than those that the coarse levels came from.
  void refresh_finest(const Matrix& matrix, double growth);
  [[nodiscard]] bool refreshable() const { return options_.refreshable; }

  /// One V-cycle, which is symmetric if the matrix is.
  void apply(const double* r, double size, double* z) override;

  /// CG on the hierarchy's own float matrix, which must be symmetric and current, summing x in double. It is an
  /// Iteration's improve(), at half the cost of CG in double round apply(). With `resume`, r is the true residual of
  /// what the last call left, and the search goes on from its last direction.
  krylov::Result solve_by_cg(const Communicator& comm, const double* r, double size, double* x,
                             const krylov::Stopping& stop, bool resume);
  /// The same by BiCGStab, for a matrix that need not be symmetric.
  krylov::Result solve_by_bicgstab(const Communicator& comm, const double* r, double size, double* x,
                                   const krylov::Stopping& stop);
  [[nodiscard]] bool scales_rows() const { return scales_rows_; }

  /// Smoothing steps before and after each coarse correction.
  int degree = 2;
  [[nodiscard]] int levels() const;

 private:
  struct Level;
  void cycle(std::size_t depth);
  /// Room for so many vectors of the finest level.
  float* directions(int count);

  Options options_;
  std::vector<Level> levels_;
  /// Brings the matrix into the range of float.
  double scale_ = 1;
  double coarse_scale_ = 1;
  /// Empty unless the rows differ in sign or by arbitrary factors.
  Array<double> row_scales_;
  bool scales_rows_ = false;
  Array<float> directions_;
  double curvature_ = 0;
};

}  // namespace plenum::sparse
