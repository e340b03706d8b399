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
  /// The keys of Case::definition that have come, gone or changed since.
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

/// A checkpoint or a Nek field file that gives the initial fields which have no formula in the case.
class InitialFile {
 public:
  InitialFile(const Communicator& comm, const cases::Case& study, const Simulation& simulation);
  /// Call it after Simulation::start().
  void load_into(physics::Flow& flow) const;

 private:
  std::unique_ptr<physics::ArchiveReader> archive_;
  std::function<void(const physics::Grid&)> require_same_grid_;
  const cases::Case& study_;
  const Simulation& simulation_;
};

}  // namespace plenum::run
