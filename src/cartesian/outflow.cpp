#include <plenum/cartesian/outflow.hpp>

namespace plenum::cartesian {

void predict_outflow(const Block& block, Side side, double span, const Components& present, const double* pressure,
                     const GhostRule& pressure_rule, const Components& next) {
  if (!block.touches(side)) return;
  const int axis = side.axis;
  const int outward = side.outward();
  const int to_face = side.end - 1;
  const double width = block.end_width(side);
  const LayerValues twice_given = pressure_rule.offset;
  for_cells(
      "plenum::cartesian::predict_outflow", block.layout, block.owned.layer(axis, block.end_cell(side)),
      KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
        const Cell face = layout.moved(cell, axis, to_face);
        const Cell inner = layout.moved(face, axis, -outward);
        const double gradient = outward * (twice_given(cell) - 2 * pressure[cell.at]) / width;
        const double drag = span * larger(0.0, -outward * present[axis][face.at]) / width;
        next[axis][face.at] =
            (next[axis][inner.at] + span * (layout.gradient(axis, pressure, inner) - gradient)) / (1 + drag);
        next[(axis + 1) % 3][cell.at] /= 1 + drag / 2;
        next[(axis + 2) % 3][cell.at] /= 1 + drag / 2;
      });
}

void correct_outflow(const Block& block, Side side, const double* potential, const Components& velocity) {
  if (side.end == 1 || !block.touches(side)) return;
  double* face = velocity[side.axis] - block.layout.stride[side.axis];
  const double inverse_width = 1 / block.end_width(side);
  for_cells(
      "plenum::cartesian::correct_outflow", block.layout, block.owned.layer(side.axis, 0),
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { face[cell.at] -= 2 * potential[cell.at] * inverse_width; });
}

}  // namespace plenum::cartesian
