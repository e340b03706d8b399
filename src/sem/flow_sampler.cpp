// Shows a spectral-element flow to monitors and statistics.
#include <numeric>
#include <plenum/sem/flow_solver.hpp>
#include <plenum/sem/point_sampler.hpp>
#include <plenum/sem/sites.hpp>
#include <set>

namespace plenum::sem {
namespace {

using physics::Levels;
using physics::Pieces;
using physics::Placement;
using physics::Quantity;
using physics::Region;

// A point on a face between fluid and solid reads the fluid's side.
class FlowProbes final : public physics::Probes {
 public:
  FlowProbes(const SampledFlow& flow, const std::vector<Vector3>& points)
      : flow_(flow), whole_(flow.whole(), points), fluid_(locate(*flow.fields.space, points), *flow.fields.space) {}

  void read(Quantity quantity, double* values) const override {
    const NodalQuantity nodal = flow_.nodal(quantity);
    const Shape shape{whole_.size()};
    // What a point in a solid keeps, and so comes out as zero.
    fill(shape, -nodal.offset / nodal.coefficient.constant, values);
    (nodal.reaches_solid ? whole_ : fluid_).sample(1, nodal.coefficient.field, values);
    add_constant(shape, nodal.offset / nodal.coefficient.constant, values);
    assign(shape, nodal.coefficient.constant, values, values);
  }

 private:
  const SampledFlow& flow_;
  PointSampler whole_;
  PointSampler fluid_;
};

class FlowSampler final : public physics::Sampler {
 public:
  explicit FlowSampler(const FlowSolver& solver) : solver_(solver) { flow_.refresh(solver.fields(), solver.time()); }

  [[nodiscard]] int dimension() const override { return fluid().dimension(); }
  [[nodiscard]] const FlowSettings& settings() const override { return *flow_.fields.settings; }
  [[nodiscard]] Vector3 driving_force() const override { return flow_.fields.driving_force; }
  [[nodiscard]] Vector3 mean_gradient(int scalar) const override {
    return flow_.fields.scalars.at(scalar).mean_gradient;
  }

  void refresh() override {
    flow_.refresh(solver_.fields(), solver_.time());
    cut_.reset();
    shapes_.reset();
  }

  [[nodiscard]] Pieces volume(Region region) const override { return volume_sites(flow_, region); }

  [[nodiscard]] Pieces boundary(int boundary, Region region) const override {
    Pieces pieces;
    for (const auto& [kind, faces] : faces_of(boundary, region)) {
      std::vector<SurfacePoint> points;
      for (const BoundaryFace& face : faces) {
        const std::vector<SurfacePoint> more = face_points(shapes(), face.element, face.face);
        points.insert(points.end(), more.begin(), more.end());
      }
      add_piece(points, kind, pieces);
    }
    return pieces;
  }

  [[nodiscard]] Pieces section(const Levels& levels, double level, Region region) const override {
    std::array<std::vector<SurfacePoint>, 2> by_region;
    for (const SurfacePoint& point : cut(levels, region).section(level))
      by_region[is_solid(point.point.element) ? 1 : 0].push_back(point);
    Pieces pieces;
    add_piece(by_region[0], {false}, pieces);
    add_piece(by_region[1], {true}, pieces);
    return pieces;
  }

  [[nodiscard]] Pieces rim(const Levels& levels, double level, int boundary) const override {
    const LevelCut& through = cut(levels, Region::fluid);
    Pieces pieces;
    for (const auto& [kind, faces] : faces_of(boundary, Region::fluid))
      add_piece(through.rim(level, faces), kind, pieces);
    return pieces;
  }

  [[nodiscard]] std::vector<double> stations(const Levels& levels, Region region) const override {
    return cut(levels, region).stations();
  }

  [[nodiscard]] std::unique_ptr<physics::Probes> probes(const std::vector<Vector3>& points) const override {
    return std::make_unique<FlowProbes>(flow_, points);
  }

