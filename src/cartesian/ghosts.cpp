#include <plenum/cartesian/ghosts.hpp>

namespace plenum::cartesian {
namespace {

bool is_split(const Block& block, int axis) { return block.layout.count[axis] < block.grid.cells(axis); }

void apply_rule(const Block& block, int axis, const GhostRule& rule, double* field) {
  const Range layer = block.padded.layer(axis, rule.index);
  if (rule.factor.values != nullptr || rule.offset.values != nullptr) {
    return for_cells(
        "plenum::cartesian::ghosts", block.layout, layer,
        KOKKOS_LAMBDA(const Layout&, const Cell& cell) { rule.apply(field, cell); });
  }
  const double factor = rule.factor.constant;
  const double offset = rule.offset.constant;
  const Index reach = rule.reach;
  for_cells(
      "plenum::cartesian::even_ghosts", block.layout, layer,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { field[cell.at] = factor * field[cell.at + reach] + offset; });
}

}  // namespace

void pack(const Layout& layout, const Range& range, const double* field, double* packed) {
  for_cells(
      "plenum::cartesian::pack", layout, range,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { packed[range.packed(cell)] = field[cell.at]; });
}

void unpack(const Layout& layout, const Range& range, const double* packed, double* field) {
  for_cells(
      "plenum::cartesian::unpack", layout, range,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { field[cell.at] = packed[range.packed(cell)]; });
}

FieldRules::FieldRules(const Block& block, Location location) : location(location) {
  for (int a = 0; a < 3; ++a) {
    problem[a] = {block.grid.faces[a],
                  {poisson::Boundary::periodic, poisson::Boundary::periodic},
                  a == location ? poisson::Location::faces : poisson::Location::centres};
    if (!block.grid.periodic[a] || is_split(block, a)) continue;
    const int count = block.layout.count[a];
    axis[a].end[0] = {true, -1, count * block.layout.stride[a], {1}, {}};
    axis[a].end[1] = {true, count, -count * block.layout.stride[a], {1}, {}};
  }
}

Ghosts::Ghosts(const Block& block) : block_(block) {
  Index largest_layer = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (!is_split(block, axis)) continue;
    const auto layer = static_cast<int>(block.padded.layer(axis, 0).size());
    largest_layer = std::max<Index>(largest_layer, layer);
    const std::array<int, 2>& ranks = block.pencil.neighbours[axis];
    if (ranks[0] == ranks[1]) {
      // One message each way. The neighbour's lower layer, which it sends first, is our upper ghost.
      links_[axis] = Link{ExchangePlan(block.comm, {{ranks[0], 2 * layer, 2 * layer}}), {0, 1}, {1, 0}};
      continue;
    }
    std::vector<ExchangePlan::Neighbour> neighbours;
    std::vector<int> ends;
    for (int end = 0; end < 2; ++end) {
      if (block.touches({axis, end})) continue;
      neighbours.push_back({ranks[end], layer, layer});
      ends.push_back(end);
    }
    links_[axis] = Link{ExchangePlan(block.comm, neighbours), ends, ends};
  }
  outgoing_ = allocate<double>("plenum::cartesian::outgoing", 2 * most_targets * largest_layer);
  incoming_ = allocate<double>("plenum::cartesian::incoming", outgoing_.size());
  staged_outgoing_ = Kokkos::create_mirror_view(outgoing_);
  staged_incoming_ = Kokkos::create_mirror_view(incoming_);
}

void Ghosts::fill(std::initializer_list<Target> targets, int first_axis) const {
  for (int axis = first_axis; axis < 3; ++axis) fill_along(axis, targets);
}

void Ghosts::fill_along(int axis, std::initializer_list<Target> targets) const {
  for (const Target& target : targets) {
    for (const GhostRule& rule : target.rules->axis[axis].end) {
      if (rule.active) apply_rule(block_, axis, rule, target.field);
    }
  }
  if (links_[axis]) exchange(axis, targets);
}

void Ghosts::exchange(int axis, std::initializer_list<Target> targets) const {
  const Link& link = *links_[axis];
  const Index layer = block_.padded.layer(axis, 0).size();
  Index used = 0;
  for (const int end : link.sent) {
    for (const Target& target : targets) {
      pack(block_.layout, block_.padded.layer(axis, block_.end_cell({axis, end})), target.field,
           outgoing_.data() + used);
      used += layer;
    }
  }
  const std::pair<Index, Index> part{0, used};
  if (on_gpu) Kokkos::deep_copy(Kokkos::subview(staged_outgoing_, part), Kokkos::subview(outgoing_, part));
  link.plan.start(staged_outgoing_.data(), staged_incoming_.data(), targets.size() * sizeof(double));
  link.plan.finish();
  if (on_gpu) Kokkos::deep_copy(Kokkos::subview(incoming_, part), Kokkos::subview(staged_incoming_, part));
  used = 0;
  for (const int end : link.received) {
    for (const Target& target : targets) {
      unpack(block_.layout, block_.padded.layer(axis, block_.boundary_index({axis, end}, centres)),
             incoming_.data() + used, target.field);
      used += layer;
    }
  }
}

}  // namespace plenum::cartesian
