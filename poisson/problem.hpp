// What is solved: (Laplacian - shift) phi = f by second-order finite volumes on a stretched Cartesian grid.
#pragma once
#include <array>
#include <string>
#include <vector>

namespace plenum::poisson {

enum class Boundary { periodic, dirichlet, neumann };

/// Where the unknowns sit along one axis. Arrays have one entry per cell either way.
enum class Location {
  /// Midway between the faces. Boundary values hold on the end faces.
  centres,
  /// Entry i is on the upper face of cell i. Unless the axis is periodic, only inner faces are unknown, and the last
  /// entry is neither read nor written. A Dirichlet value is that of the end face, and a Neumann value is the
  /// difference quotient across the end cell.
  faces
};

struct Axis {
  /// Increasing; one more than there are cells. The same on every rank.
  std::vector<double> faces;
  /// At the lower and the upper end.
  std::array<Boundary, 2> boundaries{Boundary::neumann, Boundary::neumann};
  Location location = Location::centres;

  [[nodiscard]] int cells() const { return static_cast<int>(faces.size()) - 1; }
  [[nodiscard]] bool periodic() const { return boundaries[0] == Boundary::periodic; }
  [[nodiscard]] int unknowns() const { return cells() - (location == Location::faces && !periodic() ? 1 : 0); }
};

/// x, y and z.
using Problem = std::array<Axis, 3>;

/// Throws an InputError for faces that are too few, not finite or not increasing, and for half a periodic pair.
void check(const Problem& problem);

/// The widths that the solver works with: differences of the faces, made exactly equal or exactly mirror-symmetric
/// where they are so but for the rounding of the faces. Build a divergence and a gradient from these, with centres
/// (width[i] + width[i + 1]) / 2 apart, and the projection is exact to round-off.
std::vector<double> cell_widths(const std::vector<double>& faces);

/// Faces from 0 to `length`, finest at both ends: tanh stretching of strength alpha, which is uniform at 0.
std::vector<double> tanh_faces(int cells, double length, double alpha);

/// Sets the boundaries from text such as "NN,PP,DN": the lower and upper end of x, y and z.
void set_boundaries(Problem& problem, const std::string& letters);

}  // namespace plenum::poisson
