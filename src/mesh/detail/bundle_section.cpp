// Straight lines join each wall to a seam down the middle of the coolant. Between bare rods the seam is the medial
// axis, which both walls' normals meet at equal lengths; a wire tilts the lines, and the seam follows.
#include <cstring>
#include <plenum/mesh/detail/bundle_section.hpp>
#include <plenum/mesh/detail/vector.hpp>

namespace plenum::mesh::bundle {
namespace {

// Fitted together with the constants of the outline.
/// A junction heeds a line's lean more than the seams do, since only two of its strips have that line.
constexpr double junction_lean = 1.4;
/// The share of a seam's miss of its junction that is made up, from the gap to the junction.
double closing(double along) { return along * (1.75 - 0.75 * along); }

Strip from_neighbour(const Strip& strip, int half_turn) {
  return {strip.neighbour, strip.pin, strip.gap + half_turn, -strip.span};
}

bool share_lines(const Quad& a, const Quad& b) {
  return a.column == b.column && a.band == b.band && a.subchannel == b.subchannel && a.strip.pin == b.strip.pin &&
         a.strip.gap == b.strip.gap && a.strip.span == b.strip.span;
}

}  // namespace

struct Section::Cut::Chord {
  Point near;
  Point far;
  /// The tangent of the angle between the chord and the lines to the seam: for bare rods, and added by wires.
  double tilt = 0;
  double lean = 0;

  /// `offset` is in chords, from the middle.
  [[nodiscard]] Point seam(double lean_factor = 1, const Point& offset = 0) const {
    return near + (Point(0.5, (tilt + lean_factor * lean) / 2) + offset) * (far - near);
  }
};

Section::Section(const Design& design) : design_(design), layout_(lay_out(design)), outline_(design) {
  const int count = design.domain == BundleDomain::subchannel ? 1 : static_cast<int>(layout_.subchannels.size());
  for (int subchannel = 0; subchannel < count; ++subchannel) {
    for (const Strip& strip : layout_.subchannels[subchannel]) {
      add_strip(subchannel, strip);
      if (strip.neighbour != no_pin) add_strip(subchannel, from_neighbour(strip, design.sides));
    }
  }
  std::stable_partition(quads_.begin(), quads_.end(), [](const Quad& quad) { return !quad.is_solid(); });
}

void Section::add_quads(Band band, int rows, int subchannel, const Strip& strip) {
  for (int column = 0; column < strip.notches * design_.elements_per_notch; ++column) {
    for (int row = 0; row < rows; ++row) quads_.push_back({band, subchannel, strip, column, row});
  }
}

void Section::add_strip(int subchannel, const Strip& strip) {
  if (design_.domain == BundleDomain::pin && layout_.centres[strip.pin] != 0.0) return;
  const int wall_layers = static_cast<int>(design_.depths.size()) - 1;
  add_quads(Band::by_pin, wall_layers, subchannel, strip);
  if (strip.neighbour == no_pin) add_quads(Band::by_duct, wall_layers, subchannel, strip);
  if (design_.bore_radius) add_quads(Band::cladding, design_.solid_layers, subchannel, strip);
  if (!design_.fuel) return;
  if (design_.fuel_gap) add_quads(Band::fuel_gap, 1, subchannel, strip);
  add_quads(Band::fuel_rim, design_.solid_layers, subchannel, strip);
  // The core is a ring of kites, each two notches wide. The strip over a kite's first notch adds it.
  for (int notch = 0; notch < strip.notches; ++notch) {
    const int start = strip.span > 0 ? strip.gap + notch : strip.gap - notch - 1;
    if (start % 2 == 0) add_quads(Band::fuel_core, design_.elements_per_notch, subchannel, {strip.pin, no_pin, start});
  }
}

Section::Cut::Cut(const Section& section, double wire_angle, std::vector<double> points)
    : design_(section.design_),
      layout_(section.layout_),
      outline_(section.outline_),
      wire_angle_(wire_angle),
      points_(std::move(points)) {}

const Outline::Foot& Section::Cut::foot(double azimuth) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &azimuth, sizeof bits);
  const auto [entry, is_new] = feet_.try_emplace(bits);
  if (is_new) entry->second = outline_.foot(azimuth, wire_angle_);
  return entry->second;
}

double Section::Cut::azimuth(const Strip& strip, double along) const {
  return strip.gap * design_.notch_angle() + along * strip.span;
}

