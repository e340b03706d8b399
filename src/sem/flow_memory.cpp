// Counts what a flow solver allocates, without making one.
#include <plenum/sem/flow_solver.hpp>
#include <plenum/sem/flow_stepper.hpp>

namespace plenum::sem {
namespace {

/// Values per node.
struct Count {
  int doubles = 0;
  int floats = 0;

  [[nodiscard]] int bytes() const { return 8 * doubles + 4 * floats; }
};

// Geometry in both precisions, coordinates, masses, and the indices of gather-scatter.
Count count_space(int d) {
  const int factors = 1 + d * d + kernels::symmetric_count(d);
  return {factors + d + 2, factors + 4};
}

Count count_flow(int d, const FlowSettings& settings) {
  const auto varying_forces =
      std::count_if(settings.force.begin(), settings.force.end(), [](const auto& part) { return !part.is_constant(); });
  const bool has_eddies = settings.les.model == physics::LesModel::wale;
  // Pressure, history, three work vectors and two more for the first step.
  const int doubles = 1 + (max_time_order + 5) * d + static_cast<int>(varying_forces) +
                      (settings.held_flow ? 2 * d + 1 : 0) + (settings.viscosity.is_constant() ? 0 : 2) +
                      (has_eddies ? 4 : 0);
  // Diagonals and weights, projection bases, and the multigrid levels with their indices.
  return {doubles,
          4 + (FlowStepper::pressure_projection_size + 1) + (FlowStepper::velocity_projection_size + 1) * d + 8};
}

// History, right side and the first step's two; then at most three material fields and three sums of them.
Count count_scalar(const physics::ScalarSettings& scalar, const FlowSettings& settings) {
  const physics::Material& fluid = scalar.fluid;
  const auto is_convective = [](const physics::ScalarBoundary& boundary) {
    return !boundary.transfer_coefficient.is_constant() || boundary.transfer_coefficient() != 0;
  };
  const bool uniform = scalar.solids.empty() && fluid.conductivity.is_constant() && fluid.specific_heat.is_constant() &&
                       fluid.source.is_constant() && settings.les.model != physics::LesModel::wale &&
                       settings.user_sources.empty() &&
                       std::none_of(scalar.boundaries.begin(), scalar.boundaries.end(), is_convective);
  return {max_time_order + 3 + (uniform ? 0 : 6), 3 + ScalarEquation::projection_size + (uniform ? 0 : 4)};
}

}  // namespace

std::int64_t FlowSolver::predicted_bytes(const mesh::Mesh& mesh, const FlowSettings& settings) {
  const int d = mesh.dimension;
  const std::int64_t fluid = kernels::whole_blocks(
      static_cast<int>(std::count(mesh.regions.begin(), mesh.regions.end(), mesh::Region::fluid)));
  const std::int64_t all = kernels::whole_blocks(mesh.elements());
  std::int64_t largest = fluid;
  std::int64_t per_node = fluid * (count_space(d).bytes() + count_flow(d, settings).bytes());
  for (const physics::ScalarSettings& scalar : settings.scalars) {
    if (!scalar.solids.empty()) largest = all;
    per_node += (scalar.solids.empty() ? fluid : all) * count_scalar(scalar, settings).bytes();
  }
  if (largest > fluid) per_node += all * count_space(d).bytes();
  per_node += largest * 8 * FlowWork::pool_size(d, !settings.scalars.empty());
  // The steady solve's Krylov vectors, and its sparse matrix during assembly.
  if (settings.settles_scalars) per_node += largest * 1000;
  const std::int64_t coarse_and_smoother = 4 * (1 << (2 * d)) + 16 * d * (mesh.order + 2) * (mesh.order + 2);
  return mesh.nodes_per_element() * per_node + fluid * coarse_and_smoother;
}

}  // namespace plenum::sem
