#include <algorithm>

#include <plenum/sem/flow_boundaries.hpp>

namespace plenum::sem {
namespace {

std::vector<bool> of_type(const std::vector<BoundaryCondition>& conditions, std::initializer_list<BoundaryType> types) {
  std::vector<bool> marks;
  marks.reserve(conditions.size());
  for (const BoundaryCondition& condition : conditions) {
    marks.push_back(std::find(types.begin(), types.end(), condition.type) != types.end());
  }
  return marks;
}

}  // namespace

FlowBoundaries::FlowBoundaries(const Space& space, const FlowSettings& settings)
    : space_(space),
      density_(settings.density),
      any_(space.comm.max(!space.boundary_faces.empty())),
      outflows_(of_type(settings.boundaries, {BoundaryType::outflow})) {
  const std::vector<bool> given_velocity = of_type(settings.boundaries, {BoundaryType::wall, BoundaryType::inflow});
  velocity_constraints_ = Constraints(space.layout, space.gather_scatter, space.boundary_faces, given_velocity,
                                      slip_nodes(space, of_type(settings.boundaries, {BoundaryType::symmetry})));
  add_velocity_patches(settings.boundaries);
  for (const auto& [boundary, places] : claim_nodes(space, {outflows_.begin(), outflows_.end()})) {
    pressure_patches_.emplace_back(space, places, std::vector{settings.boundaries[boundary].pressure});
  }
  const FaceAreas areas(space, given_velocity);
  flux_places_ = to_device("plenum::sem::places", areas.places);
  flux_areas_ = to_device("plenum::sem::areas", areas.vectors);
}

// A wall at rest overrules a moving one, so that the corners of a lid do not leak.
std::map<int, std::vector<LocalIndex>> claim_velocity_nodes(const Space& space,
                                                            const std::vector<BoundaryCondition>& conditions) {
  std::vector<int> precedence;
  for (const BoundaryCondition& condition : conditions) {
    const int wall = condition.is_at_rest() ? 3 : 2;
    precedence.push_back(condition.type == BoundaryType::wall ? wall : condition.type == BoundaryType::inflow ? 1 : 0);
  }
  return claim_nodes(space, precedence);
}

void FlowBoundaries::add_velocity_patches(const std::vector<BoundaryCondition>& conditions) {
  for (const auto& [boundary, places] : claim_velocity_nodes(space_, conditions)) {
    const VectorExpression& velocity = conditions[boundary].velocity;
    velocity_patches_.emplace_back(space_, places,
                                   std::vector(velocity.begin(), velocity.begin() + space_.dimension()));
    velocity_is_steady_ = velocity_is_steady_ && velocity_patches_.back().values.steady();
  }
  velocity_is_steady_ = space_.comm.min(velocity_is_steady_);
}

void FlowBoundaries::impose_velocity(double time, double* velocity) {
  velocity_constraints_.apply_slip(space_.vector(), velocity);
  for (Patch& patch : velocity_patches_) patch.impose(time, space_.vector(), 1, velocity);
}

void FlowBoundaries::impose_pressure(double time, double* pressure) {
  for (Patch& patch : pressure_patches_) patch.impose(time, space_.scalar(), 1 / density_, pressure);
}

double FlowBoundaries::pressure_range(double time) {
  if (std::find(outflows_.begin(), outflows_.end(), true) == outflows_.end()) return 0;
  double extremes[2] = {-HUGE_VAL, -HUGE_VAL};
  for (Patch& patch : pressure_patches_) {
    const double* values = patch.values.at(time);
    for (const int side : {0, 1}) {
      const double sign = side == 0 ? 1 : -1;
      const double largest = max_each(
          "plenum::sem::pressure_range", {patch.size()}, KOKKOS_LAMBDA(At at) { return sign * values[at.i]; });
      extremes[side] = std::max(extremes[side], largest);
    }
  }
  space_.comm.reduce(Reduction::max, extremes, 2);
  return std::max(0.0, extremes[0] + extremes[1]) / density_;
}

void FlowBoundaries::add_flux(double scale, const double* velocity, double* integrals) const {
  const Shape shape = space_.vector();
  const LocalIndex* places = flux_places_.data();
  const double* areas = flux_areas_.data();
  for_each_index(
      "plenum::sem::boundary_flux", flux_places_.size(), KOKKOS_LAMBDA(Index k) {
        for (int a = 0; a < shape.components; ++a) {
          integrals[places[k]] += scale * areas[3 * k + a] * velocity[a * shape.points + places[k]];
        }
      });
}

FlowBoundaries::Balance FlowBoundaries::balance(const double* velocity) const {
  const Shape shape = space_.vector();
  const LocalIndex* places = flux_places_.data();
  const double* areas = flux_areas_.data();
  double sums[2];
  sum_each(
      "plenum::sem::boundary_balance", {static_cast<Index>(flux_places_.size())}, 2,
      KOKKOS_LAMBDA(At at) {
        double flux = 0;
        double speed_squared = 0;
        double area_squared = 0;
        for (int a = 0; a < shape.components; ++a) {
          const double component = velocity[a * shape.points + places[at.i]];
          flux += areas[3 * at.i + a] * component;
          speed_squared += component * component;
          area_squared += areas[3 * at.i + a] * areas[3 * at.i + a];
        }
        // Allows for profiles that a coarse mesh integrates poorly, and for the normals of a sliding curved wall.
        return at.pass == 0 ? -flux : 0.05 * fabs(flux) + 1e-3 * sqrt(speed_squared * area_squared);
      },
      sums);
  space_.comm.reduce(Reduction::sum, sums, 2);
  return {sums[0], sums[1]};
}

}  // namespace plenum::sem