Section::Cut::Chord Section::Cut::chord(const Strip& strip, double along) {
  const Point centre = layout_.centres[strip.pin];
  const Outline::Foot own = foot(azimuth(strip, along));
  const double angle = along * strip.span;
  if (strip.neighbour != no_pin) {
    const Outline::Foot other = foot(azimuth(strip, -along) + pi);
    return {centre + own.position, layout_.centres[strip.neighbour] + other.position, std::tan(angle),
            own.lean - other.lean};
  }
  // The points equally far from a rod and a plane form a parabola, and the line to the duct drops from that.
  const double to_duct = design_.radius + design_.duct_gap;
  const double focal = to_duct + design_.radius;
  const double end = strip.corner ? to_duct * std::tan(strip.span) : std::copysign(design_.pitch / 2, strip.span);
  const double aside = focal * std::tan(angle / 2) + (end - focal * std::tan(strip.span / 2)) * along * along;
  return {centre + own.position, centre + heading(azimuth(strip, 0)) * Point(to_duct, aside),
          strip.corner ? 0 : std::tan(angle / 2), own.lean};
}

Point Section::Cut::junction(const Subchannel& strips) {
  Point sum;
  for (const Strip& strip : strips) sum += chord(strip, 1).seam(strip.corner ? 1 : junction_lean);
  return sum / static_cast<double>(strips.size());
}

/// The core is a polygon with its corners at the odd notches.
Point Section::Cut::core_edge(double notch) const {
  const double flat = 2 * std::round(notch / 2);
  const double angle = design_.notch_angle();
  const double to_corner = 0.5 * design_.bore_radius.value_or(0);
  return to_corner * heading(flat * angle) * Point(std::cos(angle), (notch - flat) * std::sin(angle));
}

double Section::Cut::along_strip(const Quad& quad, double s) const {
  const double from_gap = (1 + (quad.strip.span > 0 ? s : -s)) / 2;
  return (quad.column + from_gap) / (quad.strip.notches * design_.elements_per_notch);
}

void Section::Cut::draw_lines(const Quad& quad) {
  if (!last_ || last_->subchannel != quad.subchannel) junction_ = junction(layout_.subchannels[quad.subchannel]);
  last_ = quad;
  const Chord last = chord(quad.strip, 1);
  // Measured in chords, the miss shrinks with the room between a wire and its neighbour.
  const Point miss = (junction_ - last.seam()) / (last.far - last.near);
  lines_.clear();
  for (const double s : points_) {
    const double along = along_strip(quad, s);
    const Chord across = along == 1 ? last : chord(quad.strip, along);
    const Point wall = quad.band == Band::by_pin ? across.near : across.far;
    lines_.push_back({wall, across.seam(1, closing(along) * miss) - wall});
  }
}

void Section::Cut::place_coolant(const Quad& quad) {
  if (!last_ || !share_lines(*last_, quad)) draw_lines(quad);
  const double inner = design_.depths[quad.row];
  const double outer = design_.depths[quad.row + 1];
  for (const auto& [wall, reach] : lines_) {
    for (const double r : points_)
      nodes_.push_back(wall + between(inner, outer, quad.band == Band::by_pin ? r : -r) * reach);
  }
}

void Section::Cut::place_ring(const Quad& quad) {
  const Strip& strip = quad.strip;
  for (const double s : points_) {
    const double along = along_strip(quad, s);
    const Point outwards = outline_.towards_bore(azimuth(strip, along), wire_angle_);
    const Point bore = design_.bore_radius.value_or(0) * outwards;
    const Point fuel = design_.fuel_radius() * outwards;
    std::array<Point, 3> curve;
    if (quad.band == Band::cladding) {
      const Outline::Foot& end = foot(azimuth(strip, along));
      curve = {bore, outline_.cladding_control(bore, end), end.position};
    } else if (quad.band == Band::fuel_gap) {
      curve = {fuel, (fuel + bore) / 2.0, bore};
    } else {
      const Point core = core_edge(strip.gap + std::copysign(along * strip.notches, strip.span));
      curve = {core, (core + fuel) / 2.0, fuel};
    }
    for (const double r : points_) {
      const double at = (2 * quad.row + 1 + r) / (quad.band == Band::fuel_gap ? 1 : design_.solid_layers) - 1;
      nodes_.push_back(layout_.centres[strip.pin] +
                       between(between(curve[0], curve[1], at), between(curve[1], curve[2], at), at));
    }
  }
}

void Section::Cut::place_core(const Quad& quad) {
  const int start = quad.strip.gap;
  const std::array kite{core_edge(start), core_edge(start + 1), core_edge(start + 2)};
  for (const double s : points_) {
    const double v = (quad.column + (1 + s) / 2) / design_.elements_per_notch;
    for (const double r : points_) {
      const double u = (quad.row + (1 + r) / 2) / design_.elements_per_notch;
      nodes_.push_back(layout_.centres[quad.strip.pin] + u * (1 - v) * kite[0] + u * v * kite[1] +
                       (1 - u) * v * kite[2]);
    }
  }
}

const std::vector<Point>& Section::Cut::place(const Quad& quad) {
  nodes_.clear();
  if (quad.band == Band::fuel_core) {
    place_core(quad);
  } else if (quad.is_solid()) {
    place_ring(quad);
  } else {
    place_coolant(quad);
  }
  return nodes_;
}

}  // namespace plenum::mesh::bundle
