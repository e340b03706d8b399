// The folder that a run writes to, and the names of the files in it. Its constructor, claim() and write_summary()
// are collective.
#pragma once
#include <filesystem>
#include <plenum/core/communicator.hpp>

namespace plenum::output {

/// Not the case's name, so that no file of a Nek5000 run in the same folder is ever taken for one of ours.
inline constexpr const char* field_stem = "fields";

class ResultsFolder {
 public:
  /// Changes nothing on disk. Throws an InputError if the folder holds results and `overwrite` is not set.
  ResultsFolder(Communicator comm, std::filesystem::path path, bool overwrite);

  /// Makes the folder and removes an earlier run's files, and no others. Call it once the case has proved valid.
  void claim() const;
  void write_summary(const std::string& json) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path monitors() const;
  [[nodiscard]] std::filesystem::path metafile() const;
  /// Numbers start at 1.
  [[nodiscard]] std::filesystem::path field(int number) const;

 private:
  void as_input_error(const std::function<void()>& work) const;
  [[nodiscard]] std::vector<std::filesystem::path> earlier_results() const;
  void refuse_to_overwrite() const;

  Communicator comm_;
  std::filesystem::path path_;
  bool overwrite_;
};

}  // namespace plenum::output
