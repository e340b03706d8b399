// The outline of a rod with its wire and fillets, and where the mesh's lines meet it.
#pragma once
#include <plenum/mesh/detail/bundle_design.hpp>

namespace plenum::mesh::bundle {

/// Every pin has the same one. A line of the mesh is named by its azimuth, the angle at which it would meet a bare rod.
/// As the wire comes by, the line slides over it, so that the lines stay about evenly spaced along the outline.
class Outline {
 public:
  explicit Outline(const Design& design);

  struct Foot {
    /// From the pin's axis.
    Point position;
    /// How far the line should turn anticlockwise from radial, to get clear of the wire's flank.
    double lean = 0;
  };

  [[nodiscard]] Foot foot(double azimuth, double wire_angle) const;
  /// The direction from the axis in which the same line, carried on through the cladding, meets the bore.
  [[nodiscard]] Point towards_bore(double azimuth, double wire_angle) const;
  /// That line is a parabola, which bends out to the wire's flank. This is its Bezier control point.
  [[nodiscard]] Point cladding_control(const Point& bore, const Foot& foot) const;

 private:
  /// Along the outline from the wire's tip, for an angle from the wire between 0 and pi.
  [[nodiscard]] double distance_at(double angle, const Point& direction) const;
  /// The radius, and the angle from the wire.
  [[nodiscard]] std::pair<double, double> polar_at(double distance) const;

  double radius_;
  std::optional<Wire> wire_;
  // These describe the upper half of the outline with the wire on the x axis, before the wire is stretched.
  double wire_centre_ = 0;
  Point fillet_centre_;
  /// The direction from the wire's centre to the fillet's.
  double flank_angle_ = 0;
  double fillet_start_ = 0;
  double fillet_end_ = 0;
  /// After it is stretched.
  double half_length_ = 0;
};

}  // namespace plenum::mesh::bundle
