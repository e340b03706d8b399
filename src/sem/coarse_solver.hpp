// The bottom of the p-multigrid cycle: Poisson's equation on the element corners, with Galerkin element matrices.
#pragma once
#include <plenum/krylov/vectors.hpp>
#include <plenum/sem/constraints.hpp>

namespace plenum::sem {

/// Takes the constant off a field of a singular problem, or off its right-hand side.
template <class T>
void remove_constant(const Communicator& comm, Shape shape, const float* shares, T* field);

class CoarseSolver {
 public:
  CoarseSolver(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries, bool singular);

  /// Approximate, and not linear in r, which it overwrites.
  void solve(float* r, float* x) const;

  Layout layout;
  GatherScatter gather_scatter;
  Constraints constraints;

 private:
  krylov::VectorSpace<float> vectors_;
  bool singular_;
  Array<float> matrices_;
  Array<float> inverse_diagonal_;
  Array<float> work_;
};

}  // namespace plenum::sem
