// Choosing the pairs of vertices that a coarser graph merges.
#pragma once
#include <plenum/partition/detail/local_graph.hpp>

namespace plenum::partition::detail {

inline constexpr int unmatched = -1;

/// Heavy edges between light vertices rate highest, which keeps the merged vertices compact and alike.
inline float rating(float edge_weight, float mass, float other_mass) {
  return edge_weight * edge_weight / (mass * other_mass);
}

std::vector<float> masses_of(const LocalGraph& graph);

/// Each vertex's mate on this rank. If `masses` includes the ghosts, one that rates a ghost highest stays unmatched.
/// Seeds 0 and 1 take the vertices in order, which keeps the structure of a grid. Of equal neighbours an even seed
/// takes the first and an odd one the last, so that the pairs of a grid lie along different axes.
std::vector<int> match_neighbours(const LocalGraph& graph, const std::vector<float>& masses, std::uint64_t seed);

/// The pairs and single vertices. If most are unmatched, as in a star or without edges, those that share a neighbour or
/// have none are paired too.
Grouping groups_of(const LocalGraph& graph, std::vector<int> mates);

/// The same for mates that are chosen here, with no regard to ghosts.
Grouping coarse_groups(const LocalGraph& graph, std::uint64_t seed);

}  // namespace plenum::partition::detail
