#include <plenum/core/runtime.hpp>
#include <plenum/monitor/observer.hpp>
#include <plenum/run/check.hpp>
#include <plenum/sem/flow_solver.hpp>

namespace plenum::run {

CheckedCase check_case(const Communicator& comm, const cases::Case& study) {
  CheckedCase checked;
  checked.mesh = mesh::build_mesh(comm, study.mesh);
  checked.mesh_summary = mesh::summarise(comm, checked.mesh);
  checked.flow = cases::fit_to_mesh(comm, study, checked.mesh, checked.mesh_summary);
  monitor::check_observation(study.observation, checked.flow, checked.mesh.dimension, checked.mesh.boundary_names);
  return checked;
}

std::int64_t predicted_memory_bytes(const Communicator& comm, const CheckedCase& checked) {
  const mesh::Mesh& mesh = checked.mesh;
  const std::int64_t program_and_mesh = peak_memory_bytes();
  const std::int64_t snapshot =
      std::int64_t{sizeof(double)} * (mesh.dimension + 1) * mesh.elements() * mesh.nodes_per_element();
  return comm.sum(program_and_mesh + sem::FlowSolver::predicted_bytes(mesh, checked.flow) + snapshot);
}

}  // namespace plenum::run
