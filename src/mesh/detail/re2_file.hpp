// The bytes of a .re2 file.
#pragma once
#include <fstream>
#include <optional>
#include <plenum/mesh/detail/nek_file.hpp>

namespace plenum::mesh {

class Re2File final : public NekFile {
 public:
  /// Reads the header and finds the blocks, checking every count against the size of the file.
  explicit Re2File(const std::filesystem::path& path);

  [[nodiscard]] int boundary_blocks() const override { return static_cast<int>(boundaries_.size()); }
  void read_corners(std::vector<Element>& slice) override;
  std::vector<Record> read_curves(const Communicator& comm) override;
  std::vector<Record> read_boundaries(const Communicator& comm, int block) override;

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

  [[nodiscard]] double real(const char* word) const;
  /// As a real, since most versions store it as one, and a damaged file may hold anything.
  [[nodiscard]] double integer(const char* word) const;

  std::ifstream stream_;
  GlobalIndex size_ = 0;
  GlobalIndex word_ = 8;
  bool swapped_ = false;
  /// Only version 4 states it.
  std::optional<GlobalIndex> stated_blocks_;
  Block curves_;
  std::vector<Block> boundaries_;
};

}  // namespace plenum::mesh
