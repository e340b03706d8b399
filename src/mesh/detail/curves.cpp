#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/detail/curves.hpp>

namespace plenum::mesh {
namespace {

/// One of Nek's directed edges, with its ends as corners in tensor order.
struct Edge {
  int from;
  int to;

  explicit Edge(int side)
      : from(corner_of_nek_corner[side % 8]),
        to(corner_of_nek_corner[side < 8 ? side / 4 * 4 + (side + 1) % 4 : side - 4]) {}

  [[nodiscard]] int axis() const { return (from ^ to) / 2; }
};

Vector point_of(const Curve& curve, int dimension) {
  return {curve.parameters[0], curve.parameters[1], dimension == 3 ? curve.parameters[2] : 0};
}

/// Arcs lie in the x, y plane.
Vector arc_chord(const Curve& arc, const Element& element) {
  const Edge edge(arc.side);
  const Vector chord = element.corners[edge.to] - element.corners[edge.from];
  return {chord[0], chord[1], 0};
}

/// Gives an arc less its chord, at a reference coordinate.
class Arc {
 public:
  Arc(const Vector& chord, double radius)
      : radius_(radius), half_angle_(std::asin(norm(chord) / (2 * radius))), ahead_(unit(chord)) {}

  Vector operator()(double at) const {
    const Vector right{ahead_[1], -ahead_[0], 0};
    const double rise = 2 * std::sin((1 + at) * half_angle_ / 2) * std::sin((1 - at) * half_angle_ / 2);
    return radius_ * ((std::sin(at * half_angle_) - at * std::sin(half_angle_)) * ahead_ + rise * right);
  }

 private:
  double radius_;
  double half_angle_;
  Vector ahead_;
};

Vector in_plane(const Vector& a) { return {a[0], a[1], 0}; }

/// The corners of a spherical face, seen from the centre.
std::array<Vector, 4> sphere_corners(const Curve& sphere, const Element& element) {
  std::array<Vector, 4> corners{};
  for (int c = 0; c < 4; ++c) {
    corners[c] = element.corners[Lattice{3, 2}.on_face(face_of_nek_face[sphere.side], c)] - point_of(sphere, 3);
  }
  return corners;
}

Vector on_great_circle(const Vector& from, const Vector& to, double at) {
  const Vector ahead = unit(cross(cross(from, to), from));
  const double angle = std::atan2(norm(cross(from, to)), dot(from, to)) * (1 + at) / 2;
  return std::cos(angle) * unit(from) + std::sin(angle) * ahead;
}

class Bender {
 public:
  Bender(const Element& element, Lattice lattice, const std::vector<double>& points, const ElementNodes<double>& nodes)
      : element_(element), lattice_(lattice), points_(points), nodes_(nodes) {}

  /// These parabolas add up to the serendipity map.
  void apply_midside(const Curve& curve) const {
    const Edge edge(curve.side);
    const Vector offset =
        point_of(curve, lattice_.dimension) - between(element_.corners[edge.from], element_.corners[edge.to], 0);
    displace_edge(edge, [&](double at) { return (1 - at * at) * offset; });
  }

  void apply_arc(const Curve& curve) const {
    displace_edge(Edge(curve.side), Arc(arc_chord(curve, element_), curve.parameters[0]));
  }

  void apply_sphere(const Curve& curve) const {
    const int n = lattice_.side;
    const int face = face_of_nek_face[curve.side];
    const std::array<Vector, 4> c = sphere_corners(curve, element_);
    const Vector outward = c[0] + c[1] + c[2] + c[3];
    // The normals of the great circles that join opposite edge points.
    std::vector<Vector> fixed_u;
    std::vector<Vector> fixed_v;
    for (const double at : points_) {
      fixed_u.push_back(cross(on_great_circle(c[0], c[1], at), on_great_circle(c[2], c[3], at)));
      fixed_v.push_back(cross(on_great_circle(c[0], c[2], at), on_great_circle(c[1], c[3], at)));
    }
    const int stride = lattice_.stride(face / 2);
    for (int at = 0; at < n * n; ++at) {
      const Vector crossing = unit(cross(fixed_u[at % n], fixed_v[at / n]));
      const Vector target = point_of(curve, 3) + std::copysign(curve.parameters[3], dot(crossing, outward)) * crossing;
      const Vector shift = target - nodes_[lattice_.on_face(face, at)];
      const int first = lattice_.on_face(face / 2 * 2, at);
      for (int i = 0; i < n; ++i) move(first + i * stride, fade(face % 2, i) * shift);
    }
  }

 private:
  /// 1 at the given end of an axis, falling linearly to 0 at the other.
  [[nodiscard]] double fade(int end, int i) const { return (end == 1 ? 1 + points_[i] : 1 - points_[i]) / 2; }
  void move(int node, const Vector& by) const { nodes_.set(node, nodes_[node] + by); }

  /// `shift` takes the reference coordinate along the edge's own direction. The ends stay put.
  template <class Shift>
  void displace_edge(const Edge& edge, const Shift& shift) const {
    const int axis = edge.axis();
    const int second = axis == 0 ? 1 : 0;
    const int third = axis == 2 ? 1 : 2;
    for (int i = 1; i + 1 < lattice_.side; ++i) {
      const Vector full = shift(edge.from < edge.to ? points_[i] : -points_[i]);
      for (int k = 0; k < lattice_.layers(); ++k) {
        const int row = i * lattice_.stride(axis) + k * lattice_.stride(third);
        const Vector faded = fade(edge.from >> third & 1, k) * full;
        for (int j = 0; j < lattice_.side; ++j) {
          move(row + j * lattice_.stride(second), fade(edge.from >> second & 1, j) * faded);
        }
      }
    }
  }

