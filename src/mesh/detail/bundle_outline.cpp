#include <plenum/mesh/detail/bundle_outline.hpp>

namespace plenum::mesh::bundle {
namespace {

// These shape the mesh and not the wall. They are a least-squares fit for right angles and even spacing in all three
// kinds of subchannel, at pitches of 1.08 to 1.3 diameters.

/// Sine coefficients, in wire heights, of the lines' departure from even spacing. It keeps the lines on a wire's tip
/// opposite their other ends as the wire passes its neighbour.
constexpr std::array<double, 4> spacing_harmonics{0.1, 0.15, -0.08, -0.03};
constexpr double most_lean = 0.46;
/// The lean builds up over this many wire radii, and dies away as this power of cos^2(angle / 2).
constexpr double lean_width = 1.9;
constexpr double lean_decay = 19;

/// How much closer together the lines are on the bore under the wire, so that they fan out to its flanks.
constexpr double bore_crowding = 0.8;
/// They are drawn further towards the middle of the wire on the way, by this many wire heights times their lean.
constexpr double cladding_bend = 0.9;

}  // namespace

Outline::Outline(const Design& design) : radius_(design.radius), wire_(design.wire) {
  if (!wire_) return;
  wire_centre_ = radius_ + wire_->height - wire_->radius;
  const double to_rod = radius_ + wire_->fillet_radius;
  const double to_wire = wire_->radius + wire_->fillet_radius;
  const double angle =
      std::acos((to_rod * to_rod + wire_centre_ * wire_centre_ - to_wire * to_wire) / (2 * to_rod * wire_centre_));
  fillet_centre_ = to_rod * heading(angle);
  flank_angle_ = std::arg(fillet_centre_ - wire_centre_);
  fillet_start_ = wire_->radius * flank_angle_;
  fillet_end_ = fillet_start_ + wire_->fillet_radius * (flank_angle_ - angle);
  half_length_ = pi * radius_ + wire_->stretch * (fillet_end_ - radius_ * angle);
}

double Outline::distance_at(double angle, const Point& direction) const {
  double distance = half_length_ * angle / pi;
  Point harmonic = 1;
  for (const double coefficient : spacing_harmonics) {
    harmonic *= direction;
    distance += wire_->height * coefficient * harmonic.imag();
  }
  return distance;
}

std::pair<double, double> Outline::polar_at(double distance) const {
  const double unstretched = distance / wire_->stretch;
  if (unstretched >= fillet_end_) return {radius_, pi - (half_length_ - distance) / radius_};
  const double fillet = wire_->fillet_radius;
  const Point point = unstretched < fillet_start_
                          ? wire_centre_ + wire_->radius * heading(unstretched / wire_->radius)
                          : fillet_centre_ - fillet * heading(flank_angle_ - (unstretched - fillet_start_) / fillet);
  return {std::abs(point), wire_->stretch * std::arg(point)};
}

Outline::Foot Outline::foot(double azimuth, double wire_angle) const {
  if (!wire_) return {radius_ * heading(azimuth)};
  const double from_wire = std::remainder(azimuth - wire_angle, 2 * pi);
  const double side = std::copysign(1.0, from_wire);
  const Point direction = heading(side * from_wire);
  const auto [radius, angle] = polar_at(distance_at(side * from_wire, direction));
  const double aside = radius_ * direction.imag() / (lean_width * wire_->radius);
  const double lean = aside / std::sqrt(1 + aside * aside) * std::pow((1 + direction.real()) / 2, lean_decay);
  return {radius * heading(wire_angle + side * angle), side * most_lean * lean};
}

Point Outline::towards_bore(double azimuth, double wire_angle) const {
  if (!wire_) return heading(azimuth);
  const double from_wire = std::remainder(azimuth - wire_angle, 2 * pi);
  const double distance = distance_at(std::abs(from_wire), heading(std::abs(from_wire)));
  const double excess = half_length_ - pi * radius_;
  const double shed = std::tanh(bore_crowding * distance / excess) / std::tanh(bore_crowding * half_length_ / excess);
  return heading(wire_angle + std::copysign((distance - excess * shed) / radius_, from_wire));
}

Point Outline::cladding_control(const Point& bore, const Foot& foot) const {
  const Point middle = (bore + foot.position) / 2.0;
  if (!wire_) return middle;
  return middle - Point(0, cladding_bend * foot.lean * wire_->height) * bore / std::abs(bore);
}

}  // namespace plenum::mesh::bundle
