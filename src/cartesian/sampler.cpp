#include <plenum/cartesian/sampler.hpp>
#include <plenum/cartesian/stencil.hpp>

namespace plenum::cartesian {
namespace {

using physics::FlowField;
using physics::Levels;
using physics::Pieces;
using physics::Quantity;
using physics::Region;

/// For a velocity, the pressure or a scalar.
FlowField field_of(Quantity quantity) {
  if (quantity.kind == Quantity::pressure) return FlowField::pressure;
  if (quantity.kind == Quantity::scalar) return physics::scalar_field(quantity.index);
  return static_cast<FlowField>(quantity.index);
}

class CellSites final : public physics::Sites {
 public:
  /// The normal, if there is one, points out of `facing`.
  CellSites(const Stepper& stepper, const Range& range, const Cuts& cuts, Side facing)
      : stepper_(stepper), block_(stepper.block), range_(range), cuts_(cuts), facing_(facing) {}

  [[nodiscard]] std::int64_t size() const override { return range_.size(); }

  [[nodiscard]] const double* read(Quantity quantity, double* values) const override {
    fill({size()}, uniform_part(quantity), values);
    const int index = quantity.index;
    switch (quantity.kind) {
      case Quantity::position:
        if (!cuts_[index]) multiply(index, block_.layout.centre[index].position, values);
        break;
      case Quantity::weight:
        for (int axis = 0; axis < 3; ++axis) {
          if (!cuts_[axis]) multiply(axis, block_.layout.centre[axis].length, values);
        }
        break;
      case Quantity::velocity:
      case Quantity::velocity_squared:
      case Quantity::pressure:
      case Quantity::scalar:
        add_field(quantity, values);
        break;
      case Quantity::source:
        if (const double* source = stepper_.scalars[index].source.field()) {
          add_sampled(block_.layout, range_, Stencil(block_, centres, {}), source, 1, {}, values);
        }
        break;
      case Quantity::flux:
        add_outward_slope(physics::scalar_field(index), stepper_.scalars[index].conductivity(), values);
        break;
      case Quantity::traction:
        add_traction(index, values);
        break;
      case Quantity::advection:
        throw InputError("a Cartesian grid does not support a specific heat that varies");
      default:
        break;
    }
    return values;
  }

 private:
  /// What read() starts from.
  [[nodiscard]] double uniform_part(Quantity quantity) const {
    const int index = quantity.index;
    switch (quantity.kind) {
      case Quantity::position:
        return cuts_[index] ? cuts_[index]->coordinate : 1;
      case Quantity::weight:
        return 1;
      case Quantity::normal:
        return index == facing_.axis ? facing_.outward() : 0;
      case Quantity::viscosity:
        return stepper_.settings.viscosity.constant();
      case Quantity::first_spacing:
        return block_.end_width(facing_) / 2;
      case Quantity::conductivity:
        return stepper_.scalars[index].conductivity();
      case Quantity::capacity:
        return stepper_.scalars[index].capacity();
      case Quantity::source:
        return stepper_.scalars[index].source.constant();
      default:
        return 0;
    }
  }

  void multiply(int axis, const double* table, double* values) const {
    multiply_packed(block_.layout, range_, {axis, table}, values);
  }

  void add(const Stencil& stencil, FlowField field, double scale, const Factor& factor, double* values) const {
    add_sampled(block_.layout, range_, stencil, stepper_.field(field).data(), scale, factor, values);
  }

  void add_field(Quantity quantity, double* values) const {
    const FlowField field = field_of(quantity);
    Stencil stencil(block_, Stepper::location(field), cuts_);
    stencil.squares = quantity.kind == Quantity::velocity_squared;
    add(stencil, field, stepper_.unit(field), {}, values);
  }

  /// Of a field that is centred along the normal.
  void add_outward_slope(FlowField field, double scale, double* values) const {
    Stencil stencil(block_, Stepper::location(field), cuts_);
    stencil.differentiate(facing_.axis, facing_.end - 1, facing_.outward() / block_.end_width(facing_));
    add(stencil, field, scale, {}, values);
  }

  /// Of a velocity, along the boundary.
  void add_slope(int part, int axis, double scale, double* values) const {
    Stencil stencil(block_, part, cuts_);
    const auto field = static_cast<FlowField>(part);
    if (part == axis) {
      stencil.differentiate(axis, -1, 1);
      return add(stencil, field, scale, {axis, block_.layout.centre[axis].inverse_length}, values);
    }
    for (const int first : {-1, 0}) {
      stencil.differentiate(axis, first, 0.5);
      add(stencil, field, scale, {axis, block_.layout.face[axis].inverse_length + first}, values);
    }
  }

  // The normal strain comes from continuity, so that it is exactly zero on a wall.
  void add_traction(int part, double* values) const {
    const double viscosity = stepper_.settings.viscosity.constant();
    if (part != facing_.axis) {
      add_outward_slope(static_cast<FlowField>(part), -viscosity, values);
      return add_slope(facing_.axis, part, -viscosity * facing_.outward(), values);
    }
    for (const int along : {(part + 1) % 3, (part + 2) % 3}) {
      add_slope(along, along, 2 * viscosity * facing_.outward(), values);
    }
  }

