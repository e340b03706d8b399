// A case file as typed settings.
#pragma once
#include <plenum/case/run_settings.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/physics/monitor_settings.hpp>
#include <plenum/sem/flow_settings.hpp>

namespace plenum::cases {

/// A scalar or vector given by expressions, and where it was given: "case.toml:12: initial.velocity".
struct Formula {
  std::string place;
  std::vector<expression::Expression> components;
  bool is_vector = false;

  [[nodiscard]] bool given() const { return !components.empty(); }
  /// Zero where not given.
  [[nodiscard]] expression::Expression scalar() const;
  [[nodiscard]] sem::VectorExpression vector() const;
};

struct FlowFormulas {
  Formula velocity;
  Formula pressure;
};

struct Boundary {
  std::string place;
  std::string name;
  sem::BoundaryType type = sem::BoundaryType::wall;
  FlowFormulas values;
};

struct Case {
  std::filesystem::path path;
  /// The file's stem, or its folder's name if the file is called case.toml.
  std::string name;
  /// Two cases that have the same text here compute the same flow from the same state.
  std::string definition;
  /// A checkpoint or a Nek field file, for the initial fields that have no formula; empty for none.
  std::filesystem::path initial_file;
  mesh::MeshSettings mesh;
  /// Without the fields and boundaries, which fit_to_mesh adds.
  sem::FlowSettings flow;
  Formula force;
  FlowFormulas initial;
  FlowFormulas exact;
  std::vector<Boundary> boundaries;
  TimeSettings time;
  CheckpointSettings checkpoint;
  OutputSettings output;
  physics::Observation observation;
};

/// As a case file spells it.
const std::string& name_of(physics::MonitorType type);

/// A case that is read for its mesh alone may lack the tables that a run needs.
enum class Purpose { run, mesh };

/// Reads a case file, or the case.toml of a folder. Each override is "dotted.key=value".
/// Collective; throws one InputError on every rank.
Case read_case(const Communicator& comm, const std::filesystem::path& path,
               const std::vector<std::string>& overrides = {}, Purpose purpose = Purpose::run);

/// The same for text that is at hand. `path` names it in messages and anchors the paths in it.
Case parse_case(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {}, Purpose purpose = Purpose::run);

/// Gives each of the mesh's boundaries its condition, and checks that every formula suits the mesh's dimension and
/// is finite on its nodes. Collective; throws one InputError on every rank.
sem::FlowSettings fit_to_mesh(const Communicator& comm, const Case& study, const mesh::Mesh& mesh,
                              const mesh::MeshSummary& summary);

}  // namespace plenum::cases
