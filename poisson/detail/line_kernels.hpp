// Kernels for the tridiagonal systems, one for each pair of modes:
//   links[k] (u[k] - u[k-1]) + links[k+1] (u[k] - u[k+1]) + sigma masses[k] u[k] = -scale masses[k] f[k].
// They carry each row's excess of diagonal over off-diagonal entries, so that no pivot comes from a subtraction.
#pragma once
#include <plenum/poisson/detail/rows.hpp>

namespace plenum::poisson::detail {

/// A rank's part of all lines. Line (lane, sheet) has the number lane + lanes * sheet.
struct LineSet {
  double* data;
  int length;
  int lanes;
  int sheets;
  Index along;
  Index across;
  Index between_sheets;
  const double* masses;
  const double* links;
  const double* lane_eigenvalues;
  const double* sheet_eigenvalues;
  double shift;
  double scale;
  /// A link that ties the last node of a whole line to zero if its sigma is 0. See SingularLine.
  double ground;

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return Index{lanes} * sheets; }
  [[nodiscard]] KOKKOS_FUNCTION double* line(int lane, int sheet) const {
    return data + lane * across + sheet * between_sheets;
  }
  [[nodiscard]] KOKKOS_FUNCTION double sigma(int lane, int sheet) const {
    return lane_eigenvalues[lane] + (sheet_eigenvalues[sheet] + shift);
  }
};

/// When lines span ranks or close on themselves, each rank's last node is a joint. Eliminating the nodes between two
/// joints leaves these for each line. The sources come last, since the rest change only with the shift.
enum Summary { joint_link, lower_excess, upper_excess, lower_source, upper_source, summary_size };

/// Sets summaries[summary * lines.count() + line].
void summarise(const LineSet& lines, double* summaries);

// Below, the lines lie along x and the parts along z. A block of summaries has the Summary along y. One of joints has
// the joint below each part at y = 0, and its own at y = 1.

/// The summaries of consecutive parts, in two blocks, and their joints.
struct Parts {
  Block links;
  Block sources;
  Block joints;
};

/// Sets the summary of the parts taken as one, and leaves in their sources and joints what split_joints needs.
void merge_summaries(const Parts& parts, const Block& merged);
/// For one part that is the whole line.
void solve_joints(const Block& summary, bool ring, const Block& joints);
/// The joints of the parts, from those of the merged one.
void split_joints(const Parts& parts, const Block& ends);

/// Overwrites f with u. `joints` is null if the lines are whole, and else holds all lower and then all upper joints.
void thomas(const LineSet& lines, const double* joints, double* scratch);
Index thomas_scratch_size(int length, int lanes, int sheets);
void cyclic_reduction(const LineSet& lines, const double* joints);

}  // namespace plenum::poisson::detail
