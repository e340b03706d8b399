// Runs of consecutive rows, each of which one thread works through in order.
#pragma once
#include <plenum/core/loops.hpp>

namespace plenum::sparse::detail {

struct Parts {
  int rows = 0;
  /// Rows in every part but the last.
  int length = 1;

  [[nodiscard]] KOKKOS_FUNCTION int count() const { return (rows + length - 1) / length; }
  [[nodiscard]] KOKKOS_FUNCTION int begin(Index part) const { return static_cast<int>(part * length); }
  [[nodiscard]] KOKKOS_FUNCTION int end(Index part) const {
    return rows - begin(part) < length ? rows : begin(part) + length;
  }
};

/// One part for each host thread that has enough to do.
inline Parts host_parts(int rows) {
  constexpr int least_rows = 4096;
  const int threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  const int count = std::max(1, std::min(threads, rows / least_rows));
  return {rows, std::max(1, (rows + count - 1) / count)};
}

/// Calls body(part, begin, end) on host threads. It must not throw.
template <class Body>
void for_each_part(const char* label, const Parts& parts, const Body& body) {
  const auto work = [&](int part) { body(part, parts.begin(part), parts.end(part)); };
  if (parts.count() == 1) return work(0);
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, parts.count()), work);
}

}  // namespace plenum::sparse::detail
