// Writing files so that no failure goes unnoticed. Each call throws a ComputationError that names file and cause.
#pragma once
#include <cstdint>
#include <filesystem>
#include <plenum/core/communicator.hpp>
#include <string_view>

namespace plenum::output {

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
  void write(const void* data, std::size_t bytes);
  void write(std::string_view text) { write(text.data(), text.size()); }
  /// A network file system may report a full disk only here.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
  std::int64_t offset_ = 0;
};

std::filesystem::path partial_path(std::filesystem::path path);
/// Renames partial_path(path) to `path`.
void publish(const std::filesystem::path& path);
/// Replaces the file in one move.
void write_text(const std::filesystem::path& path, std::string_view text);

/// Does `work` on rank 0, and throws its error on every rank. Collective.
void on_first_rank(const Communicator& comm, const std::function<void()>& work);

}  // namespace plenum::output
