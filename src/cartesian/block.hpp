// A rank's share of the grid.
#pragma once
#include <plenum/cartesian/grid.hpp>
#include <plenum/cartesian/rows.hpp>
#include <plenum/physics/grid.hpp>
#include <plenum/poisson/solver.hpp>

namespace plenum::cartesian {

/// One value per cell, ghosts included. Copies share their values.
class Field {
 public:
  Field() = default;
  Field(Array<double> storage, Index origin) : storage_(std::move(storage)), origin_(storage_.data() + origin) {}

  /// Cell (0, 0, 0), or null for a field that was never allocated.
  [[nodiscard]] double* data() const { return origin_; }

 private:
  Array<double> storage_;
  double* origin_ = nullptr;
};

struct VectorField {
  std::array<Field, 3> part;

  [[nodiscard]] Components data() const { return {{part[0].data(), part[1].data(), part[2].data()}}; }
};

namespace detail {

template <class Body, bool Largest>
struct ReduceRow {
  Body body;
  double* by_row;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row) const {
    const auto value = [&](const Cell& cell) { return body(layout, cell); };
    row.report(by_row, Largest ? row.largest(value) : row.sum(value));
  }
};

}  // namespace detail

class Block {
 public:
  Block(Communicator comm, Grid grid, const poisson::Pencil& pencil);

  /// The cells of `box` and their ghosts, and what a field on those takes.
  static Range padded_range(const Grid& grid, const poisson::Box& box);
  static Index field_size(const Range& padded);

  /// Zeros.
  [[nodiscard]] Field field(const char* label) const;
  /// In 2-D, all of them share one third component, which must stay zero.
  [[nodiscard]] VectorField vector_field(const char* label) const;
  [[nodiscard]] poisson::Field strided(double* field) const { return {field, layout.stride[1], layout.stride[2]}; }
  void copy(const double* from, double* to) const;

  /// How files see this rank's cells. A 2-D grid is flat along z.
  [[nodiscard]] physics::RectilinearGrid rectilinear() const;
  /// The same for the faces on a side; none if this rank does not touch it.
  [[nodiscard]] physics::RectilinearGrid rectilinear(Side side) const;

  [[nodiscard]] bool touches(Side side) const {
    return pencil.neighbours[side.axis][side.end] == poisson::Pencil::no_neighbour;
  }
  [[nodiscard]] bool is_split(int axis) const { return layout.count[axis] < grid.cells(axis); }
  /// The index of the cells next to a side.
  [[nodiscard]] int end_cell(Side side) const { return side.end == 0 ? 0 : layout.count[side.axis] - 1; }
  /// Of any cell of the grid, by its global index. Beyond the ends they mirror, or wrap round.
  [[nodiscard]] double width(int axis, int cell) const { return widths[axis][original(axis, cell)]; }
  [[nodiscard]] double end_width(Side side) const {
    return side.end == 0 ? widths[side.axis].front() : widths[side.axis].back();
  }
  /// The index of the values that a side's condition sets: ghosts, or the faces on the side itself.
  [[nodiscard]] int boundary_index(Side side, Location location) const {
    return side.end == 0 ? -1 : layout.count[side.axis] - (location == side.axis ? 1 : 0);
  }

  /// This rank's sum of body(layout, cell).
  template <class Body>
  [[nodiscard]] double sum(const char* label, const Range& range, const Body& body) const {
    for_rows(label, layout, range, detail::ReduceRow<Body, false>{body, by_row.data()});
    return sum_of_rows(range);
  }
  /// This rank's largest body(layout, cell), which must not be negative. It ignores NaN.
  template <class Body>
  [[nodiscard]] double largest(const char* label, const Range& range, const Body& body) const {
    for_rows(label, layout, range, detail::ReduceRow<Body, true>{body, by_row.data()});
    return largest_of_rows(range);
  }
  /// Of what the rows of `range` have reported into by_row.
  [[nodiscard]] double sum_of_rows(const Range& range, int report = 0) const;
  [[nodiscard]] double largest_of_rows(const Range& range, int report = 0) const;

  // These are collective.
  /// The volume mean of a field. Ghosts must be current unless it is centred.
  [[nodiscard]] double mean(const double* field, Location location) const;
  /// The largest |field - other|, where a null `other` is zero; infinite if any value is not finite.
  [[nodiscard]] double largest_difference(const double* field, const double* other) const;

  Communicator comm;
  Grid grid;
  poisson::Pencil pencil;
  Layout layout{};
  Range owned{};
  /// With the ghosts.
  Range padded{};
  /// Has room for this many reports from each row: all the first ones, then all the second, and so on.
  static constexpr int most_reports = 7;
  Array<double> by_row;
  /// The widths of all cells along each axis.
  std::array<std::vector<double>, 3> widths;

 private:
  [[nodiscard]] int original(int axis, int cell) const;
  void tabulate(int axis);
  template <class Entry>
  const double* table(int axis, const Entry& entry);

  std::vector<Array<double>> tables_;
  mutable int fields_made_ = 0;
  mutable Field zeros_;
};

}  // namespace plenum::cartesian
