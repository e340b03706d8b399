// How kernels find a rank's cells. Velocity component a lies on the upper face of a cell along axis a, and all else at
// its centre. Every field has one layer of ghosts, so indices run from -1 to count; the lower face of cell 0 is at -1.
// Where z is flat its stride is 0, so that the one plane is its own ghosts.
#pragma once
#include <cmath>
#include <plenum/core/loops.hpp>

namespace plenum::cartesian {

/// Where a field's values lie: `centres`, or the axis across whose faces they do.
using Location = int;
inline constexpr Location centres = -1;

struct Cell {
  int index[3];
  /// Its place in a field.
  Index at;
};

/// Cells from `first` up to, but without, `end`.
struct Range {
  int first[3];
  int end[3];

  [[nodiscard]] KOKKOS_FUNCTION int count(int axis) const { return end[axis] - first[axis]; }
  [[nodiscard]] KOKKOS_FUNCTION Index rows() const { return Index{count(1)} * count(2); }
  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return rows() * count(0); }
  [[nodiscard]] KOKKOS_FUNCTION Index row(int j, int k) const {
    return j - first[1] + Index{count(1)} * (k - first[2]);
  }
  /// The cell's place in an array that holds this range and nothing else.
  [[nodiscard]] KOKKOS_FUNCTION Index packed(const Cell& cell) const {
    return cell.index[0] - first[0] + count(0) * row(cell.index[1], cell.index[2]);
  }
  [[nodiscard]] Range layer(int axis, int index) const {
    Range layer = *this;
    layer.first[axis] = index;
    layer.end[axis] = index + 1;
    return layer;
  }
};

/// Tables along one axis, for the centres or for the upper faces. Derivatives vanish along a flat axis.
struct Metrics {
  /// Ghosts beyond a boundary lie on it, and periodic ones where their originals do.
  const double* position;
  /// Of the control volume: a cell's width, or the distance between two centres.
  const double* length;
  const double* inverse_length;
  /// The weights of the two neighbours in the second derivative.
  const double* below;
  const double* above;
};

struct Layout {
  int count[3];
  Index stride[3];
  Metrics centre[3];
  Metrics face[3];
  /// Half of the part of a face's control volume that lies in the cell below it, and in the one above.
  const double* half_share_below[3];
  const double* half_share_above[3];

  /// stride[axis], in a form that lets the compiler see that x is contiguous.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Index step(int axis) const { return axis == 0 ? 1 : stride[axis]; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Metrics& along(int axis, Location location) const {
    return axis == location ? face[axis] : centre[axis];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double width(int axis, const Cell& cell) const {
    return centre[axis].length[cell.index[axis]];
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double volume(Location location, const Cell& cell) const {
    return along(0, location).length[cell.index[0]] * along(1, location).length[cell.index[1]] *
           along(2, location).length[cell.index[2]];
  }
  /// Of a cell's face across `axis`.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double area(int axis, const Cell& cell) const {
    return width((axis + 1) % 3, cell) * width((axis + 2) % 3, cell);
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Cell moved(Cell cell, int axis, int by) const {
    cell.index[axis] += by;
    cell.at += by * step(axis);
    return cell;
  }

  /// Of a field that is centred along `axis`, on the upper face.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double gradient(int axis, const double* field, const Cell& cell) const {
    return (field[cell.at + step(axis)] - field[cell.at]) * face[axis].inverse_length[cell.index[axis]];
  }
  /// Of a field on the faces across `axis`, at the centre.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double difference(int axis, const double* field, const Cell& cell) const {
    return (field[cell.at] - field[cell.at - step(axis)]) * centre[axis].inverse_length[cell.index[axis]];
  }
  /// The same field's mean there.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double centred(int axis, const double* field, const Cell& cell) const {
    return (field[cell.at] + field[cell.at - step(axis)]) / 2;
  }
  template <int Dimension = 3>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double laplacian(Location location, const double* field,
                                                             const Cell& cell) const {
    const double in_plane = curvature(0, location, field, cell) + curvature(1, location, field, cell);
    return Dimension == 3 ? in_plane + curvature(2, location, field, cell) : in_plane;
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double curvature(int axis, Location location, const double* field,
                                                             const Cell& cell) const {
    const Metrics& metrics = along(axis, location);
    const double here = field[cell.at];
    return metrics.below[cell.index[axis]] * (field[cell.at - step(axis)] - here) +
           metrics.above[cell.index[axis]] * (field[cell.at + step(axis)] - here);
  }
};

/// The three components of a vector field, each pointing at cell (0, 0, 0).
struct Components {
  double* part[3];

  KOKKOS_FORCEINLINE_FUNCTION double* operator[](int axis) const { return part[axis]; }
};

template <int Dimension = 3>
KOKKOS_FORCEINLINE_FUNCTION double divergence(const Layout& layout, const Components& velocity, const Cell& cell) {
  const double in_plane = layout.difference(0, velocity[0], cell) + layout.difference(1, velocity[1], cell);
  return Dimension == 3 ? in_plane + layout.difference(2, velocity[2], cell) : in_plane;
}

KOKKOS_FORCEINLINE_FUNCTION double magnitude(double value) { return fabs(value); }

}  // namespace plenum::cartesian
