// The automatic choice of method and preconditioner.
#pragma once
#include <plenum/sparse/detail/ldu_operator.hpp>
#include <plenum/sparse/settings.hpp>

namespace plenum::sparse::detail {

/// The same on every rank.
struct Properties {
  bool has_zero_diagonal = false;
  bool has_mixed_signs = false;
  /// Every row sums to zero.
  bool singular = false;
  /// The mean of row sum over diagonal: 0 for diffusion alone, and towards 1 as a time derivative takes over.
  double dominance = 0;
};

/// Collective. It overwrites both vectors, which are in device memory.
Properties examine(const Matrix& matrix, const LduOperator& product, double* ones, double* row_sums);

struct Recipe {
  Method method;
  Preconditioner preconditioner;

  bool operator==(const Recipe& other) const {
    return method == other.method && preconditioner == other.preconditioner;
  }
};

/// What to try, fastest first and surest last. What the settings pin overrides its half of each.
std::vector<Recipe> recipes_for(const Matrix& matrix, const Properties& properties, const Settings& settings);

}  // namespace plenum::sparse::detail
