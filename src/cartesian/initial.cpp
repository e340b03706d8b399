#include <plenum/cartesian/initial.hpp>
#include <plenum/physics/random_potential.hpp>

namespace plenum::cartesian {
namespace {

void rescale(const Block& block, double scale, double shift, double* field) {
  for_cells(
      "plenum::cartesian::rescale", block.layout, block.owned,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { field[cell.at] = scale * field[cell.at] + shift; });
}

/// The smaller of the hydraulic diameter and the least extent.
double natural_wavelength(const Grid& grid) {
  double area = 0;
  for (const Side& side : grid.boundaries()) area += grid.volume() / grid.length(side.axis);
  double wavelength = 4 * grid.volume() / area;
  for (int axis = 0; axis < grid.dimension; ++axis) {
    if (!grid.is_flat(axis)) wavelength = std::min(wavelength, grid.length(axis));
  }
  return wavelength;
}

// The square makes the potential's slope vanish too, and with it the velocity along a wall.
void fade(const expression::Points& points, int axis, double boundary, double layer, double* potential) {
  const double* position = std::array{points.x, points.y, points.z}[axis];
  for_each_index(
      "plenum::cartesian::fade", static_cast<Index>(points.count), KOKKOS_LAMBDA(Index i) {
        const double weight = 1 - exp(-magnitude(position[i] - boundary) / layer);
        potential[i] *= weight * weight;
      });
}

/// On the edges along each axis, those of the ghosts included.
void draw_potential(Stepper& stepper, const Components& potential) {
  const Block& block = stepper.block;
  const Grid& grid = block.grid;
  const physics::Perturbation& settings = stepper.settings.perturbation;
  const physics::RandomPotential random{grid.dimension,
                                        {grid.length(0), grid.length(1), grid.length(2)},
                                        settings.wavelength.value_or(natural_wavelength(grid)),
                                        settings.seed};
  const Array<double> values = allocate<double>("plenum::cartesian::random", Formulas::capacity(block.padded));
  for (int part = 0; part < 3; ++part) {
    for (const Range& batch : stepper.formulas.batches_of(block.padded)) {
      if (grid.dimension == 3 || part == 2) {
        const expression::Points points = stepper.formulas.locate(batch, {part != 0, part != 1, part != 2});
        random.evaluate(points, part, values.data());
        for (const Side& side : grid.boundaries()) {
          fade(points, side.axis, grid.coordinate(side), random.wavelength / 25, values.data());
        }
      }
      unpack(block.layout, batch, values.data(), potential[part]);
    }
  }
}

KOKKOS_FORCEINLINE_FUNCTION double curl(const Layout& layout, const Components& potential, int part, const Cell& cell) {
  const int second = (part + 1) % 3;
  const int third = (part + 2) % 3;
  return layout.difference(second, potential[third], cell) - layout.difference(third, potential[second], cell);
}

}  // namespace

void evaluate_initial_fields(const Block& block, const physics::FlowSettings& settings, Formulas& formulas,
                             const State* state) {
  const auto evaluate = [&](const std::string& what, const expression::Expression& formula, Location location,
                            const auto& field_of) {
    if (formula.is_constant() && formula() == 0) return;
    formulas.fill({what, formula}, location, 0, state != nullptr ? field_of().data() : nullptr);
  };
  for (int a = 0; a < block.grid.dimension; ++a) {
    evaluate("the initial velocity", settings.initial_velocity[a], a, [&] { return state->velocity.part[a]; });
  }
  evaluate("the initial pressure", settings.initial_pressure, centres, [&] { return state->pressure; });
  for (std::size_t s = 0; s < settings.scalars.size(); ++s) {
    const physics::ScalarSettings& scalar = settings.scalars[s];
    evaluate("the initial value of '" + scalar.name + "'", scalar.initial, centres, [&] { return state->scalars[s]; });
  }
  formulas.raise_faults(true);
  if (state != nullptr) rescale(block, 1 / settings.density, 0, state->pressure.data());
}

void perturb(Stepper& stepper) {
  if (stepper.settings.perturbation.amplitude == 0) return;
  const Block& block = stepper.block;
  const Components potential{{stepper.next.part[0].data(), stepper.next.part[1].data(), stepper.potential.data()}};
  const Components velocity = stepper.state.velocity.data();
  draw_potential(stepper, potential);
  double squares = 0;
  for (int part = 0; part < 3; ++part) {
    squares += block.sum(
        "plenum::cartesian::curl_size", block.owned, KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
          const double value = curl(layout, potential, part, cell);
          return value * value * layout.volume(part, cell);
        });
  }
  const double size = std::sqrt(block.comm.sum(squares) / block.grid.volume());
  const double scale = size > 0 ? stepper.settings.perturbation.amplitude / size : 0;
  for (int part = 0; part < block.grid.dimension; ++part) {
    for_cells(
        "plenum::cartesian::perturb", block.layout, block.owned, KOKKOS_LAMBDA(const Layout& layout, const Cell& cell) {
          velocity[part][cell.at] += scale * curl(layout, potential, part, cell);
        });
  }
}

void remove_free_level(const Stepper& stepper, double* pressure) {
  if (stepper.boundaries.outflows.empty()) rescale(stepper.block, 1, -stepper.block.mean(pressure, centres), pressure);
}

}  // namespace plenum::cartesian
