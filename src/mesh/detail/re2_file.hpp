// The bytes of a .re2 file. Nothing here communicates; faults are InputErrors that name the file.
#pragma once
#include <fstream>
#include <optional>
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

class Re2File {
 public:
  /// A curve or boundary record. Its element and side count from 0, and exist.
  struct Record {
    GlobalIndex element;
    int side;
    std::array<double, 5> parameters;
    /// Without trailing blanks.
    std::string code;
  };

  /// Reads the header and finds the blocks, checking every count against the size of the file.
  explicit Re2File(const std::filesystem::path& path);

  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] GlobalIndex elements() const { return elements_; }
  [[nodiscard]] GlobalIndex fluid_elements() const { return fluid_elements_; }
  [[nodiscard]] int boundary_blocks() const { return static_cast<int>(boundaries_.size()); }

  /// Fills in the corners of consecutively numbered elements.
  void read_corners(std::vector<Element>& slice);
  /// These read this rank's slice of a block.
  std::vector<Record> read_curves(const Communicator& comm);
  std::vector<Record> read_boundaries(const Communicator& comm, int block);

  [[noreturn]] void fail(const std::string& fault) const;

 private:
  struct Block {
    GlobalIndex offset = 0;
    GlobalIndex records = 0;
  };

  void read_header();
  void find_byte_order();
  void find_blocks();
  Block block_at(GlobalIndex& offset, const std::string& name);
  std::vector<Record> read_records(const Communicator& comm, const Block& block, bool of_curves);
  void decode_corners(const char* word, Element& element) const;
  std::string read_bytes(GlobalIndex offset, GlobalIndex count);
  [[nodiscard]] GlobalIndex element_bytes() const;

  template <class T>
  [[nodiscard]] T decode(const char* bytes) const;
  [[nodiscard]] double real(const char* word) const;
  /// As a real, since most versions store it as one, and a damaged file may hold anything.
  [[nodiscard]] double integer(const char* word) const;

  std::filesystem::path path_;
  std::ifstream stream_;
  GlobalIndex size_ = 0;
  GlobalIndex word_ = 8;
  bool swapped_ = false;
  int dimension_ = 3;
  GlobalIndex elements_ = 0;
  GlobalIndex fluid_elements_ = 0;
  /// Only version 4 states it.
  std::optional<GlobalIndex> stated_blocks_;
  Block curves_;
  std::vector<Block> boundaries_;
};

/// Whether a number from a file is a whole one from `least` to `most`.
inline bool is_whole_in(double value, GlobalIndex least, GlobalIndex most) {
  return value >= static_cast<double>(least) && value <= static_cast<double>(most) && value == std::floor(value);
}

}  // namespace plenum::mesh