  const Stepper& stepper_;
  const Block& block_;
  Range range_;
  Cuts cuts_;
  Side facing_;
};

class GridProbes final : public physics::Probes {
 public:
  GridProbes(const Stepper& stepper, const std::vector<physics::Vector3>& points)
      : stepper_(stepper), stencils_(stepper.block, points) {}

  void read(Quantity quantity, double* values) const override {
    const FlowField field = field_of(quantity);
    stencils_.read(stepper_.field(field).data(), Stepper::location(field), stepper_.unit(field), values);
  }

 private:
  const Stepper& stepper_;
  PointStencils stencils_;
};

class GridSampler final : public physics::Sampler {
 public:
  explicit GridSampler(Stepper& stepper) : stepper_(stepper), block_(stepper.block), sides_(block_.grid.boundaries()) {}

  [[nodiscard]] int dimension() const override { return block_.grid.dimension; }
  [[nodiscard]] const physics::FlowSettings& settings() const override { return stepper_.settings; }
  void refresh() override { stepper_.prepare(stepper_.state.time); }

  [[nodiscard]] physics::Vector3 driving_force() const override {
    physics::Vector3 force{};
    for (int a = 0; a < dimension() && settings().held_flow; ++a) {
      force[a] = settings().density * stepper_.state.mean_holding * settings().held_flow->direction[a];
    }
    return force;
  }

  [[nodiscard]] physics::Vector3 mean_gradient(int scalar) const override {
    return stepper_.scalars[scalar].mean_gradient();
  }

  [[nodiscard]] Pieces volume(Region region) const override {
    Pieces pieces;
    for (const Range& batch : stepper_.formulas.batches()) {
      if (region != Region::solid) pieces.push_back(std::make_unique<CellSites>(stepper_, batch, Cuts{}, Side{}));
    }
    return pieces;
  }

  [[nodiscard]] Pieces boundary(int boundary, Region region) const override {
    return region == Region::solid ? Pieces() : piece(cuts_of(sides_.at(boundary)), sides_[boundary]);
  }

  [[nodiscard]] Pieces section(const Levels& levels, double level, Region region) const override {
    const Side rising = direction_of(levels);
    Cuts cuts;
    cuts[rising.axis] = cut_at(levels, level);
    return region == Region::solid || !cuts[rising.axis] ? Pieces() : piece(cuts, rising);
  }

  [[nodiscard]] Pieces rim(const Levels& levels, double level, int boundary) const override {
    const int axis = direction_of(levels).axis;
    const Side side = sides_.at(boundary);
    Cuts cuts = cuts_of(side);
    cuts[axis] = cut_at(levels, level);
    return axis == side.axis || !cuts[axis] ? Pieces() : piece(cuts, side);
  }

  [[nodiscard]] std::vector<double> stations(const Levels& levels, Region region) const override {
    const Side rising = direction_of(levels);
    const std::vector<double>& faces = block_.grid.faces[rising.axis];
    std::vector<double> stations;
    for (std::size_t i = 0; i + 1 < faces.size() && region != Region::solid; ++i) {
      stations.push_back(rising.outward() * ((faces[i] + faces[i + 1]) / 2 - levels.origin[rising.axis]));
    }
    std::sort(stations.begin(), stations.end());
    return stations;
  }

  [[nodiscard]] std::unique_ptr<physics::Probes> probes(const std::vector<physics::Vector3>& points) const override {
    return std::make_unique<GridProbes>(stepper_, points);
  }

  [[nodiscard]] physics::Placement volume_placement() const override { return {block_.rectilinear(), {}}; }
  [[nodiscard]] physics::Placement boundary_placement(int boundary) const override {
    return {block_.rectilinear(sides_.at(boundary)), {}};
  }

 private:
  /// The side towards which the levels rise.
  [[nodiscard]] Side direction_of(const Levels& levels) const {
    for (int axis = 0; axis < dimension() && !levels.round; ++axis) {
      if (std::abs(levels.axis[axis]) > 1 - 1e-12) return {axis, levels.axis[axis] > 0 ? 1 : 0};
    }
    throw InputError("on a Cartesian grid, sections and profiles must be planes across one of its axes");
  }

  [[nodiscard]] std::optional<Cut> cut_at(const Levels& levels, double level) const {
    const Side rising = direction_of(levels);
    return Cut::at(block_, rising.axis, levels.origin[rising.axis] + rising.outward() * level);
  }

  [[nodiscard]] Cuts cuts_of(Side side) const {
    Cuts cuts;
    cuts[side.axis] = Cut::at(block_, side.axis, block_.grid.coordinate(side));
    return cuts;
  }

  [[nodiscard]] Pieces piece(const Cuts& cuts, Side facing) const {
    Pieces pieces;
    const Range range = cells_on(block_, cuts);
    if (range.size() > 0) pieces.push_back(std::make_unique<CellSites>(stepper_, range, cuts, facing));
    return pieces;
  }

  Stepper& stepper_;
  const Block& block_;
  std::vector<Side> sides_;
};

}  // namespace

std::unique_ptr<physics::Sampler> make_sampler(Stepper& stepper) { return std::make_unique<GridSampler>(stepper); }

}  // namespace plenum::cartesian
