// The pressure preconditioner: a p-multigrid V-cycle in float, smoothed by Chebyshev-accelerated Schwarz.
#pragma once
#include <memory>
#include <plenum/sem/coarse_solver.hpp>

namespace plenum::sem {

class Multigrid {
 public:
  /// For the stiffness matrix of `space`, with zero values on the marked boundaries.
  Multigrid(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries);
  Multigrid(const Multigrid&) = delete;
  Multigrid& operator=(const Multigrid&) = delete;
  ~Multigrid();

  /// x is roughly A^-1 r. The copies of a node of x may differ by round-off.
  void operator()(const float* r, float* x) const { cycle(0, r, x); }

 private:
  class Level;
  void cycle(std::size_t depth, const float* r, float* x) const;

  std::vector<Level> levels_;
  CoarseSolver coarse_;
};

}  // namespace plenum::sem
