// Partitioning a graph that one rank holds.
#pragma once
#include <plenum/partition/detail/balance.hpp>

namespace plenum::partition::detail {

/// The part of each vertex, by recursive bisection. Threads take whole subgraphs.
std::vector<int> partition_locally(LocalGraph graph, PartRange parts, const Limits& limits, bool refined);

/// Refines the cuts between neighbouring parts, which recursive bisection fixed before it knew of the later ones.
void refine_pairs(const LocalGraph& graph, PartRange parts, const Limits& limits, std::vector<int>& part_of);

}  // namespace plenum::partition::detail
