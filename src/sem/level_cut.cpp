// Planes follow Saye, SIAM J. Sci. Comput. 37 (2015): a surface is a height over the other reference axes, whose
// ranges are split wherever it leaves the element.
#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/detail/vector.hpp>
#include <plenum/sem/level_cut.hpp>

namespace plenum::sem {
namespace {

using mesh::dot;
using mesh::norm;
using mesh::operator-;  // NOLINT(misc-unused-using-decls): the check does not see operators
using mesh::operator*;  // NOLINT(misc-unused-using-decls): the check does not see operators

Vector3 off_axis(const physics::Levels& levels, const Vector3& position) {
  const Vector3 offset = position - levels.origin;
  return offset - dot(offset, levels.axis) * levels.axis;
}

Vector3 outward_normal(const Frame& frame, int face) {
  return (face % 2 == 0 ? -1 : 1) * mesh::unit(frame.gradient(face / 2));
}

// The length or area that up to two tangents span.
double span_of(const std::vector<Vector3>& tangents) {
  if (tangents.empty()) return 1;
  return norm(tangents.size() == 1 ? tangents[0] : mesh::cross(tangents[0], tangents[1]));
}

// The zeros of a polynomial in one element, or on one of its faces.
class ElementCut {
 public:
  ElementCut(const ElementShapes& shapes, const physics::Levels& levels, int element, std::vector<double> heights)
      : shapes_(shapes), basis_(shapes.basis), levels_(levels), element_(element), heights_(std::move(heights)) {}

  /// `face` is negative for the whole element.
  void add_points(int face, std::vector<SurfacePoint>& points) {
    if (heights_.empty()) return;
    face_ = face;
    points_ = &points;
    Vector3 centre{};
    if (face >= 0) centre[face / 2] = face % 2 == 0 ? -1 : 1;
    for (int a = 0; a < shapes_.layout.dimension; ++a) {
      if (face < 0 || a != face / 2) axes_.push_back(a);
    }
    if (levels_.round) {
      for (std::size_t turn = 0; turn < axes_.size(); ++turn) {
        integrate(0, centre, 1);
        std::rotate(axes_.begin(), axes_.begin() + 1, axes_.end());
      }
      return;
    }
    const Frame frame = shapes_.frame(element_, centre);
    const auto climb = [&](int a) { return std::abs(dot(frame.tangents[a], levels_.axis)); };
    std::stable_sort(axes_.begin(), axes_.end(), [&](int a, int b) { return climb(a) < climb(b); });
    integrate(0, centre, 1);
  }

 private:
  [[nodiscard]] LineBasis::Values line(int axis, const Vector3& through) const {
    const Layout& layout = shapes_.layout;
    const int first = (axis + 1) % layout.dimension;
    const int second = (axis + 2) % 3;
    const LineBasis::Values across = basis_.values(through[first]);
    const LineBasis::Values deep = layout.dimension == 3 ? basis_.values(through[second]) : LineBasis::Values{1};
    LineBasis::Values values{};
    for (int k = 0; k < basis_.n; ++k) {
      for (int j = 0; j < basis_.n && deep[k] != 0; ++j) {
        const double* start = &heights_[k * layout.stride(second) + j * layout.stride(first)];
        for (int i = 0; i < basis_.n && across[j] != 0; ++i)
          values[i] += deep[k] * across[j] * start[i * layout.stride(axis)];
      }
    }
    return values;
  }

  // The Illinois variant of false position, between node i and the next.
  [[nodiscard]] double root_after(const LineBasis::Values& values, int i) const {
    std::array<double, 2> at{basis_.nodes[i], basis_.nodes[i + 1]};
    std::array<double, 2> height{values[i], values[i + 1]};
    if (height[0] == 0) return at[0];
    for (int iteration = 0; iteration < 50 && height[1] != 0; ++iteration) {
      const double next = at[1] - height[1] * (at[1] - at[0]) / (height[1] - height[0]);
      if (std::abs(next - at[1]) < 1e-14) break;
      const LineBasis::Values weights = basis_.values(next);
      double there = 0;
      for (int j = 0; j < basis_.n; ++j) there += weights[j] * values[j];
      const bool crossed = (there < 0) != (height[1] < 0);
      at = {crossed ? at[1] : at[0], next};
      height = {crossed ? height[1] : height[0] / 2, there};
    }
    return at[1];
  }

