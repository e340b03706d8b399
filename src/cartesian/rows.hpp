// Loops over a rank's cells, one row along x at a time. On a CPU a thread takes a row in SIMD, and goes through its
// part of the block in strips that keep three planes in cache. On a GPU a team takes a row.
#pragma once
#include <algorithm>
#include <plenum/cartesian/layout.hpp>
#include <plenum/kernels/team.hpp>

/// For a long lambda in a row's loop, which is not vectorised unless it is inlined.
#ifdef __CUDACC__
#define PLENUM_INLINED
#else
#define PLENUM_INLINED __attribute__((always_inline))
#endif

namespace plenum::cartesian {

#ifdef PLENUM_DEVICE_LAYOUT
inline constexpr bool team_rows = true;
#else
inline constexpr bool team_rows = on_gpu;
#endif

inline constexpr int values_per_line = 8;
/// Fields have room for this many values after their last.
inline constexpr int lookahead = 12 * values_per_line;

KOKKOS_FORCEINLINE_FUNCTION void fetch_early([[maybe_unused]] const double* value) {
#ifndef __CUDACC__
  __builtin_prefetch(value, 0, 3);
#endif
}

/// What a call writes, the next one on the same row may read.
class Row {
 public:
  using Member = kernels::TeamPolicy::member_type;

  KOKKOS_FORCEINLINE_FUNCTION Row(const Layout& layout, const Range& range, int j, int k, const Member* member)
      : j_(j),
        k_(k),
        first_(range.first[0]),
        end_(range.end[0]),
        start_(j * layout.stride[1] + k * layout.stride[2]),
        number_(range.row(j, k)),
        member_(member) {}

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Cell cell(int i) const { return {{i, j_, k_}, start_ + i}; }

  /// Calls body(cell) for each cell.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(const Body& body) const {
    if constexpr (team_rows) {
      for (int i = first_ + member_->team_rank(); i < end_; i += member_->team_size()) visit(body, i);
      member_->team_barrier();
    } else {
      const int end = end_;
      PLENUM_SIMD()
      for (int i = first_; i < end; ++i) visit(body, i);
    }
  }

  /// The same, for a body with more streams than a CPU follows by itself. Once per cache line it calls ahead(place)
  /// with a place in a field that the sweep will reach soon, for fetch_early().
  template <class Ahead, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(const Ahead& ahead, const Body& body) const {
    Row rest = *this;
    if constexpr (!team_rows) {
      for (; rest.first_ + values_per_line <= end_; rest.first_ += values_per_line) {
        const int first = rest.first_;
        ahead(start_ + first + lookahead);
        PLENUM_SIMD()
        for (int i = 0; i < values_per_line; ++i) visit(body, first + i);
      }
    }
    rest.each(body);
  }

  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void once(const Body& body) const {
    if constexpr (team_rows) {
      if (member_->team_rank() == 0) body();
      member_->team_barrier();
    } else {
      body();
    }
  }

  template <class Body>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double sum(const Body& body) const {
    double total = 0;
    if constexpr (team_rows) {
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(*member_, first_, end_), [&](int i, double& part) { part += visit(body, i); }, total);
    } else {
      const int end = end_;
      PLENUM_SIMD(reduction(+ : total))
      for (int i = first_; i < end; ++i) total += visit(body, i);
    }
    return total;
  }

  /// Of values that are not negative. It ignores NaN.
  template <class Body>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double largest(const Body& body) const {
    double most = 0;
    if constexpr (team_rows) {
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(*member_, first_, end_),
          [&](int i, double& part) { part = larger(part, visit(body, i)); }, Kokkos::Max<double>(most));
    } else {
      const int end = end_;
      PLENUM_SIMD(reduction(max : most))
      for (int i = first_; i < end; ++i) most = larger(most, visit(body, i));
    }
    return most;
  }

  /// Sets this row's entry in an array with one for each row of the range.
  KOKKOS_FORCEINLINE_FUNCTION void report(double* by_row, double value) const {
    once([&] { by_row[number_] = value; });
  }

 private:
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION auto visit(const Body& body, int i) const {
    return body(cell(i));
  }

  int j_;
  int k_;
  int first_;
  int end_;
  Index start_;
  Index number_;
  const Member* member_;
};

