#include <plenum/cartesian/diffusion.hpp>

namespace plenum::cartesian {
namespace {

/// The factors may make a wave change this many times more slowly than it should.
constexpr double most_slowing = 10;
/// Beyond this weight times the highest eigenvalue, a periodic axis is felt over hundreds of cells.
constexpr double stiffest_ring = 400;

void add_ghost_change(const Block& block, Side side, const FieldRules& rules, double weight, const double* before,
                      double* change) {
  const GhostRule rule = rules.at(side);
  const int axis = side.axis;
  const Metrics& metrics = block.layout.along(axis, rules.location);
  const double* coupling = side.end == 0 ? metrics.below : metrics.above;
  for_cells(
      "plenum::cartesian::ghost_change", block.layout, block.owned.layer(axis, rule.index - side.outward()),
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) {
        const double ghost = rule.factor.constant * before[cell.at] + rule.offset(cell);
        change[cell.at] += weight * coupling[cell.index[axis]] * (ghost - before[cell.at - rule.reach]);
      });
}

void add_field(const Block& block, const double* term, double* field) {
  for_cells(
      "plenum::cartesian::add_field", block.layout, block.owned,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { field[cell.at] += term[cell.at]; });
}

}  // namespace

ImplicitDiffusion::ImplicitDiffusion(const Block& block, const FieldRules& rules, const std::array<int, 2>& ranks)
    : block_(block), rules_(rules), ranks_(ranks), spectrum_(block) {
  if (rules.location != centres && rules.problem[rules.location].unknowns() == 0) return;
  for (int axis = 0; axis < 3; ++axis) lines_.emplace_back(block, axis, rules.problem[axis]);
}

void ImplicitDiffusion::set_up_direct_solves() {
  if (direct_ || lines_.empty()) return;
  poisson::Settings settings;
  settings.plan.ranks = ranks_;
  settings.timed = false;
  direct_.emplace(block_.comm, rules_.problem, settings);
}

// A product of one factor for each axis differs from the whole by the square of the step, and acts on a change, so the
// step stays of second order (Kim and Moin, J. Comput. Phys. 59, 1985). But it holds back waves that are short along
// several axes.
bool ImplicitDiffusion::factors_well(double weight) const {
  double product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double stiffness = weight * spectrum_.highest_along[axis];
    if (block_.grid.periodic[axis] && stiffness > stiffest_ring) return false;
    product *= 1 + stiffness;
  }
  return product <= most_slowing * (1 + weight * spectrum_.highest);
}

void ImplicitDiffusion::add_boundary_changes(int axis, double weight, const double* before, double* change) const {
  for (const Side side : {Side{axis, 0}, Side{axis, 1}}) {
    if (block_.touches(side)) add_ghost_change(block_, side, rules_, weight, before, change);
  }
}

void ImplicitDiffusion::solve(double weight, const double* before, double* change) {
  if (lines_.empty()) return;
  const bool factored = factors_well(weight);
  for (int axis = 2; axis >= 0; --axis) {
    add_boundary_changes(axis, weight, before, change);
    if (factored && (axis == 0 || !block_.grid.is_flat(axis)))
      lines_[axis].solve(weight, change, axis == 0 ? before : nullptr);
  }
  if (factored) return;
  set_up_direct_solves();
  direct_->launch_in_place(block_.strided(change), 1 / weight, -1 / weight);
  add_field(block_, before, change);
}

Spectrum::Spectrum(const Block& block) {
  const double pi = std::acos(-1.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (block.grid.is_flat(axis)) continue;
    const std::vector<double>& widths = block.widths[axis];
    const double narrowest = *std::min_element(widths.begin(), widths.end());
    highest += highest_along[axis] = 4 / (narrowest * narrowest);
    if (!block.grid.periodic[axis]) lowest = std::max(lowest, std::pow(pi / block.grid.length(axis), 2));
  }
  for (int axis = 0; axis < block.grid.dimension && block.grid.boundaries().empty(); ++axis) {
    if (!block.grid.is_flat(axis)) lowest = std::max(lowest, std::pow(2 * pi / block.grid.length(axis), 2));
  }
  if (highest == 0) lowest = highest = std::pow(2 * pi / block.grid.length(0), 2);
}

}  // namespace plenum::cartesian
