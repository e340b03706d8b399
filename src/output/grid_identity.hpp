// Enough of a grid to tell it from another, at any order and on any ranks. Every call is collective.
#pragma once
#include <plenum/physics/archive.hpp>

namespace plenum::output {

/// Of a RectilinearGrid, in every kind of file.
inline constexpr const char* face_names[] = {"grid/x", "grid/y", "grid/z"};

void save_identity(physics::ArchiveWriter& archive, const physics::Grid& grid);

/// Throws an InputError, which names `file` and the difference, unless the archive was saved on this grid.
void require_same_grid(const Communicator& comm, const physics::ArchiveReader& archive, const std::string& file,
                       const physics::Grid& grid);

/// [patch][axis][corner]. Not collective.
std::vector<double> corners_of(const physics::PatchGrid& grid);

/// The same check for a file that has `elements` in `dimension`, and whose corners_of() `read_corners` gives for this
/// rank's patches. It may be null, for a file that has no coordinates.
void require_same_patches(const Communicator& comm, const std::string& file, const physics::PatchGrid& grid,
                          GlobalIndex elements, int dimension,
                          const std::function<std::vector<double>()>& read_corners);

}  // namespace plenum::output