  void add_roots(int axis, const Vector3& through, std::vector<double>& roots) const {
    const LineBasis::Values values = line(axis, through);
    for (int i = 0; i + 1 < basis_.n; ++i) {
      if ((values[i] < 0) != (values[i + 1] < 0)) roots.push_back(root_after(values, i));
    }
  }

  // Along one axis, where the surface crosses the edges of what the later axes span.
  [[nodiscard]] std::vector<double> crossings(std::size_t depth, Vector3 through) const {
    std::vector<double> roots;
    const std::size_t later = axes_.size() - depth - 1;
    for (unsigned corner = 0; corner < 1U << later; ++corner) {
      for (std::size_t k = 0; k < later; ++k) through[axes_[depth + 1 + k]] = (corner >> k & 1U) != 0 ? 1 : -1;
      add_roots(axes_[depth], through, roots);
    }
    return roots;
  }

  void integrate(std::size_t depth, Vector3 at, double weight) {
    double& coordinate = at[axes_[depth]];
    if (depth + 1 == axes_.size()) {
      for (const double root : crossings(depth, at)) {
        coordinate = root;
        add_point(at, weight);
      }
      return;
    }
    std::vector<double> ends = levels_.round ? std::vector<double>() : crossings(depth, at);
    if (ends.empty()) {
      for (int i = 0; i < basis_.n; ++i) {
        coordinate = basis_.nodes[i];
        integrate(depth + 1, at, weight * basis_.weights[i]);
      }
      return;
    }
    ends.insert(ends.end(), {-1, 1});
    std::sort(ends.begin(), ends.end());
    const Quadrature rule = gauss_rule(basis_.n);
    for (std::size_t k = 0; k + 1 < ends.size(); ++k) {
      const double half = (ends[k + 1] - ends[k]) / 2;
      for (int i = 0; i < basis_.n && half > 1e-13; ++i) {
        coordinate = mesh::between(ends[k], ends[k + 1], rule.points[i]);
        integrate(depth + 1, at, weight * half * rule.weights[i]);
      }
    }
  }

  void add_point(const Vector3& at, double weight) {
    const Frame frame = shapes_.frame(element_, at);
    const Vector3 rise = levels_.round ? mesh::unit(off_axis(levels_, frame.position)) : levels_.axis;
    const Vector3& height = frame.tangents[axes_.back()];
    if (!(std::abs(dot(rise, height)) > 1e-9 * norm(height))) return;
    std::vector<Vector3> tangents;
    double all_steepness = 0;
    const auto steepness = [&](const Vector3& tangent) {
      return std::pow(dot(rise, tangent), 2) / dot(tangent, tangent);
    };
    for (const int a : axes_) {
      const Vector3& tangent = frame.tangents[a];
      all_steepness += steepness(tangent);
      if (a != axes_.back()) tangents.push_back(tangent - (dot(rise, tangent) / dot(rise, height)) * height);
    }
    // On a cylinder each family of grid lines takes its share, which vanishes where the lines graze it.
    const double share = levels_.round ? steepness(height) / all_steepness : 1;
    points_->push_back(
        {{element_, at}, weight * share * span_of(tangents), face_ < 0 ? rise : outward_normal(frame, face_), face_});
  }

