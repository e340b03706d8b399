// The bundle generator: layers of one cross-section. The coolant is numbered layer by layer, and then the solid.
#include <map>
#include <memory>
#include <numeric>
#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/census.hpp>
#include <plenum/mesh/detail/bundle_section.hpp>
#include <plenum/mesh/detail/source.hpp>
#include <utility>

namespace plenum::mesh {
namespace bundle {
namespace {

/// Each pin's wall and bore follow these.
enum Boundary { duct, gaps, inlet, outlet, pin_ends, fixed_boundaries };
enum Face { inwards, outwards, clockwise, anticlockwise, bottom, top };

class Generator {
 public:
  explicit Generator(const Design& design)
      : design_(design),
        section_(design),
        quads_(static_cast<int>(section_.quads().size())),
        coolant_quads_(static_cast<int>(std::count_if(section_.quads().begin(), section_.quads().end(),
                                                      [](const Quad& quad) { return !quad.is_solid(); }))) {
    weld_corners();
    find_images();
  }

  [[nodiscard]] GlobalIndex elements() const { return GlobalIndex{quads_} * design_.elements_along; }

  [[nodiscard]] std::vector<std::string> boundary_names() const {
    std::vector<std::string> names{"duct", "gaps", "inlet", "outlet", "pin_ends"};
    name_each_pin("pin", names);
    name_each_pin("bore", names);
    return names;
  }

  [[nodiscard]] std::vector<std::string> zone_names() const {
    std::vector<std::string> names{"fluid"};
    if (design_.bore_radius) name_each_pin("cladding", names);
    if (design_.fuel) name_each_pin("fuel", names);
    if (design_.fuel_gap) name_each_pin("gap", names);
    return names;
  }

  void outline(std::vector<Element>& elements) const {
    std::array<std::vector<Point>, 2> planes;
    int current = -1;
    for (Element& element : elements) {
      const Place place = place_of(element.number);
      if (place.layer != current) {
        planes[0] = current >= 0 && place.layer == current + 1 ? std::move(planes[1]) : corners_at(place.layer, -1);
        planes[1] = corners_at(place.layer, 1);
      }
      current = place.layer;
      for (int c = 0; c < 8; ++c) {
        const Point at = planes[c / 4][welded_[4 * place.quad + c % 4]];
        element.corners[c] = {at.real(), at.imag(), design_.length * height(place.layer, c < 4 ? -1 : 1)};
      }
      label_in_section(place, element);
      if (place.layer == 0) close_end(place, bottom, element);
      if (place.layer == design_.elements_along - 1) close_end(place, top, element);
    }
  }

  void place_nodes(const std::vector<Element>& elements, Mesh& mesh) const {
    const std::vector<double> points = lobatto_rule(mesh.order + 1).points;
    std::vector<int> by_number(elements.size());
    std::iota(by_number.begin(), by_number.end(), 0);
    std::sort(by_number.begin(), by_number.end(),
              [&](int a, int b) { return elements[a].number < elements[b].number; });
    std::vector<Section::Cut> cuts;
    int current = -1;
    for (const int e : by_number) {
      const Place place = place_of(elements[e].number);
      if (std::exchange(current, place.layer) != place.layer) {
        cuts.clear();
        for (const double t : points) cuts.emplace_back(section_, wire_angle(height(place.layer, t)), points);
      }
      const ElementNodes<double> nodes(mesh.coordinates.data(), nodes_of(mesh), e);
      int node = 0;
      for (std::size_t k = 0; k < points.size(); ++k) {
        const double z = design_.length * height(place.layer, points[k]);
        for (const Point& at : cuts[k].place(section_.quads()[place.quad]))
          nodes.set(node++, {at.real(), at.imag(), z});
      }
    }
  }

 private:
  struct Place {
    int quad;
    int layer;
  };

  using Key = std::tuple<Band, int, int, bool, int, int>;

  [[nodiscard]] int named_pins() const { return design_.domain == BundleDomain::pin ? 1 : design_.pins; }

  void name_each_pin(const char* part, std::vector<std::string>& names) const {
    for (int pin = 1; pin <= named_pins(); ++pin) names.push_back(fmt::format("{}:{}", part, pin));
  }

  [[nodiscard]] Place place_of(GlobalIndex element) const {
    const GlobalIndex solid = element - GlobalIndex{coolant_quads_} * design_.elements_along;
    if (solid < 0) return {static_cast<int>(element % coolant_quads_), static_cast<int>(element / coolant_quads_)};
    const int per_layer = quads_ - coolant_quads_;
    return {coolant_quads_ + static_cast<int>(solid % per_layer), static_cast<int>(solid / per_layer)};
  }

  [[nodiscard]] GlobalIndex number_of(const Place& place) const {
    if (place.quad < coolant_quads_) return GlobalIndex{place.layer} * coolant_quads_ + place.quad;
    return GlobalIndex{coolant_quads_} * (design_.elements_along - 1) +
           GlobalIndex{place.layer} * (quads_ - coolant_quads_) + place.quad;
  }

  /// As a fraction of the length.
  [[nodiscard]] double height(int layer, double t) const { return (layer + (1 + t) / 2) / design_.elements_along; }

  [[nodiscard]] double wire_angle(double height) const {
    return design_.wire ? 2 * pi * std::fmod(design_.wire->turns * height, 1) : 0;
  }

