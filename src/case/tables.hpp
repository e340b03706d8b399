// One reader for each table of a case file.
#pragma once
#include <plenum/case/values.hpp>

namespace plenum::cases {

/// Paths are taken from `folder`.
mesh::MeshSettings read_mesh(const Node& table, Values& values, const std::filesystem::path& folder);
mesh::BundleSettings read_bundle(const Node& table, Values& values);

void read_fluid(const Node& table, Values& values, Case& study);
/// For [initial] and [exact].
FlowFormulas read_flow_formulas(const Node& table, Values& values);
Boundary read_boundary(const Node& table, Values& values);
sem::SolverSettings read_solver(const Node& table, Values& values);

void read_time(const Node& table, Values& values, Case& study);
CheckpointSettings read_checkpoint(const Node& table, Values& values);
OutputSettings read_output(const Node& table, Values& values);
/// From the whole file: [monitor], [statistics] and [reference].
physics::Observation read_observation(const Node& root, Values& values);

}  // namespace plenum::cases
