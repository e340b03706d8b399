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
    const double radius = curve.parameters[0];
    const Vector chord = arc_chord(curve, element_);
    const Vector ahead = unit(chord);
    const Vector right{ahead[1], -ahead[0], 0};
    const double half_angle = std::asin(norm(chord) / (2 * radius));
    displace_edge(Edge(curve.side), [&](double at) {
      const double rise = 2 * std::sin((1 + at) * half_angle / 2) * std::sin((1 - at) * half_angle / 2);
      return radius * ((std::sin(at * half_angle) - at * std::sin(half_angle)) * ahead + rise * right);
    });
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

}  // namespace plenum::mesh