  const Element& element_;
  Lattice lattice_;
  const std::vector<double>& points_;
  ElementNodes<double> nodes_;
};

std::string arc_fault(const Curve& arc, const Element& element) {
  const double chord = norm(arc_chord(arc, element));
  const double radius = arc.parameters[0];
  if (std::isfinite(radius) && chord > 0 && 2 * std::abs(radius) > chord) return "";
  return fmt::format("an arc of radius {:.8g} cannot span edge {}, which is {:.8g} long", radius, arc.side + 1, chord);
}

std::string sphere_fault(const Curve& sphere, const Element& element) {
  constexpr double slack = 1e-4;  // as in Nek5000
  const double radius = sphere.parameters[3];
  for (const Vector& corner : sphere_corners(sphere, element)) {
    if (!(std::abs(norm(corner) / radius - 1) <= slack)) {
      return fmt::format("a corner of face {} is {:.8g} from the centre of its sphere, whose radius is {:.8g}",
                         sphere.side + 1, norm(corner), radius);
    }
  }
  return "";
}

}  // namespace

std::string curve_fault(const Curve& curve, const Element& element, int dimension) {
  const std::size_t kind = std::string_view("mCs").find(curve.type);
  if (kind == std::string_view::npos) {
    const bool printable = curve.type > ' ' && curve.type <= '~';
    return fmt::format("curve type '{}' is not supported; the types read are m (midside node), C (arc) and s (sphere)",
                       printable ? curve.type : '?');
  }
  const std::array<int, 3> sides = dimension == 3 ? std::array{12, 8, 6} : std::array{4, 4, 0};
  if (curve.side >= sides[kind]) {
    return fmt::format("side {} of a {}-D element cannot have curve type '{}'", curve.side + 1, dimension, curve.type);
  }
  if (curve.type == 'C') return arc_fault(curve, element);
  if (curve.type == 's') return sphere_fault(curve, element);
  return is_finite(point_of(curve, dimension)) ? "" : fmt::format("midside node {} is not finite", curve.side + 1);
}

void bend(const Element& element, const std::vector<Curve>& curves, Lattice lattice, const std::vector<double>& points,
          const ElementNodes<double>& nodes) {
  const Bender bender(element, lattice, points, nodes);
  for (const auto& [type, apply] :
       {std::pair{'m', &Bender::apply_midside}, {'s', &Bender::apply_sphere}, {'C', &Bender::apply_arc}}) {
    for (const Curve& curve : curves) {
      if (curve.type == type) (bender.*apply)(curve);
    }
  }
}

CurveFitter::CurveFitter(Lattice lattice)
    : lattice_(lattice),
      points_(lobatto_rule(lattice.side).points),
      weights_at_middle_(interpolation_matrix(points_, {0.0})) {}

std::optional<Curve> CurveFitter::fit_edge(const ElementNodes<const double>& nodes, int side, bool arcs) const {
  const Edge edge(side);
  const int last = lattice_.side - 1;
  const int first_node = lattice_.corner(edge.from);
  const int stride = (lattice_.corner(edge.to) - first_node) / last;
  const auto node = [&](int i) { return nodes[first_node + i * stride]; };
  const Vector from = node(0);
  const Vector to = node(last);
  const auto offset = [&](int i) { return node(i) - between(from, to, points_[i]); };
  const double tolerance = 1e-11 * norm(to - from) + 4e-15 * norm(from + to);
  const auto follows = [&](const auto& shape) {
    for (int i = 1; i < last; ++i) {
      if (!(norm(offset(i) - shape(points_[i])) <= tolerance)) return false;
    }
    return true;
  };
  if (follows([](double /*at*/) { return Vector{}; })) return std::nullopt;

  Vector bulge{};
  for (int i = 1; i < last; ++i) bulge = bulge + weights_at_middle_[i] * offset(i);
  if (arcs && !follows([&](double at) { return (1 - at * at) * bulge; })) {
    const Vector before = in_plane(node(last / 2) - from);
    const Vector after = in_plane(to - node(last / 2));
    const Vector chord = in_plane(to - from);
    const double radius = norm(before) * norm(after) * norm(chord) / (2 * cross(before, after)[2]);
    if (follows(Arc(chord, radius))) return Curve{0, side, 'C', {radius}};
  }
  const Vector middle = between(from, to, 0) + bulge;
  return Curve{0, side, 'm', {middle[0], middle[1], middle[2]}};
}

std::vector<Curve> CurveFitter::fit(const ElementNodes<const double>& nodes, bool arcs) const {
  std::vector<Curve> curves;
  for (int side = 0; side < (lattice_.dimension == 3 ? 12 : 4); ++side) {
    if (const std::optional<Curve> curve = fit_edge(nodes, side, arcs)) curves.push_back(*curve);
  }
  return curves;
}

bool CurveFitter::has_arc_along_t(const ElementNodes<const double>& nodes) const {
  for (int side = 8; side < 12 && lattice_.dimension == 3; ++side) {
    const std::optional<Curve> curve = fit_edge(nodes, side, true);
    if (curve && curve->type == 'C') return true;
  }
  return false;
}

}  // namespace plenum::mesh
