// The sections, records and numbers of a .msh file, alike for text and binary. Faults are LineErrors.
#pragma once
#include <plenum/mesh/detail/text_lines.hpp>

namespace plenum::mesh::gmsh {

class Input {
 public:
  /// Reads $MeshFormat. Throws an InputError.
  explicit Input(const std::filesystem::path& path);
  /// Must come next. Collective.
  void index(const Communicator& comm);
  /// All reading is done in this. Collective.
  void together(const std::function<void()>& read) { lines_.together(read); }

  /// 2 or 4.
  [[nodiscard]] int version() const { return version_; }
  [[nodiscard]] bool is_binary() const { return binary_; }
  /// Of what count() reads.
  [[nodiscard]] int count_bytes() const { return count_bytes_; }

  /// The name of the next section, or nothing at the end of the file.
  std::string begin_section();
  void end_section(const std::string& name);
  void skip_section(const std::string& name);
  /// A line that is text in any file.
  std::string_view text(const char* meaning) { return lines_.require(meaning); }
  /// From here to the end of the section, a binary file holds bytes.
  void begin_data();

  /// A record is a line of a text file.
  void begin_record(const char* meaning) {
    if (!in_bytes_) words_ = Words(lines_.require(meaning));
  }
  void end_record() {
    if (!in_bytes_) words_.expect_end();
  }
  /// Refuses a count that the rest of the file cannot hold.
  void require_room(GlobalIndex records, std::int64_t bytes_each, const char* things) const;
  void skip_records(GlobalIndex records, std::int64_t bytes_each);

  int integer(const char* meaning);
  /// A count or a tag, which is not negative.
  GlobalIndex count(const char* meaning) { return in_bytes_ ? binary_count(meaning) : words_.whole_number(meaning); }
  /// Finite.
  double real() { return in_bytes_ ? binary_real() : words_.finite_number(); }
  /// A real that may hold anything.
  void skip_real();

  /// Throws an InputError that names the file and the place in it.
  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void read_format();
  template <class T>
  T decode();
  GlobalIndex binary_count(const char* meaning);
  double binary_real();

  std::filesystem::path path_;
  TextLines lines_;
  /// Empty at first, but followed by a line feed as every line is.
  Words words_{std::string_view("\n").substr(0, 0)};
  int version_ = 0;
  bool binary_ = false;
  bool swapped_ = false;
  int count_bytes_ = 4;

  bool in_bytes_ = false;
  std::int64_t offset_ = 0;
  std::ifstream stream_;
  std::vector<char> buffer_;
  std::int64_t buffer_offset_ = 0;
};

}  // namespace plenum::mesh::gmsh
