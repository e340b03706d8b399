// A Cartesian grid, and the choices that only its solver has.
#pragma once
#include <plenum/mesh/settings.hpp>
#include <plenum/physics/settings.hpp>
#include <plenum/poisson/plan.hpp>

namespace plenum::cartesian {

/// An end of an axis.
struct Side {
  int axis = 0;
  /// 0 for the lower end and 1 for the upper.
  int end = 0;

  [[nodiscard]] int outward() const { return 2 * end - 1; }
  /// "xmin" to "zmax".
  [[nodiscard]] std::string name() const;
};

/// The same on every rank. A 2-D grid has one periodic cell of unit depth about z = 0.
struct Grid {
  int dimension = 3;
  std::array<std::vector<double>, 3> faces;
  std::array<bool, 3> periodic{};

  [[nodiscard]] int cells(int axis) const { return static_cast<int>(faces[axis].size()) - 1; }
  [[nodiscard]] std::int64_t cells() const { return std::int64_t{cells(0)} * cells(1) * cells(2); }
  [[nodiscard]] double length(int axis) const { return faces[axis].back() - faces[axis].front(); }
  [[nodiscard]] double volume() const { return length(0) * length(1) * length(2); }
  [[nodiscard]] double coordinate(Side side) const {
    return side.end == 0 ? faces[side.axis].front() : faces[side.axis].back();
  }
  /// Nothing can vary along a single periodic cell.
  [[nodiscard]] bool is_flat(int axis) const { return periodic[axis] && cells(axis) == 1; }
  /// Those that are not periodic, in the order of FlowSettings::boundaries.
  [[nodiscard]] std::vector<Side> boundaries() const;
  [[nodiscard]] std::vector<std::string> boundary_names() const;
};

/// The box's elements become cells. A tanh grading puts face i of n at tanh(alpha (i/n - 1/2)) / tanh(alpha/2) in
/// [-1, 1], as is usual for finite volumes. Throws an InputError.
Grid make_grid(const mesh::BoxSettings& box);

enum class Diffusion {
  /// Implicit in the steps that are too long for explicit diffusion.
  automatic,
  explicitly,
  implicitly
};

/// The scheme is stable up to the root of 3.
inline constexpr double default_cfl = 1.5;
inline constexpr double largest_cfl = 1.73;

struct Options {
  Diffusion diffusion = Diffusion::automatic;
  /// The pinned choices of the pressure solver.
  poisson::Plan poisson;
};

/// Throws an InputError that names a setting which this solver does not support, or which does not suit the grid.
void check_settings(const Grid& grid, const physics::FlowSettings& settings, const Options& options);

/// Whether a boundary passes a flux that depends on the scalar itself, which implicit diffusion cannot do.
bool has_transfer_coefficient(const physics::ScalarBoundary& boundary);
bool has_transfer_coefficient(const physics::FlowSettings& settings);

/// The equation of the pressure correction.
poisson::Problem pressure_problem(const Grid& grid, const physics::FlowSettings& settings);

/// `pinned`, with a grid of ranks if the Poisson solver might otherwise choose one that leaves a rank a single layer
/// of cells. Throws an InputError if there is none.
poisson::Plan with_thick_pencils(const Grid& grid, int rank_count, poisson::Plan pinned);

}  // namespace plenum::cartesian
