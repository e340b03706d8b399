// The lines of a text file that are not blank, with quick jumps, so that each rank can read just its share of them.
#pragma once
#include <optional>
#include <plenum/core/meeting.hpp>
#include <plenum/core/text_file.hpp>
#include <plenum/core/words.hpp>

namespace plenum::mesh {

/// Only index() and together() are collective. A LineError concerns the line that was last read.
class TextLines {
 public:
  explicit TextLines(const std::filesystem::path& path);

  /// Counts the lines, each rank in its share of the bytes. What follows next() needs this first.
  void index(const Communicator& comm);
  /// Runs `work`, in which each rank may seek as it likes, or throw. A rank knows only its own share's lines, so it
  /// stays to answer the others until all have ended. Without index(), it just runs `work`.
  void together(const std::function<void()>& work);

  /// As from a LineReader. False at the end of the file.
  bool next(std::string_view& line);
  /// Throws a LineError at the end of the file.
  std::string_view require(const char* meaning);

  /// How many lines lie before the next one, and from it on.
  [[nodiscard]] GlobalIndex position() const { return at_.filled; }
  [[nodiscard]] GlobalIndex remaining() const { return filled_ - at_.filled; }
  /// Only within together().
  void seek(GlobalIndex position);

  /// For files with binary parts: where the next line starts, and going on after the first line feed from an offset.
  [[nodiscard]] std::int64_t offset() const { return reader_.offset(); }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  void resume_after(std::int64_t offset) { reader_ = {path_, offset + 1, bytes_}; }

  /// Throws an InputError that names the file and the line.
  [[noreturn]] void fail(const std::string& problem) const { fail_at_line(path_, at_.lines, problem); }

 private:
  /// What lies before the start of a line.
  struct Mark {
    std::int64_t offset = 0;
    GlobalIndex lines = 0;
    GlobalIndex filled = 0;
  };

  /// One round of questions, in which all ranks take part. Returns false if none asked.
  bool look_up(std::map<GlobalIndex, Mark>& wanted) const;

  std::filesystem::path path_;
  std::int64_t bytes_;
  LineReader reader_;
  Mark at_;
  GlobalIndex filled_ = 0;
  /// Of this rank's share.
  std::vector<Mark> marks_;
  std::optional<Meeting> meeting_;
  /// For each of its stages, the position where each group's shares start.
  std::vector<std::vector<GlobalIndex>> group_starts_;
};

}  // namespace plenum::mesh
