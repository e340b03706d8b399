#include <fmt/core.h>

#include <plenum/cartesian/initial.hpp>
#include <plenum/cartesian/measures.hpp>

namespace plenum::cartesian {
namespace {

KOKKOS_FORCEINLINE_FUNCTION double square(double value) { return value * value; }

/// The mean on the cell's two faces.
KOKKOS_FORCEINLINE_FUNCTION double squared(const Layout& layout, const Components& velocity, int part,
                                           const Cell& cell) {
  return (square(velocity[part][cell.at]) + square(velocity[part][cell.at - layout.step(part)])) / 2;
}

/// The mean on the four edges of the cell that cross axes A and B.
template <int A, int B>
KOKKOS_FORCEINLINE_FUNCTION double vorticity_squared(const Layout& layout, const Components& velocity,
                                                     const Cell& cell) {
  const auto on_edge = [&](int along_a, int along_b) {
    const Cell edge = layout.moved(layout.moved(cell, A, along_a), B, along_b);
    return square(layout.gradient(A, velocity[B], edge) - layout.gradient(B, velocity[A], edge));
  };
  return (on_edge(0, 0) + on_edge(-1, 0) + on_edge(0, -1) + on_edge(-1, -1)) / 4;
}

KOKKOS_FORCEINLINE_FUNCTION double cell_rate(const Layout& layout, const Components& velocity, const Cell& cell) {
  double sum = 0;
  for (int a = 0; a < 3; ++a) sum += magnitude(velocity[a][cell.at]) * layout.face[a].inverse_length[cell.index[a]];
  return sum;
}

/// Takes all the measures of a row while it is in cache.
struct Measure {
  enum Report { mean_x, mean_y, mean_z, squares, curls, speed_squared, largest_divergence, reports };
  static_assert(reports <= Block::most_reports);

  Components velocity;
  double* by_row;
  Index rows;

  template <class Value>
  KOKKOS_FORCEINLINE_FUNCTION void integrate(const Layout& layout, const Row& row, int report,
                                             const Value& value) const {
    row.report(by_row + report * rows,
               row.sum([&](const Cell& cell) PLENUM_INLINED { return value(cell) * layout.volume(centres, cell); }));
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row) const {
    integrate(layout, row, curls, [&](const Cell& cell) PLENUM_INLINED {
      return vorticity_squared<0, 1>(layout, velocity, cell) + vorticity_squared<0, 2>(layout, velocity, cell) +
             vorticity_squared<1, 2>(layout, velocity, cell);
    });
    integrate(layout, row, squares, [&](const Cell& cell) {
      return squared(layout, velocity, 0, cell) + squared(layout, velocity, 1, cell) +
             squared(layout, velocity, 2, cell);
    });
    integrate(layout, row, mean_x, [&](const Cell& cell) { return layout.centred(0, velocity[0], cell); });
    integrate(layout, row, mean_y, [&](const Cell& cell) { return layout.centred(1, velocity[1], cell); });
    integrate(layout, row, mean_z, [&](const Cell& cell) { return layout.centred(2, velocity[2], cell); });
    row.report(by_row + speed_squared * rows, row.largest([&](const Cell& cell) {
      return square(layout.centred(0, velocity[0], cell)) + square(layout.centred(1, velocity[1], cell)) +
             square(layout.centred(2, velocity[2], cell));
    }));
    row.report(by_row + largest_divergence * rows,
               row.largest([&](const Cell& cell) { return magnitude(divergence(layout, velocity, cell)); }));
  }
};

struct SquaredError {
  int count;
  double scale;
  Components computed;
  Components exact;

  KOKKOS_FORCEINLINE_FUNCTION double operator()(const Layout& /*layout*/, const Cell& cell) const {
    double sum = 0;
    for (int part = 0; part < count; ++part) sum += square(scale * computed[part][cell.at] - exact[part][cell.at]);
    return sum;
  }
};

physics::ErrorNorms norms(const Block& block, const SquaredError& error) {
  const double largest = block.largest("plenum::cartesian::largest_error", block.owned, error);
  const double integral = block.sum(
      "plenum::cartesian::error", block.owned, KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
        return error(layout, cell) * layout.volume(centres, cell);
      });
  return {std::sqrt(block.comm.max(largest)), std::sqrt(block.comm.sum(integral) / block.grid.volume())};
}

}  // namespace

