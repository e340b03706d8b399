// Numbered field files, and the index through which ParaView and VisIt open them as one time series. The index names
// only complete files, so the series can be opened at any moment, and after any crash.
#pragma once
#include <plenum/output/results_folder.hpp>
#include <plenum/output/snapshot.hpp>
#include <plenum/physics/archive.hpp>

namespace plenum::output {

/// Every call but files() is collective.
class FieldSeries {
 public:
  /// The folder must outlive the series. Changes nothing on disk.
  FieldSeries(Communicator comm, const ResultsFolder& folder, FieldFormat format, Precision precision)
      : comm_(std::move(comm)), folder_(folder), format_(format), precision_(precision) {}

  /// Fields of the same step as the last take their place. The Nek format needs a PatchGrid.
  void append(const physics::Grid& grid, const Fields& fields, Moment moment);
  [[nodiscard]] int files() const { return progress_[static_cast<int>(format_)].files; }

  void save(physics::ArchiveWriter& archive) const;
  /// Removes the files that were written after the archive was, in either format.
  void resume(const physics::ArchiveReader& archive);

 private:
  struct Progress {
    int files = 0;
    std::int64_t last_step = -1;
  };

  void write_index(FieldFormat format, int files, const std::string& last_entry) const;

  Communicator comm_;
  const ResultsFolder& folder_;
  FieldFormat format_;
  Precision precision_;
  /// By format, which a resumed run may change.
  std::array<Progress, 2> progress_;
};

}  // namespace plenum::output
