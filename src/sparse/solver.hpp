// Solves A x = b, once or for a sequence of related systems.
#pragma once
#include <memory>
#include <plenum/sparse/matrix.hpp>
#include <plenum/sparse/settings.hpp>

namespace plenum::sparse {

/// Use one solver for each equation of a simulation: it learns from the systems that it has seen.
/// Every call is collective, and throws on all ranks or none. A solver stays usable after an error.
class Solver {
 public:
  /// Throws an InputError for settings that are out of range.
  explicit Solver(const Settings& settings = {});
  Solver(Solver&&) noexcept;
  Solver& operator=(Solver&&) noexcept;
  ~Solver();

  /// Changes only the stopping test of later solves.
  void set_tolerances(double relative, double absolute = 0);
  /// If the pattern is that of the last matrix, work done for it is reused.
  void set_matrix(const Matrix& matrix);

  /// b and x hold this rank's rows, in host memory. Throws an InputError if b is not finite or a singular system is
  /// inconsistent, and a ComputationError if it cannot converge; x is then unspecified.
  Report solve(const double* b, double* x);
  /// The same for arrays in the memory that kernels run in.
  Report solve_on_device(const double* b, double* x);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace plenum::sparse
