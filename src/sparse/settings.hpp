// What a user may pin, and what a solve reports.
#pragma once
#include <string>

namespace plenum::sparse {

enum class Method { automatic, cg, bicgstab, gmres };

/// `dilu` is DIC on a symmetric matrix. `direct` is an LU factorisation on one rank, for small systems.
enum class Preconditioner { automatic, none, jacobi, chebyshev, gauss_seidel, dilu, ilu0, amg, direct };

enum class Guess {
  /// From the solutions of earlier solves, or zero if there are none.
  predicted,
  /// What the solution array holds.
  given,
  zero
};

/// What to do with an AMG hierarchy when a matrix has the pattern of the last one.
enum class Reuse {
  /// Keep, refresh or rebuild it, by the work that each would cost.
  automatic,
  /// Keep the prolongators and compute the coarse matrices again.
  refresh,
  rebuild
};

struct Settings {
  /// Converged means |b - A x| <= max(tolerance |b|, absolute_tolerance), recomputed in double, in the 2-norm.
  double tolerance = 1e-8;
  double absolute_tolerance = 0;
  int max_iterations = 2000;
  Method method = Method::automatic;
  Preconditioner preconditioner = Preconditioner::automatic;
  Guess guess = Guess::predicted;
  Reuse reuse = Reuse::automatic;
  /// Of AMG's Chebyshev smoother, or of the Chebyshev preconditioner; 0 lets the library tune it.
  int degree = 0;
};

/// What was done to the preconditioner for a solve.
enum class Setup { kept, refreshed, built };

struct Report {
  /// What produced the solution; never `automatic`.
  Method method = Method::cg;
  Preconditioner preconditioner = Preconditioner::none;
  Setup setup = Setup::kept;
  /// 0 where they do not apply.
  int degree = 0;
  int levels = 0;
  /// Whether constants are in the null space. The solution then has zero mean.
  bool singular = false;
  int iterations = 0;
  /// |b - A x| / |b|; 0 if b is zero.
  double residual = 0;
  /// Since the last solve, set_matrix() included.
  double setup_seconds = 0;
  double solve_seconds = 0;
};

/// The enumerators' own spellings.
std::string name(Method method);
std::string name(Preconditioner preconditioner);
std::string name(Setup setup);

}  // namespace plenum::sparse
