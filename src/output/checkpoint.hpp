// An archive in an HDF5 file. docs/files.md gives the layout.
#pragma once
#include <plenum/output/hdf5_file.hpp>
#include <plenum/output/row_places.hpp>
#include <plenum/physics/archive.hpp>

namespace plenum::output {

class CheckpointWriter final : public physics::ArchiveWriter {
 public:
  CheckpointWriter(const Communicator& comm, const std::filesystem::path& path);
  /// Only now does the file appear.
  void commit() { file_.commit(); }

  void put_numbers(const std::string& name, const std::vector<double>& values) override;
  void put_text(const std::string& name, const std::string& text) override;
  void put_box(const std::string& name, const physics::Box& box, const double* values) override;
  void put_rows(const std::string& name, const physics::Rows& rows, int width, const double* values) override;
  void put_rows(const std::string& name, const physics::Rows& rows, int width, const float* values) override;

 private:
  physics::Box place(const physics::Rows& rows, int width);

  Communicator comm_;
  Hdf5File file_;
  std::map<std::string, physics::Box> row_boxes_;
};

class CheckpointReader final : public physics::ArchiveReader {
 public:
  /// Reads the whole file once, and throws an InputError if it is damaged, no checkpoint, or of a later format.
  CheckpointReader(const Communicator& comm, const std::filesystem::path& path);

  [[nodiscard]] bool has(const std::string& name) const override { return file_.has(name); }
  [[nodiscard]] std::vector<GlobalIndex> shape(const std::string& name) const override { return file_.shape(name); }
  [[nodiscard]] std::vector<double> numbers(const std::string& name) const override;
  [[nodiscard]] std::string text(const std::string& name) const override;
  [[nodiscard]] std::vector<double> box(const std::string& name, const physics::Box& box) const override;
  [[nodiscard]] std::vector<double> rows(const std::string& name, const physics::Rows& rows) const override;

 private:
  struct Found {
    std::vector<GlobalIndex> numbers;
    std::vector<RowRun> runs;
  };
  const std::vector<RowRun>& runs_of(const physics::Rows& rows) const;

  Communicator comm_;
  std::string path_;
  Hdf5File file_;
  mutable std::map<std::string, Found> found_;
};

}  // namespace plenum::output
