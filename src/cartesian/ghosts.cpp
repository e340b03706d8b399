#include <plenum/cartesian/ghosts.hpp>

namespace plenum::cartesian {
namespace {

/// Layers across one axis that a single kernel works on, since a GPU pays for every launch. Each field is shifted so
/// that its layer is the one at index 0.
template <class Job>
struct Layers {
  int count = 0;
  double* fields[2 * Ghosts::most_targets] = {};
  Job jobs[2 * Ghosts::most_targets] = {};

  void add(double* shifted_field, const Job& job) {
    fields[count] = shifted_field;
    jobs[count++] = job;
  }
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& /*layout*/, const Row& row) const {
    for (int k = 0; k < count; ++k) jobs[k](fields[k], row);
  }
  void run(const char* label, const Block& block, int axis) const {
    if (count > 0) for_rows(label, block.layout, block.padded.layer(axis, 0), *this);
  }
};

struct ApplyRule {
  GhostRule rule;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(double* field, const Row& row) const {
    if (rule.factor.values != nullptr || rule.offset.values != nullptr) {
      return row.each([&](const Cell& cell) { rule.apply(field, cell); });
    }
    const double factor = rule.factor.constant;
    const double offset = rule.offset.constant;
    const Index reach = rule.reach;
    row.each([&](const Cell& cell) { field[cell.at] = factor * field[cell.at + reach] + offset; });
  }
};

template <bool Outward>
struct CopyLayer {
  Range layer;
  double* packed;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(double* field, const Row& row) const {
    const CopyLayer local = *this;
    row.each([&](const Cell& cell) {
      double& item = local.packed[local.layer.packed(cell)];
      (Outward ? item : field[cell.at]) = Outward ? field[cell.at] : item;
    });
  }
};

/// Copies the targets' layers at some ends of an axis to a message, or from one to the ghosts there.
template <bool Outward>
void copy_layers(const Block& block, int axis, const std::vector<int>& ends,
                 std::initializer_list<Ghosts::Target> targets, double* message) {
  const Range layer = block.padded.layer(axis, 0);
  Layers<CopyLayer<Outward>> layers;
  for (const int end : ends) {
    const int index = Outward ? block.end_cell({axis, end}) : block.boundary_index({axis, end}, centres);
    for (const Ghosts::Target& target : targets) {
      layers.add(target.field + index * block.layout.stride[axis], {layer, message + layers.count * layer.size()});
    }
  }
  layers.run(Outward ? "plenum::cartesian::pack_layers" : "plenum::cartesian::unpack_layers", block, axis);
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
    if (!block.grid.periodic[a] || block.is_split(a) || block.layout.stride[a] == 0) continue;
    const int count = block.layout.count[a];
    axis[a].end[0] = {true, -1, count * block.layout.stride[a], {1}, {}};
    axis[a].end[1] = {true, count, -count * block.layout.stride[a], {1}, {}};
  }
}

Ghosts::Ghosts(const Block& block) : block_(block) {
  std::vector<DeviceExchange::Route> routes(3);
  for (int axis = 1; axis < 3; ++axis) {
    if (!block.is_split(axis)) continue;
    const auto layer = static_cast<int>(block.padded.layer(axis, 0).size());
    const std::array<int, 2>& ranks = block.pencil.neighbours[axis];
    if (ranks[0] == ranks[1]) {
      // One message each way. The neighbour's lower layer, which it sends first, is our upper ghost.
      routes[axis] = {{ranks[0], 2 * layer, 2 * layer}};
      links_[axis] = {{0, 1}, {1, 0}};
      continue;
    }
    std::vector<int> ends;
    for (int end = 0; end < 2; ++end) {
      if (block.touches({axis, end})) continue;
      routes[axis].push_back({ranks[end], layer, layer});
      ends.push_back(end);
    }
    links_[axis] = {ends, ends};
  }
  exchange_ = DeviceExchange(block.comm, routes, most_targets * sizeof(double));
}

void Ghosts::fill(std::initializer_list<Target> targets, int first_axis) const {
  for (int axis = first_axis; axis < 3; ++axis) fill_along(axis, targets);
}

void Ghosts::fill_along(int axis, std::initializer_list<Target> targets) const {
  Layers<ApplyRule> layers;
  for (const Target& target : targets) {
    for (const GhostRule& rule : target.rules->axis[axis].end) {
      if (rule.active) layers.add(target.field + rule.index * block_.layout.stride[axis], {rule});
    }
  }
  layers.run("plenum::cartesian::ghosts", block_, axis);
  if (!links_[axis].sent.empty()) exchange(axis, targets);
}

void Ghosts::exchange(int axis, std::initializer_list<Target> targets) const {
  copy_layers<true>(block_, axis, links_[axis].sent, targets, exchange_.outgoing<double>());
  exchange_.start(targets.size() * sizeof(double), axis);
  exchange_.finish();
  copy_layers<false>(block_, axis, links_[axis].received, targets, exchange_.incoming<double>());
}

}  // namespace plenum::cartesian
