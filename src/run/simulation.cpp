#include <fmt/core.h>

#include <plenum/core/runtime.hpp>
#include <plenum/monitor/observer.hpp>
#include <plenum/output/hdf5_file.hpp>
#include <plenum/run/grid_simulation.hpp>
#include <plenum/sem/flow_solver.hpp>

namespace plenum::run {
namespace {

class ElementSimulation final : public Simulation {
 public:
  ElementSimulation(const Communicator& comm, const cases::Case& study)
      : comm_(comm),
        mesh_(mesh::build_mesh(comm, study.mesh)),
        settings_(cases::fit_to_mesh(comm, study, mesh_, mesh::summarise(comm, mesh_))) {}

  [[nodiscard]] Extent extent() const override {
    return {mesh_.dimension, mesh_.global_elements, mesh_.order, mesh_.global_elements * mesh_.nodes_per_element()};
  }
  [[nodiscard]] const physics::FlowSettings& settings() const override { return settings_; }
  [[nodiscard]] const std::vector<std::string>& boundary_names() const override { return mesh_.boundary_names; }

  [[nodiscard]] std::int64_t predicted_bytes() const override {
    // Output holds the coordinates, a vector, and one component of it in two orders.
    const std::int64_t output_bytes = std::int64_t{sizeof(double)} * (mesh_.dimension + 5);
    return sem::FlowSolver::predicted_bytes(mesh_, settings_) +
           output_bytes * mesh_.elements() * mesh_.nodes_per_element();
  }

  physics::Flow& start(Timers& timers, const physics::ArchiveReader* /*checkpoint*/) override {
    return solver_.emplace(comm_, mesh_, settings_, timers);
  }

  [[nodiscard]] physics::Grid grid() const override {
    return physics::PatchGrid{mesh_.dimension, mesh_.dimension, mesh_.order, mesh_.element_numbers, mesh_.coordinates};
  }

 private:
  Communicator comm_;
  mesh::Mesh mesh_;
  physics::FlowSettings settings_;
  std::optional<sem::FlowSolver> solver_;
};

void check_run_settings(const cases::Case& study, const Simulation& simulation) {
  const auto refuse = [&](const char* problem) {
    throw InputError(fmt::format("{}: {}", study.path.string(), problem));
  };
  if (study.time.steady_temperature && !simulation.settings().has_temperature()) {
    refuse("time.steady_temperature is set, but the case has no temperature");
  }
  const bool has_hdf5 = output::Hdf5File::available();
  if (!has_hdf5 && (study.output.nek_format == false || study.checkpoint.enabled == true)) {
    refuse("the case asks for checkpoints or HDF5 fields, but this build of Plenum has no HDF5");
  }
  if (simulation.extent().cells > 0 && study.output.fields && study.output.nek_format.value_or(!has_hdf5)) {
    refuse(
        "fields on a Cartesian grid need output.format = \"hdf5\" and a build with HDF5; or set output.fields = false");
  }
}

}  // namespace

std::string to_string(const Extent& extent) {
  if (extent.cells > 0) return fmt::format("{} cells", extent.cells);
  return fmt::format("{} elements of order {}, {} nodes", extent.elements, extent.order, extent.nodes);
}

std::vector<std::pair<std::string, GlobalIndex>> counts_of(const Extent& extent) {
  if (extent.cells > 0) return {{"cells", extent.cells}};
  return {{"elements", extent.elements}, {"order", extent.order}, {"nodes", extent.nodes}};
}

std::unique_ptr<Simulation> check_case(const Communicator& comm, const cases::Case& study) {
  std::unique_ptr<Simulation> simulation =
      study.grid ? make_grid_simulation(comm, study) : std::make_unique<ElementSimulation>(comm, study);
  check_run_settings(study, *simulation);
  monitor::check_observation(study.observation, simulation->settings(), simulation->extent().dimension,
                             simulation->boundary_names());
  return simulation;
}

std::int64_t predicted_memory_bytes(const Communicator& comm, const cases::Case& study, const Simulation& simulation) {
  const std::int64_t program_and_mesh = peak_memory_bytes();
  const Extent extent = simulation.extent();
  const std::int64_t per_point =
      monitor::statistics_bytes_per_point(study.observation, simulation.settings(), extent.dimension, extent.cells > 0);
  return comm.sum(program_and_mesh + simulation.predicted_bytes()) + per_point * (extent.nodes + extent.cells);
}

}  // namespace plenum::run
