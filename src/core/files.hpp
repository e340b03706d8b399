// Writing files so that no failure goes unnoticed, and none spoils an earlier file.
// Each call throws a ComputationError that names file and cause.
#pragma once
#include <cstdint>
#include <filesystem>
#include <plenum/core/communicator.hpp>
#include <string_view>

namespace plenum {

/// Added to a file's name until it is complete.
inline constexpr std::string_view partial_suffix = ".partial";

/// Unbuffered, so that what was written survives the end of the process, and ranks can write parts of one file.
class File {
 public:
  enum class Mode { create, join };

  File(std::filesystem::path path, Mode mode);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  void seek(std::int64_t offset) { offset_ = offset; }
  [[nodiscard]] std::int64_t offset() const { return offset_; }
  void write(const void* data, std::size_t bytes);
  void write(std::string_view text) { write(text.data(), text.size()); }
  /// Cuts off what lies beyond the offset.
  void truncate();
  /// Claims the disk space for a file of this size, on file systems that can.
  void reserve(std::int64_t bytes);
  /// Returns once what was written would survive the loss of the machine.
  void sync();
  /// A network file system may report a full disk only here.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
  std::int64_t offset_ = 0;
};

/// A file that is written under its partial name, and takes the place of any earlier one in a single move.
/// A link is followed, not replaced. The constructor and publish() are collective.
class NewFile {
 public:
  /// Creates the partial file, empty.
  NewFile(Communicator comm, const std::filesystem::path& path);
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;
  /// Removes the partial file, if it is still there.
  ~NewFile();

  /// For any rank to open with File::Mode::join.
  [[nodiscard]] const std::filesystem::path& partial() const { return partial_; }
  void publish();

 private:
  Communicator comm_;
  std::filesystem::path finished_;
  std::filesystem::path partial_;
};

/// Writes the ranks' texts one after another, as a NewFile. Collective.
void write_in_turn(const Communicator& comm, const std::filesystem::path& path, std::string_view text);
/// The same for several sections of a file, of which every rank has a part.
void write_sections(const Communicator& comm, const std::filesystem::path& path,
                    const std::vector<std::string_view>& sections);
/// The same for the text of rank 0 alone.
void write_text(const Communicator& comm, const std::filesystem::path& path, std::string_view text);

/// Throws an InputError if a NewFile could not be made, or would replace one of `inputs`. Collective.
void check_output(const Communicator& comm, const std::filesystem::path& path,
                  const std::vector<std::filesystem::path>& inputs);

/// Does `work` on rank 0, and throws its error on every rank. Collective.
void on_first_rank(const Communicator& comm, const std::function<void()>& work);

[[noreturn]] void cannot_write(const std::filesystem::path& path, const std::string& cause);

}  // namespace plenum
