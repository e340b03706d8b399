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

/// Each vertex's mate on this rank. One that rates a ghost highest stays unmatched. `masses` includes the ghosts.
/// Seed 0 takes the vertices in order, which keeps the structure of a grid.
std::vector<int> match_neighbours(const LocalGraph& graph, const std::vector<float>& masses, std::uint64_t seed);

/// If most vertices are unmatched, as in a star or without edges, pairs those that share a neighbour or have none.
void match_leftovers(const LocalGraph& graph, std::vector<int>& mates);

/// The pairs and single vertices of a graph without ghosts.
Grouping coarse_groups(const LocalGraph& graph, std::uint64_t seed);

}  // namespace plenum::partition::detail
