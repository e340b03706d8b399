#include <fmt/core.h>

#include <plenum/cartesian/boundaries.hpp>
#include <plenum/core/errors.hpp>

namespace plenum::cartesian {
namespace {

using physics::BoundaryType;

void combine(const Layout& layout, const Boundaries::Transfer& transfer) {
  for_cells(
      "plenum::cartesian::transfer", layout, transfer.layer, KOKKOS_LAMBDA(const Layout&, const Cell& cell) {
        const double coefficient = transfer.coefficient(cell);
        const double resisting = transfer.conductance + coefficient / 2;
        const Index place = transfer.layer.packed(cell);
        transfer.factors[place] = (transfer.conductance - coefficient / 2) / resisting;
        transfer.offsets[place] = (transfer.flux(cell) + coefficient * transfer.ambient(cell)) / resisting;
      });
}

/// The integral over a surface across `axis` of the values, or of their sizes.
double integral(const Block& block, const Range& surface, int axis, const LayerValues& values, bool of_size = false) {
  return block.sum(
      "plenum::cartesian::side_integral", surface, KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
        return layout.area(axis, cell) * (of_size ? magnitude(values(cell)) : values(cell));
      });
}

/// With an axis, of the values over the cells' widths along it.
double largest_size(const Block& block, const Range& surface, const LayerValues& values, int axis = -1) {
  return block.largest(
      "plenum::cartesian::side_size", surface, KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
        return magnitude(values(cell)) * (axis < 0 ? 1 : layout.centre[axis].inverse_length[cell.index[axis]]);
      });
}

void add_part_of_size(const Array<double>& array, double part) {
  double* values = array.data();
  for_each(
      "plenum::cartesian::balance", {static_cast<Index>(array.size())},
      KOKKOS_LAMBDA(At at) { values[at.i] += part * magnitude(values[at.i]); });
}

/// About the most by which sums over cells can miss the integral of a profile that they resolve.
double quadrature_error(const Block& block) {
  double coarsest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (block.grid.cells(axis) == 1) continue;
    const std::vector<double>& widths = block.widths[axis];
    coarsest = std::max(coarsest, *std::max_element(widths.begin(), widths.end()) / block.grid.length(axis));
  }
  return std::min(0.05, 2 * coarsest * coarsest);
}

}  // namespace

Boundaries::Boundaries(const Block& block, const physics::FlowSettings& settings, Formulas& formulas)
    : velocity{FieldRules(block, 0), FieldRules(block, 1), FieldRules(block, 2)},
      pressure(block, centres),
      correction(block, centres),
      scalars(settings.scalars.size(), FieldRules(block, centres)),
      block_(block),
      formulas_(formulas) {
  const std::vector<Side> sides = block.grid.boundaries();
  for (std::size_t number = 0; number < sides.size(); ++number) {
    if (block.touches(sides[number])) sides_.push_back(sides[number]);
    add_flow_rules(sides[number], settings.boundaries[number], settings.density);
    for (std::size_t s = 0; s < scalars.size(); ++s) {
      add_scalar_rule(sides[number], settings.scalars[s].boundaries[number], settings.scalars[s], scalars[s]);
    }
  }
  evaluate(0, 0, true);
}

void Boundaries::add_flow_rules(Side side, const physics::BoundaryCondition& condition, double density) {
  const bool open = condition.type == BoundaryType::outflow;
  const bool slips = open || condition.type == BoundaryType::symmetry;
  for (int a = 0; a < 3; ++a) {
    const Formula given("the velocity on " + side.name(), a < block_.grid.dimension ? condition.velocity[a] : 0);
    if (a != side.axis) {
      set_rule(velocity[a], side, {slips ? 1.0 : -1.0}, slips ? LayerValues{} : give(given, side, a, 2));
    } else {
      set_rule(velocity[a], side, {open ? 1.0 : 0.0}, slips ? LayerValues{} : give(given, side, a, 1));
      if (open) velocity[a].at(side).active = false;
    }
  }
  const Formula given("the pressure on " + side.name(), condition.pressure);
  set_rule(pressure, side, {open ? -1.0 : 1.0}, open ? give(given, side, centres, 2 / density, true) : LayerValues{});
  set_rule(correction, side, {open ? -1.0 : 1.0}, {});
  if (open) outflows.push_back(side);
}

void Boundaries::add_scalar_rule(Side side, const physics::ScalarBoundary& condition,
                                 const physics::ScalarSettings& scalar, FieldRules& rules) {
  const auto sample = [&](const char* what, const expression::Expression& formula, double scale) {
    return give({fmt::format("the {} of '{}' on {}", what, scalar.name, side.name()), formula}, side, centres, scale);
  };
  const double conductance = scalar.fluid.conductivity.constant() / block_.end_width(side);
  if (condition.value) return set_rule(rules, side, {-1}, sample("value", *condition.value, 2));
  if (!has_transfer_coefficient(condition))
    return set_rule(rules, side, {1}, sample("flux", condition.flux, 1 / conductance));

  const Range layer = block_.padded.layer(side.axis, block_.boundary_index(side, centres));
  double* factors = storage_.emplace_back(allocate<double>("plenum::cartesian::transfer", 2 * layer.size())).data();
  const Transfer transfer{layer,
                          sample("flux", condition.flux, 1),
                          sample("transfer coefficient", condition.transfer_coefficient, 1),
                          sample("ambient value", condition.ambient, 1),
                          conductance,
                          factors,
                          factors + layer.size()};
  if (block_.touches(side)) transfers_.push_back(transfer);
  set_rule(rules, side, stored(side, transfer.factors, 1), stored(side, transfer.offsets, 1));
}

