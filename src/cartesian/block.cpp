#include <plenum/cartesian/block.hpp>

namespace plenum::cartesian {
namespace {

/// Cell 0 of every row starts a cache line.
constexpr int line = values_per_line;
/// Fields start this many lines apart, in turn, so that the same cell of each falls into another set of the cache.
constexpr int lines_apart = 5;
constexpr int starts = 12;

Index row_pitch(int cells) { return (cells + line - 1) / line * line; }

}  // namespace

Block::Block(Communicator comm, Grid grid, const poisson::Pencil& pencil)
    : comm(std::move(comm)), grid(std::move(grid)), pencil(pencil), padded(padded_range(this->grid, pencil.box)) {
  for (int axis = 0; axis < 3; ++axis) {
    layout.count[axis] = owned.end[axis] = pencil.box.count[axis];
    widths[axis] = poisson::cell_widths(this->grid.faces[axis]);
    tabulate(axis);
  }
  layout.stride[0] = 1;
  layout.stride[1] = row_pitch(padded.count(0));
  layout.stride[2] = this->grid.is_flat(2) ? 0 : layout.stride[1] * padded.count(1);
  by_row = allocate<double>("plenum::cartesian::by_row", most_reports * padded.rows());
}

/// entry(global index) for this rank's cells and their ghosts.
template <class Entry>
const double* Block::table(int axis, const Entry& entry) {
  std::vector<double> values(line + layout.count[axis] + 1);
  for (int i = -1; i <= layout.count[axis]; ++i) values[line + i] = entry(pencil.box.first[axis] + i);
  return tables_.emplace_back(to_device("plenum::cartesian::metrics", values)).data() + line;
}

int Block::original(int axis, int cell) const {
  const int n = grid.cells(axis);
  return grid.periodic[axis] ? (cell + 2 * n) % n : std::clamp(cell, 0, n - 1);
}

void Block::tabulate(int axis) {
  const int n = grid.cells(axis);
  const bool periodic = grid.periodic[axis];
  const std::vector<double>& faces = grid.faces[axis];
  const double varies = grid.is_flat(axis) ? 0 : 1;
  const auto width = [&](int i) { return this->width(axis, i); };
  const auto gap = [&](int i) { return (width(i) + width(i + 1)) / 2; };
  const auto face = [&](int i) { return faces[periodic ? original(axis, i) + 1 : std::clamp(i + 1, 0, n)]; };
  const auto centre = [&](int i) {
    return periodic ? (faces[original(axis, i)] + face(i)) / 2 : (face(i - 1) + face(i)) / 2;
  };
  layout.centre[axis] = {table(axis, centre), table(axis, width), table(axis, [&](int i) { return varies / width(i); }),
                         table(axis, [&](int i) { return varies / (width(i) * gap(i - 1)); }),
                         table(axis, [&](int i) { return varies / (width(i) * gap(i)); })};
  layout.face[axis] = {table(axis, face), table(axis, gap), table(axis, [&](int i) { return varies / gap(i); }),
                       table(axis, [&](int i) { return varies / (gap(i) * width(i)); }),
                       table(axis, [&](int i) { return varies / (gap(i) * width(i + 1)); })};
  layout.half_share_below[axis] = table(axis, [&](int i) { return width(i) / (4 * gap(i)); });
  layout.half_share_above[axis] = table(axis, [&](int i) { return width(i + 1) / (4 * gap(i)); });
}

Range Block::padded_range(const Grid& grid, const poisson::Box& box) {
  const Range padded{{-1, -1, -1}, {box.count[0] + 1, box.count[1] + 1, box.count[2] + 1}};
  return grid.is_flat(2) ? padded.layer(2, 0) : padded;
}

Index Block::field_size(const Range& padded) {
  return row_pitch(padded.count(0)) * padded.rows() + line * (1 + lines_apart * starts) + lookahead;
}

Field Block::field(const char* label) const {
  const int start = line * (1 + lines_apart * (fields_made_++ % starts));
  return {allocate<double>(label, field_size(padded)), start + layout.stride[1] + layout.stride[2]};
}

VectorField Block::vector_field(const char* label) const {
  if (grid.dimension == 3) return {{field(label), field(label), field(label)}};
  if (zeros_.data() == nullptr) zeros_ = field("plenum::cartesian::zeros");
  return {{field(label), field(label), zeros_}};
}

void Block::copy(const double* from, double* to) const {
  for_cells(
      "plenum::cartesian::copy", layout, owned,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { to[cell.at] = from[cell.at]; });
}

physics::RectilinearGrid Block::rectilinear() const {
  const auto& [first, count] = pencil.box;
  physics::RectilinearGrid whole{
      grid.faces,
      {{grid.cells(2), grid.cells(1), grid.cells(0)}, {first[2], first[1], first[0]}, {count[2], count[1], count[0]}}};
  if (grid.dimension == 2) whole.faces[2] = {0};
  return whole;
}

physics::RectilinearGrid Block::rectilinear(Side side) const {
  physics::RectilinearGrid flat = rectilinear();
  flat.faces[side.axis] = {grid.coordinate(side)};
  flat.cells.shape[2 - side.axis] = 1;
  flat.cells.start[2 - side.axis] = 0;
  flat.cells.count[2 - side.axis] = touches(side) ? 1 : 0;
  return flat;
}

double Block::sum_of_rows(const Range& range, int report) const {
  const double* values = by_row.data() + report * range.rows();
  return sum_each(
      "plenum::cartesian::sum_of_rows", {range.rows()}, KOKKOS_LAMBDA(At at) { return values[at.i]; });
}

double Block::largest_of_rows(const Range& range, int report) const {
  const double* values = by_row.data() + report * range.rows();
  return max_each(
      "plenum::cartesian::largest_of_rows", {range.rows()}, KOKKOS_LAMBDA(At at) { return values[at.i]; });
}

double Block::mean(const double* field, Location location) const {
  const Index below = location == centres ? 0 : layout.stride[location];
  const double twice = sum(
      "plenum::cartesian::mean", owned, KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
        return (field[cell.at] + field[cell.at - below]) * layout.volume(centres, cell);
      });
  return comm.sum(twice) / (2 * grid.volume());
}

double Block::largest_difference(const double* field, const double* other) const {
  const double* second = other != nullptr ? other : field;
  const double weight = other != nullptr ? 1 : 0;
  return comm.max(largest(
      "plenum::cartesian::largest_difference", owned, KOKKOS_LAMBDA(const Layout&, const Cell& cell) {
        const double size = magnitude(field[cell.at] - weight * second[cell.at]);
        return size < HUGE_VAL ? size : HUGE_VAL;
      }));
}

}  // namespace plenum::cartesian
