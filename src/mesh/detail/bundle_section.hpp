// The quads of a bundle's cross-section. They are the same at every height, and move as the wires turn.
#pragma once
#include <plenum/mesh/detail/bundle_layout.hpp>
#include <plenum/mesh/detail/bundle_outline.hpp>
#include <unordered_map>

namespace plenum::mesh::bundle {

/// From a pin's axis outwards.
enum class Band { fuel_core, fuel_rim, fuel_gap, cladding, by_pin, by_duct };

/// Outside the core of the fuel, its r points away from the pin and its s anticlockwise.
struct Quad {
  Band band = Band::by_pin;
  int subchannel = 0;
  /// As seen from the quad's own pin.
  Strip strip;
  /// Counted from the gap.
  int column = 0;
  /// Counted from the wall in the coolant, and outwards in a solid.
  int row = 0;

  [[nodiscard]] bool is_solid() const { return band < Band::by_pin; }
};

class Section {
 public:
  explicit Section(const Design& design);

  /// The coolant's come first, subchannel by subchannel.
  [[nodiscard]] const std::vector<Quad>& quads() const { return quads_; }

  class Cut;

 private:
  void add_quads(Band band, int rows, int subchannel, const Strip& strip);
  void add_strip(int subchannel, const Strip& strip);

  Design design_;
  Layout layout_;
  Outline outline_;
  std::vector<Quad> quads_;
};

/// The section at one angle of the wires. It remembers what quads share, most of all when they come in their order.
class Section::Cut {
 public:
  /// The section must outlive it.
  Cut(const Section& section, double wire_angle, std::vector<double> points);

  /// The tensor product of the points, with r running fastest. Valid until the next call.
  const std::vector<Point>& place(const Quad& quad);

 private:
  /// Across a strip from its pin to the wall opposite.
  struct Chord;
  /// From a wall to the seam.
  struct Line {
    Point wall;
    Point reach;
  };

  [[nodiscard]] double azimuth(const Strip& strip, double along) const;
  [[nodiscard]] Point core_edge(double notch) const;
  /// From 0 at the gap to 1 at the strip's other end.
  [[nodiscard]] double along_strip(const Quad& quad, double s) const;
  const Outline::Foot& foot(double azimuth);
  Chord chord(const Strip& strip, double along);
  Point junction(const Subchannel& strips);
  void draw_lines(const Quad& quad);

  void place_coolant(const Quad& quad);
  void place_ring(const Quad& quad);
  void place_core(const Quad& quad);

  const Design& design_;
  const Layout& layout_;
  const Outline& outline_;
  double wire_angle_;
  std::vector<double> points_;
  std::vector<Point> nodes_;
  /// By the bits of the azimuth. All pins have the same.
  std::unordered_map<std::uint64_t, Outline::Foot> feet_;
  /// The last quad of the coolant, with the junction of its subchannel and the lines of its column.
  std::optional<Quad> last_;
  Point junction_;
  std::vector<Line> lines_;
};

}  // namespace plenum::mesh::bundle
