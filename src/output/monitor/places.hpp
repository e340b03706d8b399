// The parts of a flow that monitors measure, with their defaults. All calls are collective, and throw an InputError
// for a part that is empty.
#pragma once
#include <plenum/mesh/detail/vector.hpp>
#include <plenum/monitor/monitor.hpp>

namespace plenum::monitor {

using mesh::dot;
using mesh::norm;
using mesh::operator+;  // NOLINT(misc-unused-using-decls): for the files that include this one
using mesh::operator-;  // NOLINT(misc-unused-using-decls)
using mesh::operator*;  // NOLINT(misc-unused-using-decls)

Where nonempty(Survey& survey, Where where, const std::string& problem);

/// The boundaries that the place names, or else all walls.
std::vector<int> walls_of(Survey& survey, const physics::Place& place);
/// The fluid's side of these boundaries.
Where wetted(Survey& survey, const std::vector<int>& boundaries);
/// Their faces on the fluid and on solids, with each face between the two once.
Where wetted_and_dry(Survey& survey, const std::vector<int>& boundaries);
/// The place's section or else its boundaries, in the fluid.
Where fluid_surface(Survey& survey, const physics::Place& place);

/// The part along the wall of the viscous force per area, as formulas.
std::array<std::string, 3> wall_shear_formulas();
Factor y_plus_formula(const Survey& survey);

/// A property of the fluid at the centroid of `where` and at this temperature, or by default the mean one there.
double property_at(Survey& survey, const physics::Property& property, const Where& where,
                   std::optional<double> temperature = std::nullopt);

/// A duct as a whole or, if the settings give a section, at that section.
class Passage {
 public:
  Passage(Survey& survey, const MonitorSettings& settings);

  /// The fluid's volume, or the section.
  [[nodiscard]] const Where& core() const { return core_; }
  /// These boundaries, or their rim on the section.
  [[nodiscard]] Where wall(const std::vector<int>& boundaries) const;
  /// The settings' length if they have one.
  [[nodiscard]] double hydraulic_diameter() const;
  /// Throws unless fluid can pass: through an inflow or outflow, or along a periodic direction.
  void require_through_flow(const std::string& advice) const;

  struct Stream {
    /// A unit vector.
    Vector3 direction;
    double speed;
  };
  /// The bulk velocity: across the section, along the given direction or a held flow, or else wherever it points.
  [[nodiscard]] Stream stream() const;
  /// The mixing-cup value of a scalar.
  [[nodiscard]] double bulk(int scalar) const;

 private:
  Survey* survey_;
  std::optional<physics::Levels> section_;
  std::optional<Vector3> direction_;
  std::optional<double> length_;
  Where core_;
};

}  // namespace plenum::monitor
