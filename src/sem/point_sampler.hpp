// Interpolates fields at fixed points, which may lie in any rank's elements.
#pragma once
#include <plenum/sem/space.hpp>

namespace plenum::sem {

class PointSampler {
 public:
  /// Collective; each rank gives its own points. Throws an InputError that gives the position of one outside the space:
  /// "the point (x, y, z) lies outside the mesh".
  PointSampler(const Space& space, const std::vector<Vector3>& points);

  [[nodiscard]] Index size() const { return static_cast<Index>(order_.size()); }
  /// Collective, and allocates nothing. Sets values[component * size() + point] in device memory, for a field of up to
  /// three components. A scalar field of a space that this one is the start of will do too.
  void sample(int components, const double* field, double* values) const;

  /// The kernels of sample(), which are public for nvcc.
  void interpolate(int components, const double* field) const;
  void distribute(int components, const double* arrived, double* values) const;

 private:
  Layout layout_;
  // The points in this rank's elements, in order of the rank that wants them. Weights are [point][axis][node].
  Array<LocalIndex> first_nodes_;
  Array<double> weights_;
  // For each value that arrives, the point that it is for.
  Array<int> order_;
  std::optional<ExchangePlan> plan_;
  Array<double> outgoing_;
  Array<double> incoming_;
  Array<double>::HostMirror staged_outgoing_;
  Array<double>::HostMirror staged_incoming_;
};

}  // namespace plenum::sem
