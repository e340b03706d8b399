// Cutting a graph without ghosts in two.
#pragma once
#include <plenum/partition/detail/refine.hpp>

namespace plenum::partition::detail {

/// Cuts a coarsened graph along its lowest eigenvectors, refines the cut on each finer one, and reconnects the sides.
/// Returns the best of the attempts.
Sides bisect_refined(const LocalGraph& graph, const Window& window, std::uint64_t seed, int attempts = 1);

/// Cuts at the median of the Fiedler vector, and moves only what the balance then needs.
Sides bisect_purely(const LocalGraph& graph, const Window& window);

}  // namespace plenum::partition::detail
