// Numbered field files, and the metafile through which ParaView and VisIt open them as one time series.
#pragma once
#include <plenum/output/nek_field.hpp>
#include <plenum/output/results_folder.hpp>

namespace plenum::output {

class FieldSeries {
 public:
  /// The folder and the mesh must outlive the series.
  FieldSeries(Communicator comm, const ResultsFolder& folder, const mesh::Mesh& mesh, Precision precision)
      : comm_(std::move(comm)), folder_(folder), mesh_(mesh), precision_(precision) {}

  /// Collective.
  void append(const Snapshot& snapshot);
  [[nodiscard]] int files() const { return files_; }

 private:
  Communicator comm_;
  const ResultsFolder& folder_;
  const mesh::Mesh& mesh_;
  Precision precision_;
  int files_ = 0;
};

}  // namespace plenum::output