  [[nodiscard]] Placement volume_placement() const override {
    const Layout& layout = flow_.whole().layout;
    std::vector<int> nodes(layout.nodes());
    std::iota(nodes.begin(), nodes.end(), 0);
    physics::PatchGrid grid{dimension(), dimension(), layout.n - 1, {}, {}};
    std::vector<std::int64_t> sites;
    for (const int element : elements_of(Region::all)) {
      add_patch(element, nodes, flow_.whole().element_numbers[element], grid);
      for (const int node : nodes) sites.push_back(layout.index(element, node));
    }
    return {std::move(grid), std::move(sites)};
  }

  [[nodiscard]] Placement boundary_placement(int boundary) const override {
    physics::PatchGrid grid{dimension(), dimension() - 1, fluid().layout.n - 1, {}, {}};
    for (const auto& [kind, faces] : faces_of(boundary, Region::fluid)) {
      for (const auto& [element, face, unused] : faces)
        add_patch(element, face_nodes(fluid().layout, face), 6 * fluid().element_numbers[element] + face, grid);
    }
    return {std::move(grid), {}};
  }

 private:
  struct Cut {
    Levels levels;
    Region region;
    LevelCut cut;
  };

  [[nodiscard]] const Space& fluid() const { return *flow_.fields.space; }
  [[nodiscard]] bool is_solid(int element) const { return element >= fluid().selection.size(); }

  [[nodiscard]] const ElementShapes& shapes() const { return shapes_ ? *shapes_ : shapes_.emplace(flow_.whole()); }

  [[nodiscard]] const LevelCut& cut(const Levels& levels, Region region) const {
    const auto key = [](const Levels& of, Region in) { return std::tuple(of.origin, of.axis, of.round, in); };
    if (!cut_ || key(cut_->levels, cut_->region) != key(levels, region))
      cut_.emplace(Cut{levels, region, LevelCut(fluid().comm, shapes(), elements_of(region), levels)});
    return cut_->cut;
  }

  [[nodiscard]] std::vector<int> elements_of(Region region) const {
    std::vector<int> elements;
    for (int element = 0; element < flow_.whole().selection.size(); ++element) {
      if (region == Region::all || is_solid(element) == (region == Region::solid)) elements.push_back(element);
    }
    return elements;
  }

  [[nodiscard]] std::vector<std::pair<SurfaceKind, std::vector<BoundaryFace>>> faces_of(int boundary,
                                                                                        Region region) const {
    std::vector<BoundaryFace> of_fluid;
    std::vector<BoundaryFace> of_solid;
    std::vector<BoundaryFace> between;
    std::set<std::pair<int, int>> outer;
    for (const BoundaryFace& face : flow_.whole().boundary_faces) {
      if (face.boundary != boundary) continue;
      outer.emplace(face.element, face.face);
      if (region == Region::all || is_solid(face.element) == (region == Region::solid))
        (is_solid(face.element) ? of_solid : of_fluid).push_back(face);
    }
    for (const BoundaryFace& face : fluid().boundary_faces) {
      if (region == Region::fluid && face.boundary == boundary && outer.count({face.element, face.face}) == 0)
        between.push_back(face);
    }
    return {
        {{false, boundary, false}, of_fluid}, {{false, boundary, true}, between}, {{true, boundary, false}, of_solid}};
  }

  void add_piece(const std::vector<SurfacePoint>& points, const SurfaceKind& kind, Pieces& pieces) const {
    if (!points.empty()) pieces.push_back(surface_sites(flow_, shapes(), points, kind));
  }

  void add_patch(int element, const std::vector<int>& nodes, GlobalIndex number, physics::PatchGrid& grid) const {
    grid.numbers.push_back(number);
    for (int a = 0; a < dimension(); ++a) {
      for (const int node : nodes) grid.coordinates.push_back(shapes().position(element, node)[a]);
    }
  }

  const FlowSolver& solver_;
  SampledFlow flow_;
  // Both serve set-up and output, and are dropped at the next refresh.
  mutable std::optional<ElementShapes> shapes_;
  mutable std::optional<Cut> cut_;
};

}  // namespace

std::unique_ptr<physics::Sampler> FlowSolver::sampler() const { return std::make_unique<FlowSampler>(*this); }

}  // namespace plenum::sem