  /// [quad][corner]
  [[nodiscard]] std::vector<Point> corners_at(int layer, double t) const {
    Section::Cut cut(section_, wire_angle(height(layer, t)), {-1, 1});
    std::vector<Point> corners;
    corners.reserve(4 * section_.quads().size());
    for (const Quad& quad : section_.quads()) {
      const std::vector<Point>& own = cut.place(quad);
      corners.insert(corners.end(), own.begin(), own.end());
    }
    return corners;
  }

  /// Corners that agree to the last bit are joined far sooner. One that is missed here is still joined later.
  void weld_corners() {
    const double grain = 1.2345e-10 * design_.radius;
    std::map<std::pair<long long, long long>, int> first_at;
    for (const Point& at : corners_at(0, -1)) {
      const std::pair cell{std::llround(at.real() / grain), std::llround(at.imag() / grain)};
      welded_.push_back(first_at.emplace(cell, static_cast<int>(welded_.size())).first->second);
    }
  }

  /// Tells a quad from all others. `notches` turns it about its pin.
  [[nodiscard]] Key key_of(const Quad& quad, int pin, int notches = 0, bool mirrored = false) const {
    const int gap = (quad.strip.gap + notches + design_.notches()) % design_.notches();
    return {quad.band, pin, gap, (quad.strip.span > 0) != mirrored, quad.column, quad.row};
  }

  void find_images() {
    const std::vector<Quad>& quads = section_.quads();
    std::map<Key, int> indices;
    for (int index = 0; index < quads_; ++index) indices[key_of(quads[index], quads[index].strip.pin)] = index;
    const int sixths = design_.turned_sixths;
    above_.resize(quads_);
    below_.resize(quads_);
    for (int index = 0; index < quads_; ++index) {
      const Quad& quad = quads[index];
      above_[index] = indices.at(key_of(quad, turned_pin(quad.strip.pin, sixths), 2 * sixths));
      below_[above_[index]] = index;
      // In an endless lattice, the far side of a strip is the pin's own strip at the opposite gap.
      const bool on_seam = !quad.is_solid() && quad.row + 2 == static_cast<int>(design_.depths.size());
      if (design_.domain == BundleDomain::pin && on_seam)
        across_[index] = indices.at(key_of(quad, quad.strip.pin, design_.sides, true));
    }
  }

  void label_in_section(const Place& place, Element& element) const {
    const Quad& quad = section_.quads()[place.quad];
    element.region = quad.is_solid() ? Region::solid : Region::fluid;
    const int pin = design_.domain == BundleDomain::pin ? 0 : quad.strip.pin;
    if (quad.is_solid())
      element.zone = 1 + pin + named_pins() * (quad.band == Band::cladding ? 0 : quad.band == Band::fuel_gap ? 2 : 1);
    const int wall = fixed_boundaries + pin;
    if (quad.row == 0) {
      if (quad.band == Band::by_pin) element.boundaries[inwards] = wall;
      if (quad.band == Band::by_duct) element.boundaries[outwards] = duct;
      if (quad.band == Band::cladding && !design_.fuel) element.boundaries[inwards] = wall + named_pins();
    }
    if (design_.domain == BundleDomain::subchannel && quad.column == 0) {
      element.boundaries[quad.strip.span > 0 ? clockwise : anticlockwise] = gaps;
    }
    if (const auto image = across_.find(place.quad); image != across_.end()) {
      element.partners[outwards] = face_number(number_of({image->second, place.layer}), outwards);
    }
  }

  void close_end(const Place& place, Face face, Element& element) const {
    if (design_.periodic) {
      const int image = (face == top ? below_ : above_)[place.quad];
      element.partners[face] = face_number(number_of({image, design_.elements_along - 1 - place.layer}), face ^ 1);
      if (face == top) element.turned_sixths = static_cast<std::uint8_t>(design_.turned_sixths);
    } else if (element.region == Region::solid) {
      element.boundaries[face] = pin_ends;
    } else {
      element.boundaries[face] = face == bottom ? inlet : outlet;
    }
  }

  Design design_;
  Section section_;
  int quads_;
  int coolant_quads_;
  /// [quad][corner]: the first of the corners in the same place.
  std::vector<int> welded_;
  /// The quads that are periodic with each other across the lattice.
  std::map<int, int> across_;
  /// The quad at the upper end that each one at the lower end is periodic with, and the reverse.
  std::vector<int> above_;
  std::vector<int> below_;
};

}  // namespace
}  // namespace bundle

// The rings round the pins alone, so that a mesh far too large is refused before its cross-section is made.
Census census_of(const Communicator& /*comm*/, const BundleSettings& bundle) {
  const bundle::Design design = bundle::design_of(bundle);
  const double pins = design.domain == BundleDomain::bundle ? design.pins : 0.5;
  const double count = pins * design.notches() * design.elements_per_notch *
                       static_cast<double>(design.depths.size() - 1) * design.elements_along;
  return {3, count, bundle.cladding_thickness ? 0 : count};
}

Source make_source(const Communicator& comm, const BundleSettings& bundle) {
  const bundle::Design design = bundle::design_of(bundle);
  const auto generator = std::make_shared<const bundle::Generator>(design);
  check_element_count(comm, static_cast<double>(generator->elements()));

  Source source = numbered_source(comm, 3, generator->elements());
  source.boundary_names = generator->boundary_names();
  source.zone_names = generator->zone_names();
  generator->outline(source.slice);
  source.place_nodes = [generator](const Communicator& /*comm*/, const std::vector<Element>& elements, Mesh& mesh) {
    generator->place_nodes(elements, mesh);
  };
  return source;
}

}  // namespace plenum::mesh