  const ElementShapes& shapes_;
  const LineBasis& basis_;
  const physics::Levels& levels_;
  int element_;
  std::vector<double> heights_;
  int face_ = -1;
  // The last is that of the height.
  std::vector<int> axes_;
  std::vector<SurfacePoint>* points_ = nullptr;
};

}  // namespace

std::vector<SurfacePoint> face_points(const ElementShapes& shapes, int element, int face) {
  std::vector<SurfacePoint> points;
  for (const int node : face_nodes(shapes.layout, face)) {
    const Frame frame = shapes.frame(element, shapes.reference_of(node));
    double weight = frame.jacobian() * norm(frame.gradient(face / 2));
    for (int a = 0; a < shapes.layout.dimension; ++a) {
      if (a != face / 2) weight *= shapes.basis.weights[shapes.layout.position(node, a)];
    }
    points.push_back({{element, shapes.reference_of(node)}, weight, outward_normal(frame, face), face});
  }
  return points;
}

LevelCut::LevelCut(Communicator comm, const ElementShapes& shapes, std::vector<int> elements,
                   const physics::Levels& levels)
    : comm_(std::move(comm)),
      shapes_(shapes),
      elements_(std::move(elements)),
      levels_(levels),
      ranges_(shapes.elements) {
  for (const int element : elements_) {
    const std::vector<double> at = node_levels(element);
    const auto [low, high] = std::minmax_element(at.begin(), at.end());
    ranges_[element] = {*low, *high};
    lowest_ = std::min(lowest_, *low);
    highest_ = std::max(highest_, *high);
  }
  lowest_ = comm_.min(lowest_);
  highest_ = comm_.max(highest_);
  tolerance_ = 2e-7 * (highest_ - lowest_);
}

std::vector<double> LevelCut::node_levels(int element) const {
  std::vector<double> at(shapes_.layout.nodes());
  for (int node = 0; node < shapes_.layout.nodes(); ++node) {
    const Vector3 position = shapes_.position(element, node);
    at[node] = levels_.round ? norm(off_axis(levels_, position)) : dot(position - levels_.origin, levels_.axis);
  }
  return at;
}

// A surface along the faces of elements belongs to those below it, unless it is the bottom of the region.
std::vector<double> LevelCut::heights(int element, double level) const {
  if (ranges_[element][0] > level + tolerance_ || ranges_[element][1] < level - tolerance_) return {};
  const double sign = level <= lowest_ + tolerance_ ? -1 : 1;
  std::vector<double> at = node_levels(element);
  for (double& value : at) {
    // Unlike the radius, its square is smooth at the axis.
    const double height = levels_.round ? value * value - level * level : value - level;
    value = std::abs(value - level) <= tolerance_ ? 0 : sign * height;
  }
  return at;
}

std::vector<SurfacePoint> LevelCut::section(double level) const {
  std::vector<SurfacePoint> points;
  for (const int element : elements_)
    ElementCut(shapes_, levels_, element, heights(element, level)).add_points(-1, points);
  return points;
}

std::vector<SurfacePoint> LevelCut::rim(double level, const std::vector<BoundaryFace>& faces) const {
  std::vector<SurfacePoint> points;
  for (const BoundaryFace& face : faces)
    ElementCut(shapes_, levels_, face.element, heights(face.element, level)).add_points(face.face, points);
  return points;
}

double LevelCut::spacing(const std::vector<double>& node_levels) const {
  const Layout& layout = shapes_.layout;
  const auto [low, high] = std::minmax_element(node_levels.begin(), node_levels.end());
  for (int axis = 0; axis < layout.dimension; ++axis) {
    bool is_layered = true;
    for (int node = 0; node < layout.nodes() && is_layered; ++node) {
      const double layer = node_levels[layout.position(node, axis) * layout.stride(axis)];
      is_layered = std::abs(node_levels[node] - layer) <= 1e-3 * (*high - *low);
    }
    if (is_layered) return 0.4 * (*high - *low) * (shapes_.basis.nodes[1] - shapes_.basis.nodes[0]);
  }
  // The range is taken from corner to corner.
  return 0.6 * (*high - *low) / (layout.n - 1);
}

std::vector<double> LevelCut::stations() const {
  // For each narrow bin, a node's level and the finest spacing, both negated so that one reduction finds the least.
  constexpr int bins = 1 << 16;
  std::vector<double> found(2 * bins, -HUGE_VAL);
  for (const int element : elements_) {
    const std::vector<double> at = node_levels(element);
    const double wanted = spacing(at);
    for (const double level : at) {
      const auto bin = static_cast<int>(std::lround((level - lowest_) / (highest_ - lowest_) * (bins - 1)));
      found[2 * bin] = std::max(found[2 * bin], -level);
      found[2 * bin + 1] = std::max(found[2 * bin + 1], -wanted);
    }
  }
  comm_.reduce(Reduction::max, found.data(), 2 * bins);
  std::vector<double> stations;
  for (int bin = bins - 1; bin >= 0; --bin) {
    const double level = -found[2 * bin];
    const double wanted = -found[2 * bin + 1];
    if (!std::isfinite(level) || (levels_.round && level < wanted / 2)) continue;
    if (stations.empty() || bin == 0 || stations.back() - level >= wanted) stations.push_back(level);
  }
  return {stations.rbegin(), stations.rend()};
}

}  // namespace plenum::sem
