// What the parts, and the two sides of a bisection, may weigh.
#pragma once
#include <plenum/partition/detail/lanczos.hpp>

namespace plenum::partition::detail {

/// The weights that side 0 of a bisection may have.
struct Window {
  Weights low{};
  Weights high{};
  /// Makes the two weights comparable: one over their totals.
  std::array<double, 2> scale{};
  /// The share of the parts that side 0 will hold.
  double fraction = 0.5;

  /// Zero inside the window.
  [[nodiscard]] double violation(const Weights& weight) const {
    const auto outside = [&](int c) { return std::max({std::int64_t{0}, low[c] - weight[c], weight[c] - high[c]}); };
    return scaled({outside(0), outside(1)});
  }
  [[nodiscard]] double scaled(const Weights& weight) const {
    return scale[0] * static_cast<double>(weight[0]) + scale[1] * static_cast<double>(weight[1]);
  }
  /// For a coarse graph, whose vertices are too heavy to meet the window itself.
  [[nodiscard]] Window widened(const Weights& heaviest) const;
};

/// The weights that a finished part may have.
struct Limits {
  Limits(const Weights& total, const Weights& heaviest, const Settings& settings);

  /// For a graph that is to become `parts` parts, half of them, rounded down, on side 0.
  [[nodiscard]] Window window(const Weights& total, int parts) const;
  /// For two finished parts that may exchange vertices. Parts within one vertex keep their sizes.
  [[nodiscard]] Window pair_window(const Weights& first, const Weights& second) const;

  Weights least{};
  Weights most{};
  /// Whether the weights count vertices and no imbalance is allowed. Runs of parts are then even too.
  bool counted = false;
  /// Whether the parts with a vertex more come last. Nek5000 deals so to a number of ranks that is no power of two.
  bool larger_last = false;
};

/// Consecutive part numbers.
struct PartRange {
  int first;
  int count;

  /// The parts of the two sides: half each, unless a side has too few vertices for that.
  [[nodiscard]] std::array<PartRange, 2> split(std::int64_t vertices_0, std::int64_t vertices_1) const;
};

Weights weight_of_side_0(const LocalGraph& graph, const Sides& sides);

/// Puts the vertices with the lowest values on side 0, up to its share of the weight. Ties may leave it short.
Sides split_at_median(const LocalGraph& graph, const Team& team, const std::vector<double>& values,
                      const Window& window);

}  // namespace plenum::partition::detail
