// Improving a bisection of a graph without ghosts, by moving vertices across the cut.
#pragma once
#include <plenum/partition/detail/balance.hpp>
#include <tuple>

namespace plenum::partition::detail {

struct Problem {
  const LocalGraph& graph;
  Window window;
  /// So many of the last vertices stand for the rest of a larger graph, and stay where they are.
  int anchors = 0;

  [[nodiscard]] int movable() const { return graph.size() - anchors; }
};

/// Less is better.
struct Score {
  double violation = 0;
  double cut = 0;

  bool operator<(const Score& other) const { return std::tie(violation, cut) < std::tie(other.violation, other.cut); }
};

Score score_of(const Problem& problem, const Sides& sides);

enum class Moves {
  /// Only those that the balance needs.
  balancing,
  any,
  /// Only those that split neither side, even if that leaves them out of balance.
  connected
};

/// Fiduccia-Mattheyses passes. The result is never worse than the start.
Score refine(const Problem& problem, Sides& sides, Moves moves);

/// Hands stray pieces to the other side and restores the balance, if that leaves fewer. Returns how many are left.
int reconnect(const Problem& problem, Sides& sides);

}  // namespace plenum::partition::detail
