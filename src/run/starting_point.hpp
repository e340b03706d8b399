// The files that a run starts from. Every call is collective, and throws one InputError on every rank.
#pragma once
#include <plenum/output/checkpoint.hpp>
#include <plenum/run/simulation.hpp>

namespace plenum::run {

/// A checkpoint that a run goes on from.
class Resumption {
 public:
  Resumption(const Communicator& comm, const std::filesystem::path& path, const cases::Case& study);

  [[nodiscard]] const physics::ArchiveReader& archive() const { return archive_; }
  /// The keys of Case::definition that have come, gone or changed since, and mesh.order if it has.
  [[nodiscard]] const std::vector<std::string>& changes() const { return changes_; }
  void restore(const Simulation& simulation, physics::Flow& flow) const;

  /// What this class needs in a checkpoint.
  static void save(physics::ArchiveWriter& archive, const cases::Case& study, const Simulation& simulation,
                   const physics::Flow& flow);

 private:
  Communicator comm_;
  std::filesystem::path path_;
  output::CheckpointReader archive_;
  std::vector<std::string> changes_;
};

/// The checkpoint or Nek field file that a case takes initial fields from. The simulation must outlive this object.
class InitialFile {
 public:
  /// Checks the file; on a Cartesian grid, all but that it is the same grid.
  InitialFile(const Communicator& comm, const cases::Case& study, const Simulation& simulation);

  /// "velocity", "pressure" and the names of scalars.
  [[nodiscard]] const std::vector<std::string>& fields() const { return fields_; }
  /// Call it after Simulation::start().
  void load_into(physics::Flow& flow) const;

 private:
  void open(const Communicator& comm, const std::filesystem::path& path);

  const Simulation& simulation_;
  std::unique_ptr<physics::ArchiveReader> archive_;
  std::function<void(const physics::Grid&)> require_same_grid_;
  std::vector<std::string> fields_;
  /// Of the archive's names.
  std::vector<std::string> left_out_;
};

}  // namespace plenum::run
