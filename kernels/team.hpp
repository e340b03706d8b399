// How the work of one team maps to the hardware: the only thing in element kernels that differs by back end.
// A CPU team is one thread, which goes through an element plane by plane to stay in L1. A GPU team spreads the lines
// of all planes over its threads.
#pragma once
#include <plenum/kernels/layout.hpp>
#include <plenum/kernels/lookahead.hpp>

#ifdef __CUDACC__
#define PLENUM_FLATTEN
#else
#define PLENUM_FLATTEN __attribute__((flatten))
#endif

namespace plenum::kernels {

using TeamPolicy = Kokkos::TeamPolicy<Execution>;

class Team {
 public:
  KOKKOS_FUNCTION Team(const TeamPolicy::member_type& member, void* scratch, Lookahead* ahead)
      : member_(member), scratch_(scratch), ahead_(ahead) {}

  template <class Value>
  [[nodiscard]] KOKKOS_FUNCTION Value* scratch() const {
    return static_cast<Value*>(scratch_);
  }

  /// Calls body(i) for i in [0, count). Its writes are visible to the whole team afterwards.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void each(int count, const Body& body) const {
    if constexpr (interleaved) {
      // Bodies are long already; unrolling would only cost instruction cache.
#if defined(__GNUC__) && !defined(__CUDACC__)
#pragma GCC unroll 1
#endif
      for (Index i = 0; i < count; ++i) {
        if (ahead_ != nullptr) ahead_->step();
        body(i);
      }
    } else {
      for (int i = member_.team_rank(); i < count; i += member_.team_size()) body(i);
      member_.team_barrier();
    }
  }

  /// How many of `planes` planes are worked on at once, and so need room in plane-sized scratch.
  KOKKOS_FUNCTION static constexpr int planes_at_once(int planes) { return interleaved ? 1 : planes; }

  /// Calls body(lines) for each slab of planes. lines(count, f) calls f(plane, slot, line) for `count` lines of each
  /// plane of the slab, where slot < planes_at_once(planes) is the plane's place in scratch.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void slabs(int planes, const Body& body) const {
    if constexpr (interleaved) {
      for (int plane = 0; plane < planes; ++plane) {
        body([&](int count, const auto& f) { each(count, [&](Index line) { f(plane, 0, line); }); });
      }
    } else {
      body([&](int count, const auto& f) {
        each(planes * count, [&](Index i) { f(i / count, i / count, i % count); });
      });
    }
  }

 private:
  const TeamPolicy::member_type& member_;
  void* scratch_;
  Lookahead* ahead_;  // or null
};

namespace detail {

inline constexpr std::size_t scratch_alignment = 64;

template <class Work, class = void>
inline constexpr bool looks_ahead = false;
template <class Work>
inline constexpr bool looks_ahead<Work, std::void_t<decltype(&Work::look_ahead)>> = interleaved;

template <class Work>
struct TeamWork {
  Work work;
  int first;
  int end;
  int level;
  std::size_t bytes;

  PLENUM_FLATTEN KOKKOS_FUNCTION void operator()(const TeamPolicy::member_type& member) const {
    auto* memory = static_cast<char*>(member.team_scratch(level).get_shmem(bytes));
    const std::size_t excess = reinterpret_cast<std::size_t>(memory) % scratch_alignment;
    const Work local = work;  // a copy cannot alias the fields, so its members stay in registers
    void* scratch = memory + (scratch_alignment - excess);
    const int group = first + member.league_rank();
    if constexpr (looks_ahead<Work>) {
      Lookahead ahead;
      if (group + 1 < end) local.look_ahead(ahead, group + 1);
      local(Team(member, scratch, &ahead), group);
    } else {
      local(Team(member, scratch, nullptr), group);
    }
  }
};

}  // namespace detail

/// Calls work(team, group) for each group in [first, end), with `scratch_bytes` of team scratch. `parallelism` is the
/// number of threads that a team can keep busy. If there is a work.look_ahead(Lookahead&, group), a CPU calls it for
/// the group after.
template <class Work>
void launch_teams(const char* label, int first, int end, int parallelism, std::size_t scratch_bytes, const Work& work) {
  if (first >= end) return;
  constexpr std::size_t fast_scratch_limit = on_gpu ? 40 * 1024 : 0;
  // In whole units, because Kokkos 3 rounds a request up when it is served, but on a GPU not when it is reserved.
  constexpr std::size_t unit = detail::scratch_alignment;
  const std::size_t bytes = (scratch_bytes + unit - 1) / unit * unit + unit;
  const int level = bytes <= fast_scratch_limit ? 0 : 1;
  const detail::TeamWork<Work> functor{work, first, end, level, bytes};
  const auto policy = [&](int threads) {
    return TeamPolicy(end - first, threads).set_scratch_size(level, Kokkos::PerTeam(bytes));
  };
  int threads = 1;
  if constexpr (!interleaved) {
    constexpr int warp = 32;
    const int most = policy(1).team_size_max(functor, Kokkos::ParallelForTag());
    threads = std::min(most, (parallelism + warp - 1) / warp * warp);
  }
  Kokkos::parallel_for(label, policy(threads), functor);
}

}  // namespace plenum::kernels