physics::FlowMeasures measure(const Stepper& stepper) {
  const Block& block = stepper.block;
  for_rows("plenum::cartesian::measure", block.layout, block.owned,
           Measure{stepper.state.velocity.data(), block.by_row.data(), block.owned.rows()});
  double found[Measure::reports];
  for (int k = 0; k < Measure::reports; ++k) {
    found[k] = k < Measure::speed_squared ? block.sum_of_rows(block.owned, k) / block.grid.volume()
                                          : block.largest_of_rows(block.owned, k);
  }
  block.comm.reduce(Reduction::sum, found, Measure::speed_squared);
  block.comm.reduce(Reduction::max, found + Measure::speed_squared, Measure::reports - Measure::speed_squared);

  physics::FlowMeasures measures;
  std::copy_n(found + Measure::mean_x, block.grid.dimension, measures.mean_velocity.begin());
  measures.kinetic_energy = found[Measure::squares] / 2;
  measures.enstrophy = found[Measure::curls] / 2;
  measures.dissipation = 2 * stepper.viscosity() * measures.enstrophy;
  measures.max_speed = std::sqrt(found[Measure::speed_squared]);
  measures.max_divergence = found[Measure::largest_divergence];
  if (stepper.settings.held_flow) measures.driving_force = stepper.settings.density * stepper.state.mean_holding;
  return measures;
}

physics::ErrorNorms velocity_error(Stepper& stepper, const physics::VectorExpression& exact) {
  const int dimension = stepper.block.grid.dimension;
  const Components expected = stepper.next.data();
  for (int a = 0; a < dimension; ++a) {
    stepper.formulas.fill({"the exact velocity", exact[a]}, a, stepper.state.time, expected[a]);
  }
  stepper.formulas.raise_faults(true);
  return norms(stepper.block, {dimension, 1, stepper.state.velocity.data(), expected});
}

physics::ErrorNorms field_error(Stepper& stepper, physics::FlowField field, const expression::Expression& exact) {
  double* expected = stepper.potential.data();
  stepper.formulas.fill({"the exact solution", exact}, Stepper::location(field), stepper.state.time, expected);
  stepper.formulas.raise_faults(true);
  if (field == physics::FlowField::pressure) remove_free_level(stepper, expected);
  return norms(stepper.block, {1, stepper.unit(field), {{stepper.field(field).data()}}, {{expected}}});
}

std::string place_of_fastest(const Stepper& stepper) {
  const Block& block = stepper.block;
  const Components velocity = stepper.state.velocity.data();
  const double fastest = block.comm.max(block.largest(
      "plenum::cartesian::fastest", block.owned,
      KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) { return cell_rate(layout, velocity, cell); }));
  const Range whole{{}, {block.grid.cells(0), block.grid.cells(1), block.grid.cells(2)}};
  const int first_j = block.pencil.box.first[1];
  const int first_k = block.pencil.box.first[2];
  auto number = static_cast<Index>(block.comm.max(block.largest(
      "plenum::cartesian::fastest_cell", block.owned, KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
        const Cell global{{cell.index[0], cell.index[1] + first_j, cell.index[2] + first_k}, 0};
        return cell_rate(layout, velocity, cell) < 0.999999 * fastest ? 0.0 : static_cast<double>(whole.packed(global));
      })));
  std::string place = "the cell at";
  for (int axis = 0; axis < block.grid.dimension; ++axis) {
    const double* faces = &block.grid.faces[axis][number % whole.count(axis)];
    place += fmt::format("{} {} = {:.4g}", axis > 0 ? "," : "", "xyz"[axis], (faces[0] + faces[1]) / 2);
    number /= whole.count(axis);
  }
  return place;
}

}  // namespace plenum::cartesian
