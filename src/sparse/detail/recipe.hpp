// The automatic choice of method and preconditioner.
#pragma once
#include <plenum/sparse/detail/ldu_operator.hpp>
#include <plenum/sparse/settings.hpp>

namespace plenum::sparse::detail {

/// Rows up to which a direct solve costs less than a failed iteration.
inline constexpr GlobalIndex cheap_to_factorise = 5000;

/// The same on every rank.
struct Properties {
  bool has_zero_diagonal = false;
  bool has_mixed_signs = false;
  /// Every row sums to zero.
  bool singular = false;
  /// The mean of row sum over diagonal: 0 for diffusion alone, and towards 1 as a time derivative takes over.
  double dominance = 0;
  /// The mean of what DILU leaves out of a row, over the diagonal: 0.17 on a uniform cube, and 0 along separate lines.
  double dropped_fill = 0;
  /// The mean of the differences between a row and its column, over the diagonal: up to 1 in upwind convection.
  double asymmetry = 0;
  /// The mean of a row's couplings times their mirror images, over both diagonals. No scaling of rows or columns
  /// changes it, and diffusion or upwind convection keeps it under 1/2.
  double coupling = 0;
  /// The largest size of a diagonal entry over the smallest.
  double diagonal_spread = 1;
};

/// Collective. It overwrites the vector, which is in device memory.
Properties examine(const Matrix& matrix, const LduOperator& product, double* row_sums);

struct Recipe {
  Method method;
  Preconditioner preconditioner;
  /// DILU in float, which should take fewer iterations than AMG is worth, and gets no more.
  bool is_trial = false;

  bool operator==(const Recipe& other) const {
    return method == other.method && preconditioner == other.preconditioner && is_trial == other.is_trial;
  }
};

/// What to try, fastest first and surest last. What the settings pin overrides its half of each.
std::vector<Recipe> recipes_for(const Matrix& matrix, const Properties& properties, const Settings& settings);

}  // namespace plenum::sparse::detail