namespace detail {

/// One thread's rows.
inline Range part_of(const Range& range, int part, int parts) {
  constexpr int least_planes = 8;
  int along_z = parts;
  while (along_z > 1 && (parts % along_z != 0 || range.count(2) < std::min(least_planes, range.count(1)) * along_z)) {
    --along_z;
  }
  const int splits[3] = {1, parts / along_z, along_z};
  const int place[3] = {0, part % splits[1], part / splits[1]};
  Range own = range;
  for (int axis = 1; axis < 3; ++axis) {
    own.first[axis] = range.first[axis] + static_cast<int>(Index{range.count(axis)} * place[axis] / splits[axis]);
    own.end[axis] = range.first[axis] + static_cast<int>(Index{range.count(axis)} * (place[axis] + 1) / splits[axis]);
  }
  return own;
}

/// Calls body(row, on_rim), where the rim is the outer layer of a thread's rows; on a GPU, every row.
template <class Body>
struct Sweep {
  Layout layout;
  Range range;
  int parts;
  Body body;

  PLENUM_FLATTEN void on_thread(int part) const {
    constexpr int cells_per_strip = 4096;
    const Sweep local = *this;  // a copy cannot alias the fields, so its members stay in registers
    const Range own = part_of(range, part, parts);
    const int strips = static_cast<int>((Index{own.count(1)} * own.count(0) + cells_per_strip - 1) / cells_per_strip);
    const int strip = strips > 0 ? (own.count(1) + strips - 1) / strips : 1;
    for (int first = own.first[1]; first < own.end[1]; first += strip) {
      for (int k = own.first[2]; k < own.end[2]; ++k) {
        const bool outer_plane = layout.stride[2] != 0 && (k == own.first[2] || k == own.end[2] - 1);
        for (int j = first; j < std::min(first + strip, own.end[1]); ++j) {
          const bool on_rim = j == own.first[1] || j == own.end[1] - 1 || outer_plane;
          local.body(local.layout, Row(local.layout, local.range, j, k, nullptr), on_rim);
        }
      }
    }
  }

  KOKKOS_FUNCTION void operator()(const Row::Member& member) const {
    const int j = range.first[1] + member.league_rank() % range.count(1);
    const int k = range.first[2] + member.league_rank() / range.count(1);
    body(layout, Row(layout, range, j, k, &member), true);
  }
};

template <class Body>
void sweep(const char* label, const Layout& layout, const Range& range, const Body& body) {
  if (range.size() <= 0) return;
  if constexpr (team_rows) {
    constexpr int warp = 32;
    const int threads = on_gpu ? std::min(4 * warp, (range.count(0) + warp - 1) / warp * warp) : 1;
    // Without the hint, Kokkos passes a functor this large through constant memory, and waits for the kernel before.
    const auto policy = Kokkos::Experimental::require(kernels::TeamPolicy(static_cast<int>(range.rows()), threads),
                                                      Kokkos::Experimental::WorkItemProperty::HintLightWeight);
    Kokkos::parallel_for(label, policy, Sweep<Body>{layout, range, 1, body});
  } else {
    // Below this, starting threads costs more than they save.
    constexpr Index threaded_cells = 4096;
    const int parts = range.size() < threaded_cells ? 1 : Kokkos::DefaultHostExecutionSpace().concurrency();
    const Sweep<Body> work{layout, range, parts, body};
    if (parts == 1) return work.on_thread(0);
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, parts),
                         [&work](int part) { work.on_thread(part); });
  }
}

template <class Body>
struct EveryRow {
  Body body;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row, bool /*on_rim*/) const {
    body(layout, row);
  }
};

template <class Body>
struct RimRows {
  Body body;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row, bool on_rim) const {
    if (on_rim) body(layout, row);
  }
};

template <class First, class Second>
struct ChainedRows {
  First first;
  Second second;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row, bool on_rim) const {
    first(layout, row);
    if (!on_rim) second(layout, row);
  }
};

template <class Body>
struct EveryCell {
  Body body;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row) const {
    row.each([&](const Cell& cell) { body(layout, cell); });
  }
};

}  // namespace detail

/// Calls body(layout, row) for each row.
template <class Body>
void for_rows(const char* label, const Layout& layout, const Range& range, const Body& body) {
  detail::sweep(label, layout, range, detail::EveryRow<Body>{body});
}

/// Calls body(layout, cell) for each cell.
template <class Body>
void for_cells(const char* label, const Layout& layout, const Range& range, const Body& body) {
  for_rows(label, layout, range, detail::EveryCell<Body>{body});
}

/// Does what for_rows(first), between() and for_rows(second) would, provided that `second` reads what `first` wrote
/// only in its own row and those before it, and between() changes only the outer rows. A CPU then runs `second` on most
/// rows while they are still in cache.
template <class First, class Between, class Second>
void chain_rows(const char* label, const Layout& layout, const Range& range, const First& first, const Between& between,
                const Second& second) {
  detail::sweep(label, layout, range, detail::ChainedRows<First, Second>{first, second});
  between();
  detail::sweep(label, layout, range, detail::RimRows<Second>{second});
}

}  // namespace plenum::cartesian
