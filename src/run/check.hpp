// Everything that comes before a solver: the mesh, and the case fitted to it.
#pragma once
#include <plenum/case/case.hpp>

namespace plenum::run {

struct CheckedCase {
  mesh::Mesh mesh;
  mesh::MeshSummary mesh_summary;
  sem::FlowSettings flow;

  /// Summed over the elements of all ranks.
  [[nodiscard]] GlobalIndex nodes() const { return mesh.global_elements * mesh.nodes_per_element(); }
};

/// Collective; throws one InputError on every rank.
CheckedCase check_case(const Communicator& comm, const cases::Case& study);

/// An upper estimate for a run on these ranks, summed over them. Collective.
std::int64_t predicted_memory_bytes(const Communicator& comm, const CheckedCase& checked);

}  // namespace plenum::run
