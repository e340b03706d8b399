// The folder that a run writes to, and the names of the files in it.
#pragma once
#include <dirent.h>

#include <filesystem>
#include <optional>
#include <plenum/core/communicator.hpp>

namespace plenum::output {

/// Not the case's name, so that no file of a Nek5000 run in the same folder is ever taken for one of ours.
inline constexpr const char* field_stem = "fields";

enum class FieldFormat { hdf5, nek };

/// What becomes of an earlier run's results.
enum class EarlierRun { refuse, overwrite, resume };

/// Calls that only name or list files do not communicate. All others are collective.
class ResultsFolder {
 public:
  /// Changes nothing on disk. Throws an InputError if another run is using the folder, or if it holds results that
  /// may not be overwritten and cannot be resumed.
  ResultsFolder(Communicator comm, std::filesystem::path path, EarlierRun earlier);

  /// The checkpoint to go on from. A run that was killed before its first has none, and starts again.
  [[nodiscard]] const std::optional<std::filesystem::path>& resume_from() const { return resume_from_; }
  /// Throws an InputError if claim() would remove this file.
  void spare(const std::filesystem::path& input) const;
  /// Makes the folder and removes an earlier run's files, and no others; of a run that is resumed, only the summary
  /// and what was left unfinished. Call it once the case has proved valid.
  void claim(bool checkpoints_will_follow);

  void write_summary(const std::string& json) const;
  /// Call once a checkpoint is complete.
  void keep_last_checkpoints(int count) const;
  void remove_fields_after(FieldFormat format, int number) const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path monitors() const;
  [[nodiscard]] std::filesystem::path checkpoint(std::int64_t step) const;
  [[nodiscard]] std::filesystem::path index(FieldFormat format) const;
  /// Numbers start at 1.
  [[nodiscard]] std::filesystem::path field(FieldFormat format, int number) const;
  /// Of the files that exist, in rising order.
  [[nodiscard]] std::vector<int> field_numbers(FieldFormat format) const;

 private:
  template <class Error>
  void in_folder(const std::function<void()>& work) const;
  [[nodiscard]] std::vector<std::filesystem::path> earlier_results() const;
  void lock();
  void protect_earlier_results() const;

  Communicator comm_;
  std::filesystem::path path_;
  EarlierRun earlier_;
  std::optional<std::filesystem::path> resume_from_;
  /// Of the folder, on rank 0, once it exists.
  std::shared_ptr<DIR> lock_;
};

}  // namespace plenum::output
