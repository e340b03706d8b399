#include <fmt/format.h>

#include <plenum/cartesian/stencil.hpp>
#include <plenum/core/errors.hpp>

namespace plenum::cartesian {
namespace {

/// A stencil without its zero weights. Most have one or two others.
template <int Count>
struct AddSampled {
  Range range;
  const double* field;
  Index offsets[Count];
  double weights[Count];
  bool squares;
  Factor factor;
  double* packed;

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double sum(const Cell& cell, bool squared) const {
    double total = 0;
    for (int k = 0; k < Count; ++k) {
      const double value = field[cell.at + offsets[k]];
      total += weights[k] * (squared ? value * value : value);
    }
    return total;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& /*layout*/, const Row& row) const {
    const Cell first = row.cell(0);
    double* to = packed + range.packed(first);
    if (factor.table != nullptr && factor.axis == 0) {
      return row.each([&](const Cell& cell) { to[cell.index[0]] += factor.table[cell.index[0]] * sum(cell, squares); });
    }
    const double scale = factor.table == nullptr ? 1 : factor.table[factor.axis == 1 ? first.index[1] : first.index[2]];
    if (squares) return row.each([&](const Cell& cell) { to[cell.index[0]] += scale * sum(cell, true); });
    row.each([&](const Cell& cell) { to[cell.index[0]] += scale * sum(cell, false); });
  }
};

}  // namespace

std::optional<Cut> Cut::at(const Block& block, int axis, double coordinate) {
  const std::vector<double>& faces = block.grid.faces[axis];
  const double slack = 1e-9 * block.grid.length(axis);
  if (!(coordinate >= faces.front() - slack && coordinate <= faces.back() + slack)) return std::nullopt;
  const auto cell =
      static_cast<int>(std::upper_bound(faces.begin() + 1, faces.end() - 1, coordinate) - faces.begin()) - 1;
  double fraction = std::clamp((coordinate - faces[cell]) / (faces[cell + 1] - faces[cell]), 0.0, 1.0);
  // A profile's planes miss the centres by round-off, and would read twice as many values.
  if (std::abs(fraction - 0.5) < 1e-11) fraction = 0.5;
  return Cut{coordinate, cell - block.pencil.box.first[axis], fraction};
}

Range cells_on(const Block& block, const Cuts& cuts) {
  Range range = block.owned;
  for (int axis = 0; axis < 3; ++axis) {
    if (!cuts[axis]) continue;
    if (cuts[axis]->cell < 0 || cuts[axis]->cell >= block.layout.count[axis]) return {};
    range = range.layer(axis, cuts[axis]->cell);
  }
  return range;
}

Stencil::Stencil(const Block& block, Location location, const Cuts& cuts) {
  for (int axis = 0; axis < 3; ++axis) {
    const double fraction = cuts[axis] ? cuts[axis]->fraction : 0.5;
    offset[axis] = axis == location || fraction < 0.5 ? -1 : 0;
    double towards_second = axis == location ? fraction : 0;
    if (axis != location && cuts[axis]) {
      const int cell = block.pencil.box.first[axis] + cuts[axis]->cell;
      const double width = block.width(axis, cell);
      const double gap = (width + block.width(axis, cell + (fraction < 0.5 ? -1 : 1))) / 2;
      towards_second = (fraction - 0.5) * width / gap - offset[axis];
    }
    weight[axis][0] = 1 - towards_second;
    weight[axis][1] = towards_second;
  }
}

void Stencil::differentiate(int axis, int first, double scale) {
  offset[axis] = first;
  weight[axis][0] = -scale;
  weight[axis][1] = scale;
}

void add_sampled(const Layout& layout, const Range& range, const Stencil& stencil, const double* field, double scale,
                 const Factor& factor, double* packed) {
  Index offsets[8] = {};
  double weights[8] = {};
  int count = 0;
  for (int corner = 0; corner < 8; ++corner) {
    Index offset = 0;
    double weight = scale;
    for (int axis = 0; axis < 3; ++axis) {
      const int end = corner >> axis & 1;
      offset += (stencil.offset[axis] + end) * layout.stride[axis];
      weight *= stencil.weight[axis][end];
    }
    if (weight == 0) continue;
    offsets[count] = offset;
    weights[count++] = weight;
  }
  const auto run = [&](auto terms) {
    AddSampled<decltype(terms)::value> kernel{range, field, {}, {}, stencil.squares, factor, packed};
    std::copy_n(offsets, terms(), kernel.offsets);
    std::copy_n(weights, terms(), kernel.weights);
    for_rows("plenum::cartesian::sample", layout, range, kernel);
  };
  count <= 2 ? run(std::integral_constant<int, 2>()) : run(std::integral_constant<int, 8>());
}

void multiply_packed(const Layout& layout, const Range& range, const Factor& factor, double* packed) {
  const double* table = factor.table;
  if (factor.axis == 0) {
    return for_cells(
        "plenum::cartesian::weigh_along_x", layout, range,
        KOKKOS_LAMBDA(const Layout&, const Cell& cell) { packed[range.packed(cell)] *= table[cell.index[0]]; });
  }
  const bool along_y = factor.axis == 1;
  for_cells(
      "plenum::cartesian::weigh", layout, range, KOKKOS_LAMBDA(const Layout&, const Cell& cell) {
        packed[range.packed(cell)] *= table[along_y ? cell.index[1] : cell.index[2]];
      });
}

PointStencils::PointStencils(const Block& block, const std::vector<physics::Vector3>& points)
    : block_(block),
      first_(block.comm.sum_before(static_cast<Index>(points.size()))),
      count_(static_cast<Index>(points.size())),
      all_values_(allocate<double>("plenum::cartesian::probe_values", block.comm.sum(count_))),
      over_ranks_(block.comm, static_cast<int>(all_values_.size())) {
  const auto total = static_cast<Index>(all_values_.size());
  std::vector<double> all(3 * total);
  for (Index k = 0; k < count_; ++k) std::copy_n(points[k].begin(), 3, all.begin() + 3 * (first_ + k));
  block.comm.reduce(Reduction::sum, all.data(), static_cast<int>(all.size()));
  std::vector<Held> held;
  for (Index number = 0; number < total; ++number) {
    const double* point = &all[3 * number];
    Cuts cuts;
    for (int axis = 0; axis < block.grid.dimension; ++axis) {
      cuts[axis] = Cut::at(block, axis, point[axis]);
      if (cuts[axis]) continue;
      throw InputError(
          fmt::format("the point ({}) is outside the grid", fmt::join(point, point + block.grid.dimension, ", ")));
    }
    const Range cell = cells_on(block, cuts);
    if (cell.size() == 0) continue;
    held.push_back({number,
                    cell.first[0] + cell.first[1] * block.layout.stride[1] + cell.first[2] * block.layout.stride[2],
                    {{block, centres, cuts}, {block, 0, cuts}, {block, 1, cuts}, {block, 2, cuts}}});
  }
  held_ = to_device("plenum::cartesian::probes", held);
}

void PointStencils::read(const double* field, Location location, double scale, double* values) const {
  const Layout layout = block_.layout;
  const Held* held = held_.data();
  double* all = all_values_.data();
  fill({static_cast<Index>(all_values_.size())}, 0.0, all);
  for_each_index(
      "plenum::cartesian::probe", static_cast<Index>(held_.size()), KOKKOS_LAMBDA(Index k) {
        all[held[k].number] = scale * held[k].stencils[location - centres](layout, field, held[k].at);
      });
  over_ranks_.apply(all);
  assign({count_}, 1, all + first_, values);
}

}  // namespace plenum::cartesian
