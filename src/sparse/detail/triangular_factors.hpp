// Incomplete factorisations of the form (E + L) E^-1 (E + U), on the host and within each of a rank's parts.
#pragma once
#include <plenum/sparse/detail/iteration.hpp>
#include <plenum/sparse/detail/parts.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(PLENUM_DEVICE_LAYOUT)
#define PLENUM_COLOURED_SWEEPS
#endif

namespace plenum::sparse::detail {

#ifdef PLENUM_COLOURED_SWEEPS
inline constexpr bool sweeps_by_colours = true;
#else
inline constexpr bool sweeps_by_colours = false;
#endif

/// Which entries elimination changes: none for Gauss-Seidel, the diagonal for DILU, and all for ILU(0).
enum class Updates { none, diagonal, pattern };

/// How a sweep runs in parallel: on runs of rows that ignore each other, or on all the rows of one colour at a time.
enum class Schedule { parts, colours };

/// Rows sorted so that no face joins two of one colour.
struct Colouring {
  /// The row in each place.
  std::vector<int> rows;
  /// The first place of each colour, and the end.
  std::vector<int> starts;
};

Colouring colour_rows(const Matrix& matrix);

/// This rank's own block, with its rows in the given order. Not collective.
Matrix reordered(const Matrix& matrix, const std::vector<int>& rows);

/// Returns E^-1, ignoring faces between parts. With Updates::pattern it changes the triangles of `matrix`, which must
/// not be shared with another. `rows`, if not null, gives each row's number for errors. Collective.
HostArray<double> eliminate(const Matrix& matrix, const Parts& parts, Updates updates, const int* rows = nullptr);

std::unique_ptr<Approximation> make_sweeps(const Matrix& matrix, Updates updates, Schedule schedule);

}  // namespace plenum::sparse::detail
