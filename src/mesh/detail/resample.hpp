// Evaluating an element's polynomial map on another tensor-product lattice.
#pragma once
#include <plenum/mesh/detail/lattice.hpp>

namespace plenum::mesh {

class Resampler {
 public:
  /// An interpolation_matrix for each axis.
  using Matrices = std::array<const std::vector<double>*, 3>;

  Resampler(Lattice from, Lattice to) : from_(from), to_(to) {}

  /// A coordinate that is constant along an axis stays exactly so.
  void apply(const Matrices& matrices, const ElementNodes<const double>& from, const ElementNodes<double>& to);
  /// The same for one scalar.
  void apply(const Matrices& matrices, const double* from, double* to);

 private:
  Lattice from_;
  Lattice to_;
  std::array<std::vector<double>, 2> stages_;
};

}  // namespace plenum::mesh
