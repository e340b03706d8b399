// An inflow that copies the velocity from further downstream, so that it brings developed turbulence.
#pragma once
#include <plenum/sem/flow_boundaries.hpp>
#include <plenum/sem/point_sampler.hpp>

namespace plenum::sem {

class Recycling {
 public:
  /// Throws an InputError if the shifted inflow leaves the fluid.
  Recycling(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, int boundary);

  /// Replaces the given velocity on the inflow with the copy, at the same flow rate. Where `history` is not null, it
  /// copies that too, since a sub-cycle cannot know what the inflow brought.
  void apply(double* velocity, double* history) const;

 private:
  Recycling(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, int boundary,
            const std::vector<LocalIndex>& nodes);

  const Space& space_;
  Array<LocalIndex> places_;
  /// [axis][node]: the outward normal times the node's share of the area.
  Array<double> areas_;
  PointSampler sampler_;
  Array<double> copy_;
};

}  // namespace plenum::sem
