// Each rank runs a recurrence as if nothing came before its part, and then adds the effect of what did. That is the
// last value of the rank before, or on a periodic axis within one rank its own.
#include <plenum/cartesian/line_solver.hpp>

namespace plenum::cartesian {
namespace lines {

using Recurrence = LineSolver::Recurrence;

constexpr double negligible = 1e-18;
constexpr int tables_each = 3;

/// A CPU thread takes a bundle of lines: in SIMD where they lie side by side, and else enough to keep it busy.
constexpr int widest = team_rows ? 1 : 256;
constexpr int rows_at_once = team_rows ? 1 : 8;

struct Lines {
  double* data;
  int length;
  int lanes;
  int sheets;
  Index across;
  Index between_sheets;

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return Index{lanes} * sheets; }
  [[nodiscard]] KOKKOS_FUNCTION Index place(Index lane, Index sheet) const {
    return lane * across + sheet * between_sheets;
  }
};

/// The weight of a node's neighbour below (0) or above (1). Nodes are counted from this rank's first.
struct Coupling {
  const double* links;
  const double* masses;
  int first;
  int size;
  double weight;

  KOKKOS_FUNCTION double operator()(int node, int end) const {
    int global = first + node;
    if (global < 0 || global >= size) global = (global % size + size) % size;
    return weight * links[global + end] / masses[global];
  }
};

/// The work of one thread. A pivot forgets those before it, so they are taken from as far back as is felt. On a ring
/// that makes them periodic.
struct Factorise {
  Coupling coupling;
  int length;
  int felt_below;
  bool at_wall[2];
  Recurrence* both;

  KOKKOS_FUNCTION void operator()(Index /*thread*/) const {
    double excess = 1;
    for (int k = -felt_below; k < length; ++k) {
      const double below = coupling(k, 0);
      const double above = coupling(k, 1);
      const double inverse = 1 / (1 + below * excess + above);
      excess = (1 + below * excess) * inverse;
      if (k < 0) continue;
      both[0].own[k] = inverse;
      both[0].carried[k] = below * inverse;
      both[1].own[length - 1 - k] = 1;
      both[1].carried[length - 1 - k] = above * inverse;
    }
    for (int from = 0; from < 2; ++from) {
      Recurrence& rule = both[from];
      double gain = at_wall[from] ? 0 : 1;
      int k = 0;
      for (; k < length && gain > negligible; ++k) rule.gains[k] = gain *= rule.carried[k];
      rule.reach = k;
      rule.passed_on = k < length ? 0 : gain;
    }
  }
};

struct Pass {
  /// Null for no pass.
  const Recurrence* recurrence;
  bool runs;
  /// Whether its own last value comes before its first.
  bool closes;
  /// Or else x[-1] of each line, if this is not null.
  const double* inflow;
};

struct Solve {
  Lines lines;
  Pass passes[2];
  const double* added;
  /// Of the cells along a line, which may be one more than the unknowns.
  int cells;
  int width;

  template <class Width, class Stride>
  KOKKOS_FORCEINLINE_FUNCTION void take(const Pass& pass, double* bundle, Index number, Width count,
                                        Stride across) const {
    if (pass.recurrence == nullptr) return;
    const Recurrence rule = *pass.recurrence;
    alignas(64) double last[widest];
    for (int l = 0; l < count; ++l) last[l] = pass.inflow != nullptr ? pass.inflow[number + l] : 0;
    double* row = bundle + rule.start;
    for (int k = 0; k < (pass.runs ? lines.length : 0); ++k, row += rule.step) {
      const double own = rule.own[k];
      const double carried = rule.carried[k];
      if (across == 1 && rule.step > 0 && k + 8 < lines.length) {
        for (int l = 0; l < count; l += values_per_line) fetch_early(row + 8 * rule.step + l);
      }
      for (int l = 0; l < count; ++l) row[l * across] = last[l] = own * row[l * across] + carried * last[l];
    }
    if (!pass.closes && pass.inflow == nullptr) return;
    const double repeats = pass.closes ? 1 / (1 - rule.passed_on) : 1;
    row = bundle + rule.start;
    for (int k = 0; k < rule.reach; ++k, row += rule.step) {
      const double gain = repeats * rule.gains[k];
      for (int l = 0; l < count; ++l) row[l * across] += gain * last[l];
    }
  }

  KOKKOS_FUNCTION void operator()(Index bundle) const {
    const int per_sheet = (lines.lanes + width - 1) / width;
    const int lane = static_cast<int>(bundle % per_sheet) * width;
    const Index place = lines.place(lane, bundle / per_sheet);
    const Index number = lane + bundle / per_sheet * lines.lanes;
    const int count = team_rows ? 1 : lines.lanes - lane < width ? lines.lanes - lane : width;
    for (const Pass& pass : passes) {
      if (lines.across == 1) {
        take(pass, lines.data + place, number, count, std::integral_constant<Index, 1>());
      } else if (count == rows_at_once) {
        take(pass, lines.data + place, number, std::integral_constant<int, rows_at_once>(), lines.across);
      } else {
        take(pass, lines.data + place, number, count, lines.across);
      }
    }
    for (int l = 0; l < count && added != nullptr; ++l) {
      double* row = lines.data + place + l * lines.across;
      const double* term = added + place + l * lines.across;
      const int end = cells;
      PLENUM_SIMD()
      for (int i = 0; i < end; ++i) row[i] += term[i];
    }
  }
};

void run(const Solve& solve) {
  const Index bundles = Index{(solve.lines.lanes + solve.width - 1) / solve.width} * solve.lines.sheets;
  for_each_index("plenum::cartesian::line_solve", bundles, solve);
}

/// The last value of each line, with the effect of what has come in, unless that is null.
void pack_ends(const Lines lines, const Recurrence* rule, const double* inflow, double* ends) {
  for_each_index(
      "plenum::cartesian::line_ends", lines.count(), KOKKOS_LAMBDA(Index line) {
        const Index last = rule->start + (lines.length - 1) * rule->step;
        const double own = lines.data[lines.place(line % lines.lanes, line / lines.lanes) + last];
        ends[line] = inflow == nullptr ? own : own + rule->passed_on * inflow[line];
      });
}

Lines lines_along(const Layout& layout, int axis, int length, double* field) {
  const int lane_axis = axis == 0 ? 1 : 0;
  const int sheet_axis = 3 - axis - lane_axis;
  return {field,
          length,
          layout.count[lane_axis],
          layout.count[sheet_axis],
          layout.stride[lane_axis],
          layout.stride[sheet_axis]};
}

}  // namespace lines

