#include <algorithm>
#include <map>
#include <plenum/sem/flow_boundaries.hpp>

namespace plenum::sem {
namespace {

using expression::Expression;

std::vector<bool> of_type(const std::vector<BoundaryCondition>& conditions, std::initializer_list<BoundaryType> types) {
  std::vector<bool> marks;
  marks.reserve(conditions.size());
  for (const BoundaryCondition& condition : conditions) {
    marks.push_back(std::find(types.begin(), types.end(), condition.type) != types.end());
  }
  return marks;
}

// Gives each node to the boundary of highest precedence among those that it lies on. Precedence 0 claims nothing.
std::map<int, std::vector<LocalIndex>> claim_nodes(const Space& space, const std::vector<int>& precedence) {
  const auto count = static_cast<int>(precedence.size());
  if (std::all_of(precedence.begin(), precedence.end(), [](int level) { return level == 0; })) return {};
  std::vector<double> ranks(count);
  for (int boundary = 0; boundary < count; ++boundary) {
    if (precedence[boundary] > 0) ranks[boundary] = precedence[boundary] * count + boundary;
  }
  const std::vector<double> winners = rank_nodes(space.layout, space.gather_scatter, space.boundary_faces, ranks);
  std::map<int, std::vector<LocalIndex>> claimed;
  for (const LocalIndex place : places_where(winners, [](double rank) { return rank > 0; })) {
    claimed[static_cast<int>(winners[place]) % count].push_back(place);
  }
  return claimed;
}

void set_values(const Array<LocalIndex>& places, Shape shape, double scale, const double* values, double* field) {
  const LocalIndex* place = places.data();
  for_each(
      "plenum::sem::impose", {static_cast<Index>(places.size()), shape.components},
      KOKKOS_LAMBDA(At at) { field[at.component * shape.points + place[at.point]] = scale * values[at.i]; });
}

}  // namespace

SampledExpressions::SampledExpressions(const expression::Points& points, const std::vector<Expression>& components)
    : points_(points), values_(allocate<double>("plenum::sem::sampled", points.count * components.size())) {
  for (const Expression& component : components) {
    evaluators_.emplace_back(component);
    steady_ = steady_ && !component.depends_on(expression::Variable::t);
  }
}

const double* SampledExpressions::at(double time) {
  if (!time_ || (!steady_ && *time_ != time)) {
    for (std::size_t k = 0; k < evaluators_.size(); ++k)
      evaluators_[k].evaluate(points_, time, values_.data() + k * points_.count);
    time_ = time;
  }
  return values_.data();
}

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
    pressure_patches_.push_back(make_patch(places, {settings.boundaries[boundary].pressure}));
  }
  list_flux_nodes(given_velocity);
}

FlowBoundaries::Patch FlowBoundaries::make_patch(const std::vector<LocalIndex>& places,
                                                 const std::vector<Expression>& values) const {
  const Array<LocalIndex> stored = to_device("plenum::sem::places", places);
  const Array<double> coordinates = values_at(stored, space_.vector(), space_.coordinates.data());
  return {stored, coordinates, {points_of(coordinates, space_.dimension()), values}};
}

// A wall at rest overrules a moving one, so that the corners of a lid do not leak.
void FlowBoundaries::add_velocity_patches(const std::vector<BoundaryCondition>& conditions) {
  std::vector<int> precedence;
  for (const BoundaryCondition& condition : conditions) {
    const int wall = condition.is_at_rest() ? 3 : 2;
    precedence.push_back(condition.type == BoundaryType::wall ? wall : condition.type == BoundaryType::inflow ? 1 : 0);
  }
  for (const auto& [boundary, places] : claim_nodes(space_, precedence)) {
    const VectorExpression& velocity = conditions[boundary].velocity;
    velocity_patches_.push_back(make_patch(places, {velocity.begin(), velocity.begin() + space_.dimension()}));
    velocity_is_steady_ = velocity_is_steady_ && velocity_patches_.back().values.steady();
  }
  velocity_is_steady_ = space_.comm.min(velocity_is_steady_);
}

// A node on two faces of one element is listed once, so that no two threads add to it.
void FlowBoundaries::list_flux_nodes(const std::vector<bool>& given_velocity) {
  std::map<LocalIndex, Vector3> nodes;
  for (const FaceNode& node : space_.boundary_nodes) {
    if (!given_velocity[node.boundary]) continue;
    for (int a = 0; a < 3; ++a) nodes[node.index][a] += node.area[a];
  }
  std::vector<LocalIndex> places;
  std::vector<double> areas;
  for (const auto& [place, area] : nodes) {
    places.push_back(place);
    areas.insert(areas.end(), area.begin(), area.end());
  }
  flux_places_ = to_device("plenum::sem::places", places);
  flux_areas_ = to_device("plenum::sem::areas", areas);
}

void FlowBoundaries::impose_velocity(double time, double* velocity) {
  velocity_constraints_.apply_slip(space_.vector(), velocity);
  for (Patch& patch : velocity_patches_) set_values(patch.places, space_.vector(), 1, patch.values.at(time), velocity);
}

void FlowBoundaries::impose_pressure(double time, double* pressure) {
  for (Patch& patch : pressure_patches_)
    set_values(patch.places, space_.scalar(), 1 / density_, patch.values.at(time), pressure);
}

double FlowBoundaries::pressure_range(double time) {
  if (std::find(outflows_.begin(), outflows_.end(), true) == outflows_.end()) return 0;
  double extremes[2] = {-HUGE_VAL, -HUGE_VAL};
  for (Patch& patch : pressure_patches_) {
    const double* values = patch.values.at(time);
    for (const int side : {0, 1}) {
      const double sign = side == 0 ? 1 : -1;
      const double largest = max_each(
          "plenum::sem::pressure_range", {static_cast<Index>(patch.places.size())},
          KOKKOS_LAMBDA(At at) { return sign * values[at.i]; });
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
