// Extrapolates a sequence of solutions by Newton's backward differences. It takes as many terms as would have foretold
// the last solution best, so a smooth sequence gets a high order and an erratic one gets the last solution or zero.
#pragma once
#include <plenum/krylov/vectors.hpp>

namespace plenum::sparse::detail {

class Predictor {
 public:
  /// Returns false, and leaves x alone, if zero is the best guess.
  bool predict(Shape shape, double* x) const;
  /// Collective. The first call takes the work vector over, so that a single solve needs no more memory.
  void record(const krylov::PlainSpace<double>& space, const double* x, Array<double>& work_vector);

 private:
  /// The last solution, its difference from the one before, the difference of those differences, and so on.
  std::vector<Array<double>> differences_;
  /// Those that follow are small enough for float, as multiples of `unit_`.
  std::vector<Array<float>> high_differences_;
  double unit_ = 1;
  double last_norm_ = 1;
  int terms_ = 0;
};

}  // namespace plenum::sparse::detail