LineSolver::LineSolver(const Block& block, int axis, const poisson::Axis& problem)
    : block_(block),
      axis_(axis),
      chain_(poisson::chain_of(problem)),
      first_(block.pencil.box.first[axis]),
      length_(std::min(block.layout.count[axis], chain_.size() - first_)),
      shortest_(block.comm.min(length_)),
      links_(to_device("plenum::cartesian::links", chain_.links)),
      masses_(to_device("plenum::cartesian::masses", chain_.masses)),
      tables_(allocate<double>("plenum::cartesian::line_factors", 2 * lines::tables_each * length_)) {
  const Index stride = block.layout.stride[axis];
  std::vector<Recurrence> both(2);
  for (int from = 0; from < 2; ++from) {
    double* own = tables_.data() + lines::tables_each * from * length_;
    both[from] = {from * (length_ - 1) * stride, (1 - 2 * from) * stride, own, own + length_, own + 2 * length_, 0, 0};
  }
  recurrences_ = to_device("plenum::cartesian::recurrences", both);
  if (!block.is_split(axis)) return;
  const auto count = static_cast<int>(block.owned.layer(axis, 0).size());
  const std::array<int, 2>& ranks = block.pencil.neighbours[axis];
  std::vector<DeviceExchange::Route> routes(2);
  for (int from = 0; from < 2; ++from) {
    if (ranks[0] == ranks[1]) {
      routes[from] = {{ranks[0], count, count}};
      continue;
    }
    if (!block.touches({axis, from})) routes[from].push_back({ranks[from], 0, count});
    if (!block.touches({axis, 1 - from})) routes[from].push_back({ranks[1 - from], count, 0});
  }
  exchange_ = DeviceExchange(block.comm, routes, sizeof(double));
}

int LineSolver::felt_beyond(double weight, int end) const {
  const lines::Coupling coupling{chain_.links.data(), chain_.masses.data(), first_, chain_.size(), weight};
  const int to_wall = end == 0 ? first_ : chain_.size() - first_ - length_;
  int count = 0;
  for (double felt = 1; felt > lines::negligible && (chain_.ring || count < to_wall); ++count) {
    const int node = end == 0 ? -1 - count : length_ + count;
    const double stronger = std::max(coupling(node, 0), coupling(node, 1));
    // The decay from node to node, were the cells all like this one.
    felt *= stronger / (stronger + 0.5 + std::sqrt(stronger + 0.25));
  }
  return count;
}

void LineSolver::factorise(double weight) {
  const lines::Factorise work{{links_.data(), masses_.data(), first_, chain_.size(), weight},
                              length_,
                              felt_beyond(weight, 0),
                              {block_.touches({axis_, 0}), block_.touches({axis_, 1})},
                              recurrences_.data()};
  for_each_index("plenum::cartesian::line_factors", 1, work);
}

void LineSolver::solve(double weight, double* field, const double* added) {
  factorise(block_.grid.is_flat(axis_) ? 0 : weight);
  const Recurrence* up = recurrences_.data();
  const Recurrence* down = up + 1;
  const lines::Lines all = lines::lines_along(block_.layout, axis_, length_, field);
  // A bundle should stay in the second-level cache from one recurrence to the other.
  const int width =
      axis_ == 0 ? lines::rows_at_once : std::min(lines::widest, std::max(32, (1 << 16) / length_ / 8 * 8));
  const auto run = [&](const lines::Pass& first, const lines::Pass& second) {
    lines::run({all, {first, second}, added, block_.layout.count[0], width});
  };
  if (exchange_.empty()) return run({up, true, chain_.ring, nullptr}, {down, true, chain_.ring, nullptr});

  const int felt = block_.comm.max(std::max(felt_beyond(weight, 0), felt_beyond(weight, 1)));
  // Each round takes in one more rank upstream.
  const auto inflow = [&](const Recurrence* rule, int from) -> lines::Pass {
    const double* arrived = block_.touches({axis_, from}) ? nullptr : exchange_.incoming<double>();
    for (int heard = 0; heard < felt; heard += shortest_) {
      lines::pack_ends(all, rule, heard == 0 ? nullptr : arrived, exchange_.outgoing<double>());
      exchange_.start(sizeof(double), from);
      exchange_.finish();
    }
    return {rule, false, false, arrived};
  };
  run({up, true, false, nullptr}, {});
  run(inflow(up, 0), {down, true, false, nullptr});
  run(inflow(down, 1), {});
}

}  // namespace plenum::cartesian
