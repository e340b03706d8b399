#include <numeric>
#include <plenum/monitor/places.hpp>

namespace plenum::monitor {

using physics::BoundaryType;

Where nonempty(Survey& survey, Where where, const std::string& problem) {
  if (!(survey.integral(where) > 0)) throw InputError(problem);
  return where;
}

std::vector<int> walls_of(Survey& survey, const physics::Place& place) {
  if (!place.boundaries.empty()) return survey.named(place.boundaries);
  std::vector<int> walls = survey.of_type(BoundaryType::wall);
  if (walls.empty()) throw InputError("the flow has no wall; name a 'boundary'");
  return walls;
}

Where wetted(Survey& survey, const std::vector<int>& boundaries) {
  return nonempty(survey, survey.boundaries(boundaries, Region::fluid), "the boundary does not touch the fluid");
}

Where wetted_and_dry(Survey& survey, const std::vector<int>& boundaries) {
  Where where = survey.boundaries(boundaries, Region::fluid);
  for (const physics::Sites* piece : survey.boundaries(boundaries, Region::solid)) where.push_back(piece);
  return nonempty(survey, where, "the boundary touches neither the fluid nor a solid that conducts");
}

Where fluid_surface(Survey& survey, const physics::Place& place) {
  if (!place.section) return wetted(survey, survey.named(place.boundaries));
  return nonempty(survey, survey.section(*place.section, 0, Region::fluid), "the section misses the fluid");
}

std::array<std::string, 3> wall_shear_formulas() {
  std::array<std::string, 3> formulas;
  for (int a = 0; a < 3; ++a)
    formulas[a] = fmt::format("(traction_{0} - n{0}*(traction_x*nx + traction_y*ny + traction_z*nz))", "xyz"[a]);
  return formulas;
}

Factor y_plus_formula(const Survey& survey) {
  return survey.formula(fmt::format("first_spacing*sqrt({}*sqrt({}^2))/viscosity", survey.settings().density,
                                    fmt::join(wall_shear_formulas(), "^2 + ")),
                        Ground::boundary);
}

double property_at(Survey& survey, const physics::Property& property, const Where& where,
                   std::optional<double> temperature) {
  if (property.is_constant()) return property.constant();
  if (!temperature)
    temperature = property.depends_on_temperature() ? survey.mean(where, {Quantity{Quantity::scalar}}) : 0;
  const auto& rows = property.table;
  if (rows.empty()) {
    const auto [x, y, z] = survey.vector_mean(where, Quantity::position);
    return property.formula({x, y, z, survey.time(), *temperature});
  }
  const auto above = std::find_if(rows.begin(), rows.end(), [&](const auto& row) { return row[0] > *temperature; });
  if (above == rows.begin()) return rows.front()[1];
  if (above == rows.end()) return rows.back()[1];
  const auto [low, low_value] = *(above - 1);
  return low_value + ((*above)[1] - low_value) * (*temperature - low) / ((*above)[0] - low);
}

Passage::Passage(Survey& survey, const MonitorSettings& settings)
    : survey_(&survey),
      section_(settings.place.section),
      direction_(settings.direction),
      length_(settings.length),
      core_(section_ ? fluid_surface(survey, settings.place) : survey.volume(Region::fluid)) {
  if (section_) direction_ = section_->axis;
  if (!direction_ && survey.settings().held_flow) direction_ = survey.settings().held_flow->direction;
}

Where Passage::wall(const std::vector<int>& boundaries) const {
  if (!section_) return wetted(*survey_, boundaries);
  return nonempty(*survey_, survey_->rim(*section_, boundaries), "the section does not meet the wall");
}

double Passage::hydraulic_diameter() const {
  return length_ ? *length_ : 4 * survey_->integral(core_) / survey_->integral(wall(walls_of(*survey_, {})));
}

void Passage::require_through_flow(const std::string& advice) const {
  Survey& survey = *survey_;
  if (!survey.of_type(BoundaryType::inflow).empty() || !survey.of_type(BoundaryType::outflow).empty()) return;
  // Gauss's theorem gives the volume only if the boundaries enclose it.
  std::vector<int> all(survey.boundary_names().size());
  std::iota(all.begin(), all.end(), 0);
  const double enclosed =
      survey.integral(survey.boundaries(all, Region::fluid), {survey.formula("x*nx + y*ny + z*nz", Ground::boundary)});
  const double volume = survey.integral(survey.volume(Region::fluid));
  if (std::abs(enclosed / survey.dimension() - volume) < 0.01 * volume)
    throw InputError("no fluid passes through this closed domain, " + advice);
}

Passage::Stream Passage::stream() const {
  const Vector3 mean = survey_->vector_mean(core_, Quantity::velocity);
  const Vector3 direction = direction_ ? *direction_ : mesh::unit(mean);
  const double speed = dot(mean, direction);
  return {(speed < 0 ? -1 : 1) * direction, std::abs(speed)};
}

double Passage::bulk(int scalar) const {
  const Factor capacity = Quantity{Quantity::capacity, scalar};
  const Vector3 flow = survey_->vector_integral(core_, Quantity::velocity, {capacity});
  const Vector3 carried =
      survey_->vector_integral(core_, Quantity::velocity, {capacity, Quantity{Quantity::scalar, scalar}});
  const Vector3 direction = direction_ ? *direction_ : flow;
  return dot(carried, direction) / dot(flow, direction);
}

}  // namespace plenum::monitor
