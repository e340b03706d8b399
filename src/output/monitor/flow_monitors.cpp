// Integrals, and the monitors of momentum.
#include <plenum/monitor/places.hpp>
#include <plenum/monitor/probes.hpp>

namespace plenum::monitor {
namespace {

using physics::BoundaryType;

const Factor pressure = Quantity{Quantity::pressure};

Measure integral_over(Survey& survey, const Where& where, const Factor& integrand) {
  return [&survey, where, integrand]() -> Readings {
    const std::vector<double> sums = survey.integrals(where, {{integrand}, {}});
    return {{"", sums[0]}, {"mean", sums[0] / sums[1]}};
  };
}

struct Load {
  Vector3 total;
  Vector3 viscous;
};

Load load_on(Survey& survey, const Where& wall) {
  const Vector3 viscous = survey.vector_integral(wall, Quantity::traction);
  return {viscous + survey.vector_integral(wall, Quantity::normal, {pressure}), viscous};
}

// What meets a body: the inflow or, with none, the mean flow.
Where oncoming(Survey& survey) {
  const std::vector<int> inflows = survey.of_type(BoundaryType::inflow);
  return inflows.empty() ? survey.volume(Region::fluid) : survey.boundaries(inflows, Region::fluid);
}

Vector3 drag_direction(Survey& survey, const MonitorSettings& settings) {
  if (settings.direction) return *settings.direction;
  if (survey.settings().held_flow) return survey.settings().held_flow->direction;
  const Where inflow = survey.boundaries(survey.of_type(BoundaryType::inflow), Region::fluid);
  const Vector3 outward = survey.vector_integral(inflow, Quantity::normal);
  return norm(outward) > 1e-6 * survey.integral(inflow) ? -1 * mesh::unit(outward) : Vector3{1, 0, 0};
}

// A closed body shows each part of its silhouette twice.
double frontal_area(Survey& survey, const Where& wall, const Vector3& direction) {
  const Factor facing = survey.formula("abs(" + combination(direction, {"nx", "ny", "nz"}) + ")", Ground::boundary);
  const std::vector<double> sums = survey.integrals(wall, {{facing}, {}});
  return sums[0] > 1e-6 * sums[1] ? sums[0] / 2 : sums[1];
}

// The mean pressure at a place, with the part that drives a held flow.
std::function<double()> pressure_at(Survey& survey, physics::Place place, BoundaryType otherwise, const char* key) {
  if (place.point) {
    const auto probe = std::make_shared<PointValues>(survey, std::vector{*place.point});
    return [&survey, probe, at = *place.point] {
      return probe->read({Quantity::pressure})[0] - dot(survey.sampler().driving_force(), at);
    };
  }
  if (!place.section && place.boundaries.empty()) {
    for (const int boundary : survey.of_type(otherwise)) place.boundaries.push_back(survey.boundary_names()[boundary]);
    if (place.boundaries.empty()) {
      throw InputError(fmt::format("the flow has no {}; give '{}' as a boundary, a section or a point",
                                   otherwise == BoundaryType::inflow ? "inflow" : "outflow", key));
    }
  }
  const Where where = fluid_surface(survey, place);
  return [&survey, where, centroid = survey.vector_mean(where, Quantity::position)] {
    return survey.mean(where, {pressure}) - dot(survey.sampler().driving_force(), centroid);
  };
}

}  // namespace

Measure volume_integral(Survey& survey, const MonitorSettings& settings) {
  const Where where =
      nonempty(survey, survey.volume(settings.region.value_or(Region::fluid)), "the case has no solid that conducts");
  return integral_over(survey, where, survey.formula(settings.integrand, Ground::volume, settings.parameters));
}

Measure surface_integral(Survey& survey, const MonitorSettings& settings) {
  const physics::Place& place = settings.place;
  const Where where = place.section
                          ? nonempty(survey, survey.section(*place.section, 0, settings.region.value_or(Region::fluid)),
                                     "the section misses the region")
                          : wetted_and_dry(survey, survey.named(place.boundaries));
  const Ground ground = place.section ? Ground::section : Ground::boundary;
  return integral_over(survey, where, survey.formula(settings.integrand, ground, settings.parameters));
}

Measure flow_rate(Survey& survey, const MonitorSettings& settings) {
  const Where where = fluid_surface(survey, settings.place);
  const Factor across = survey.formula("u*nx + v*ny + w*nz", Ground::section);
  const std::vector<int> named = survey.named(settings.place.boundaries);
  const bool enters = !named.empty() && std::all_of(named.begin(), named.end(), [&](int boundary) {
    return survey.settings().boundaries[boundary].type == BoundaryType::inflow;
  });
  return [&survey, where, across, enters]() -> Readings {
    const std::vector<double> sums = survey.integrals(where, {{across}, {}});
    const double rate = enters ? -sums[0] : sums[0];
    return {{"", rate}, {"mass", survey.settings().density * rate}, {"velocity", rate / sums[1]}};
  };
}

Measure force(Survey& survey, const MonitorSettings& settings) {
  const Where wall = wetted(survey, walls_of(survey, settings.place));
  const Vector3 drag = drag_direction(survey, settings);
  const Vector3 side = mesh::cross(std::abs(drag[2]) < 0.9 ? Vector3{0, 0, 1} : Vector3{-1, 0, 0}, drag);
  const Vector3 lift = settings.lift_direction.value_or(mesh::unit(side));
  const double area = settings.area ? *settings.area : frontal_area(survey, wall, drag);
  return [=, &survey, stream = oncoming(survey)] {
    const Load load = load_on(survey, wall);
    const double speed = settings.velocity ? *settings.velocity : norm(survey.vector_mean(stream, Quantity::velocity));
    const double scale = speed > 0 ? survey.settings().density * speed * speed * area / 2 : std::nan("");
    Readings readings{{"drag", dot(load.total, drag) / scale}, {"lift", dot(load.total, lift) / scale}};
    for (int a = 0; a < survey.dimension(); ++a) readings.push_back({{"xyz"[a]}, load.total[a]});
    for (int a = 0; a < survey.dimension(); ++a)
      readings.push_back({fmt::format("viscous_{}", "xyz"[a]), load.viscous[a]});
    return readings;
  };
}

Measure pressure_drop(Survey& survey, const MonitorSettings& settings) {
  const auto upstream = pressure_at(survey, settings.from, BoundaryType::inflow, "from");
  const auto downstream = pressure_at(survey, settings.to, BoundaryType::outflow, "to");
  return [upstream, downstream]() -> Readings {
    const double first = upstream();
    return {{"", first - downstream()}};
  };
}

Measure friction_factor(Survey& survey, const MonitorSettings& settings) {
  const Passage passage(survey, settings);
  passage.require_through_flow("so it has no friction factor");
  const Where wall = passage.wall(walls_of(survey, settings.place));
  const double area = survey.integral(wall);
  const double diameter = passage.hydraulic_diameter();
  const bool is_local = settings.place.section.has_value();
  return [=, &survey] {
    const auto [direction, bulk_speed] = passage.stream();
    const double speed = settings.velocity.value_or(bulk_speed);
    const double density = survey.settings().density;
    const double dynamic_pressure = speed > 0 ? density * speed * speed / 2 : std::nan("");
    const Load load = load_on(survey, wall);
    const double stress = dot(is_local ? load.viscous : load.total, direction) / area;
    Readings readings{{"", 4 * stress / dynamic_pressure}};
    if (survey.settings().held_flow && !is_local) {
      const double gradient = dot(survey.sampler().driving_force(), direction);
      readings.push_back({"from_force", gradient * diameter / dynamic_pressure});
    }
    readings.push_back({"wall_stress", stress});
    readings.push_back(
        {"reynolds", density * speed * diameter / property_at(survey, survey.settings().viscosity, passage.core())});
    return readings;
  };
}

Measure y_plus(Survey& survey, const MonitorSettings& settings) {
  const Where wall = wetted(survey, walls_of(survey, settings.place));
  return [&survey, wall, distance = y_plus_formula(survey)]() -> Readings {
    return {{"", survey.mean(wall, {distance})}, {"max", survey.peak(wall, distance).value}};
  };
}

}  // namespace plenum::monitor
