// Partitioning a graph that one rank holds.
#pragma once
#include <plenum/partition/detail/balance.hpp>

namespace plenum::partition::detail {

/// The part of each vertex, by recursive bisection. Threads take whole subgraphs.
std::vector<int> partition_locally(const LocalGraph& graph, PartRange parts, const Limits& limits, bool refined);

/// Refines the cuts between neighbouring parts, which recursive bisection fixed before it knew of the later ones.
/// The parts are numbered from 0.
void refine_pairs(const LocalGraph& graph, int parts, const Limits& limits, std::vector<int>& part_of);

/// Joins the pieces of each part where a short search finds a way that keeps the balance.
void reconnect_parts(const LocalGraph& graph, int parts, const Limits& limits, std::vector<int>& part_of);

}  // namespace plenum::partition::detail