void Boundaries::set_rule(FieldRules& rules, Side side, const LayerValues& factor, const LayerValues& offset) const {
  rules.problem[side.axis].boundaries[side.end] =
      factor.constant == 1 ? poisson::Boundary::neumann : poisson::Boundary::dirichlet;
  rules.at(side) = {block_.touches(side), block_.boundary_index(side, rules.location),
                    -side.outward() * block_.layout.stride[side.axis], factor, offset};
}

LayerValues Boundaries::give(const Formula& formula, Side side, Location location, double scale, bool is_pressure) {
  if (formula.expression.is_constant() && std::isfinite(formula.expression())) return {scale * formula.expression()};
  if (formula.expression.depends_on(expression::Variable::t)) steady_ = false;
  if (!block_.touches(side)) return {};
  const Range layer = block_.padded.layer(side.axis, block_.boundary_index(side, location));
  given_.push_back({formula, layer, location, is_pressure, allocate<double>("plenum::cartesian::given", layer.size())});
  return stored(side, given_.back().values.data(), scale);
}

LayerValues Boundaries::stored(Side side, const double* values, double scale) const {
  const Range layer = block_.padded.layer(side.axis, 0);
  LayerValues stored{0, values, scale, {1, layer.count(0), Index{layer.count(0)} * layer.count(1)}};
  stored.stride[side.axis] = 0;
  if (block_.grid.is_flat(2)) stored.stride[2] = 0;
  return stored;
}

Range Boundaries::surface(Side side, Location location) const {
  return block_.owned.layer(side.axis, block_.boundary_index(side, location));
}

void Boundaries::update(double time, double pressure_time) {
  if (!steady_) evaluate(time, pressure_time, false);
}

void Boundaries::evaluate(double time, double pressure_time, bool is_input) {
  for (const Given& given : given_) {
    formulas_.evaluate(given.formula, given.layer, given.location, given.is_pressure ? pressure_time : time,
                       given.values.data());
  }
  formulas_.raise_faults(is_input);
  for (const Transfer& transfer : transfers_) combine(block_.layout, transfer);
  survey();
  if (outflows.empty()) balance(time, is_input);
}

void Boundaries::survey() {
  enum { rate, speed, highest_pressure, minus_lowest_pressure, count };
  double most[count] = {0, 0, -HUGE_VAL, -HUGE_VAL};
  for (const Side& side : sides_) {
    double side_rate = 0;
    for (int a = 0; a < 3; ++a) {
      const LayerValues& offset = velocity[a].at(side).offset;
      const double scale = a == side.axis ? 1 : 0.5;
      side_rate += scale * largest_size(block_, surface(side, a), offset, a);
      most[speed] = std::max(most[speed], scale * largest_size(block_, surface(side, a), offset));
    }
    most[rate] = std::max(most[rate], side_rate);
    if (pressure.at(side).factor.constant > 0) continue;
    const Range cells = surface(side, centres);
    const double mean =
        integral(block_, cells, side.axis, pressure.at(side).offset) / integral(block_, cells, side.axis, {2});
    most[highest_pressure] = std::max(most[highest_pressure], mean);
    most[minus_lowest_pressure] = std::max(most[minus_lowest_pressure], -mean);
  }
  block_.comm.reduce(Reduction::max, most, count);
  rate_ = most[rate];
  speed_ = most[speed];
  pressure_range_ = outflows.size() > 1 ? most[highest_pressure] + most[minus_lowest_pressure] : 0;
}

// Profiles that balance exactly still miss by the error of the midpoint rule. They are scaled to take that up, since
// it would otherwise remain as divergence.
void Boundaries::balance(double time, bool is_input) {
  enum { net, of_profiles, area, count };
  double sums[count] = {};
  for (const Side& side : sides_) {
    const Range faces = surface(side, side.axis);
    const LayerValues& normal = velocity[side.axis].at(side).offset;
    sums[net] -= side.outward() * integral(block_, faces, side.axis, normal);
    if (normal.values != nullptr) sums[of_profiles] += integral(block_, faces, side.axis, normal, true);
    sums[area] += integral(block_, faces, side.axis, {1});
  }
  block_.comm.reduce(Reduction::sum, sums, count);
  const double round_off = 1e-13 * speed_ * sums[area];
  if (std::abs(sums[net]) > quadrature_error(block_) * sums[of_profiles] + round_off) {
    const std::string fault = fmt::format(
        "the boundary velocities give a net inflow of {:.4g} at t = {:.6g}, but the domain has no outflow boundary to "
        "balance it",
        sums[net], time);
    if (is_input) throw InputError(fault);
    throw ComputationError(fault);
  }
  if (sums[of_profiles] <= round_off) return;
  for (const Side& side : sides_) {
    for (const Given& given : given_) {
      if (given.values.data() != velocity[side.axis].at(side).offset.values) continue;
      add_part_of_size(given.values, side.outward() * sums[net] / sums[of_profiles]);
    }
  }
}

double Boundaries::given_inflow(int scalar) const {
  double inflow = 0;
  for (const Side& side : sides_) {
    inflow +=
        integral(block_, surface(side, centres), side.axis, scalars[scalar].at(side).offset) / block_.end_width(side);
  }
  return inflow;
}

}  // namespace plenum::cartesian
