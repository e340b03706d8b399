// The machine's bandwidth and peak.
#pragma once
#include <plenum/bench/bench.hpp>

namespace plenum::bench {

/// A working set that stays in one core's cache.
inline constexpr std::size_t cached_bytes_per_thread = std::size_t{32} << 10;

/// A working set for this rank that, beside those of the other ranks on its node, is far larger than the caches.
/// Collective, and the same on every rank.
std::size_t uncached_bytes(const Communicator& ranks);

/// Collective; takes about a second.
Machine measure_machine(const Communicator& ranks);

}  // namespace plenum::bench
