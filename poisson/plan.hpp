// How a problem is solved: every choice that changes the rounding, and which rank owns which cells.
#pragma once
#include <plenum/poisson/problem.hpp>

namespace plenum::poisson {

/// What is done along one axis. Two axes are transformed, and tridiagonal systems are solved along the third.
enum class Method {
  automatic,
  product,          ///< transform by Plenum's own matrix product, which a CPU does in cache
  gemm,             ///< transform by Kokkos Kernels, which calls BLAS or cuBLAS
  fft,              ///< transform by Plenum's FFT or cuFFT; uniform axes only
  thomas,           ///< tridiagonal solve, one thread or SIMD lane per line
  cyclic_reduction  ///< tridiagonal solve, one team per line
};

/// How tridiagonal systems that span ranks are solved.
enum class Lines {
  automatic,
  distributed,  ///< where they are; ranks exchange a few values per line
  transposed    ///< whole, after a transpose
};

enum class Exchange { automatic, pairwise, collective };

/// What is left automatic, the solver chooses. With the same plan, build and machine, results repeat bit for bit,
/// whatever the number of threads (but for those of a BLAS under Method::gemm).
struct Plan {
  /// Ranks along y and z; x is never split. Zeros leave the choice open.
  std::array<int, 2> ranks{0, 0};
  std::array<Method, 3> methods{Method::automatic, Method::automatic, Method::automatic};
  Lines lines = Lines::automatic;
  Exchange exchange = Exchange::automatic;
};

/// Such as "ranks=1x2 x=fft y=product z=thomas lines=distributed exchange=pairwise", for case files and checkpoints.
std::string to_string(const Plan& plan);
/// Reads any of the words that to_string writes, in any order. Throws an InputError for others.
Plan parse_plan(const std::string& text);

/// Completes `pinned` by operation counts, with no timing and no communication. Throws an InputError if it does not
/// suit the problem or this build, or if the grid cannot feed so many ranks.
Plan complete_plan(const Problem& problem, int rank_count, const Plan& pinned = {});

/// Cells first[a] to first[a] + count[a] - 1 along each axis a, from 0.
struct Box {
  std::array<int, 3> first{};
  std::array<int, 3> count{};
};

/// One rank's share. It depends only on the cell counts and Plan::ranks, and is never empty.
struct Pencil {
  static constexpr int no_neighbour = -1;
  Box box;
  /// [axis][lower, upper]. It wraps round on a periodic axis, where it may be this rank itself.
  std::array<std::array<int, 2>, 3> neighbours{};
};

/// Rank r is number r % ranks[0] along y and r / ranks[0] along z.
Pencil pencil_of(const Problem& problem, const std::array<int, 2>& ranks, int rank);

}  // namespace plenum::poisson
