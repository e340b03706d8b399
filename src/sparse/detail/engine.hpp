// A recipe, set up for one matrix.
#pragma once
#include <plenum/sparse/amg.hpp>
#include <plenum/sparse/detail/recipe.hpp>

namespace plenum::sparse::detail {

struct Engine {
  /// Collective. `product` must outlive the engine, and may take new values meanwhile.
  /// Throws a ComputationError if the matrix does not allow the preconditioner.
  Engine(const Matrix& matrix, const LduOperator& product, const Recipe& recipe, bool refreshable);

  Recipe recipe;
  std::unique_ptr<Iteration> iteration;
  /// Within the iteration, for the AMG and Chebyshev preconditioners.
  Amg* amg = nullptr;
};

}  // namespace plenum::sparse::detail
