#include <fmt/core.h>

#include <plenum/core/errors.hpp>
#include <plenum/sem/recycling.hpp>

namespace plenum::sem {
namespace {

PointSampler sampler_downstream(const Space& space, const Array<LocalIndex>& places, const Vector3& shift,
                                const std::string& name) {
  const std::vector<double> coordinates = to_host(values_at(places, space.vector(), space.coordinates.data()));
  std::vector<Vector3> points(places.size());
  for (std::size_t k = 0; k < points.size(); ++k) {
    for (int a = 0; a < space.dimension(); ++a) points[k][a] = coordinates[a * points.size() + k] + shift[a];
  }
  try {
    return {space, points};
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot recycle the inflow '{}': {}", name, error.what()));
  }
}

std::vector<double> areas_at(const Space& space, const std::vector<LocalIndex>& nodes, int boundary) {
  std::vector<double> areas(space.dimension() * nodes.size());
  for (const FaceNode& node : space.boundary_nodes) {
    const auto found = std::lower_bound(nodes.begin(), nodes.end(), node.index);
    if (node.boundary != boundary || found == nodes.end() || *found != node.index) continue;
    for (int a = 0; a < space.dimension(); ++a) areas[a * nodes.size() + (found - nodes.begin())] += node.area[a];
  }
  return areas;
}

}  // namespace

Recycling::Recycling(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, int boundary)
    : Recycling(space, mesh, settings, boundary, claim_velocity_nodes(space, settings.boundaries)[boundary]) {}

Recycling::Recycling(const Space& space, const mesh::Mesh& mesh, const FlowSettings& settings, int boundary,
                     const std::vector<LocalIndex>& nodes)
    : space_(space),
      places_(to_device("plenum::sem::places", nodes)),
      areas_(to_device("plenum::sem::areas", areas_at(space, nodes, boundary))),
      sampler_(
          sampler_downstream(space, places_, *settings.boundaries[boundary].recycle, mesh.boundary_names[boundary])),
      copy_(allocate<double>("plenum::sem::recycled", areas_.size())) {}

void Recycling::apply(double* velocity, double* history) const {
  const Shape shape = space_.vector();
  const LocalIndex* places = places_.data();
  const double* areas = areas_.data();
  double* copy = copy_.data();
  sampler_.sample(shape.components, velocity, copy);
  double flows[2];
  sum_each(
      "plenum::sem::recycled_flow", {sampler_.size(), shape.components}, 2,
      KOKKOS_LAMBDA(At at) {
        return areas[at.i] * (at.pass == 0 ? velocity[at.component * shape.points + places[at.point]] : copy[at.i]);
      },
      flows);
  space_.comm.reduce(Reduction::sum, flows, 2);
  // Where next to nothing passes downstream, there is no profile to copy.
  const double scale = flows[0] / flows[1];
  if (!(scale > 0 && scale < 10)) return;
  set_values_at(places_, shape, scale, copy, velocity);
  if (history == nullptr) return;
  sampler_.sample(shape.components, history, copy);
  set_values_at(places_, shape, scale, copy, history);
}

}  // namespace plenum::sem
