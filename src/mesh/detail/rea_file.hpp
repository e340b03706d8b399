// The mesh in the text of a .rea file. Its parameters are not read.
#pragma once
#include <plenum/mesh/detail/nek_file.hpp>
#include <plenum/mesh/detail/text_lines.hpp>

namespace plenum::mesh {

class ReaFile final : public NekFile {
 public:
  /// Finds the blocks, checking every count against the length of the file. `lines` must have been indexed.
  /// Collective.
  ReaFile(const std::filesystem::path& path, TextLines lines);

  /// If so, nothing else may be asked.
  [[nodiscard]] bool leaves_mesh_to_re2() const { return elements_ < 0; }

  [[nodiscard]] int boundary_blocks() const override { return static_cast<int>(boundaries_.size()); }
  void read_corners(std::vector<Element>& slice) override;
  std::vector<Record> read_curves(const Communicator& comm) override;
  std::vector<Record> read_boundaries(const Communicator& comm, int block) override;

 private:
  /// In lines that are not blank.
  struct Block {
    GlobalIndex first = 0;
    GlobalIndex count = 0;
  };

  void read_counts();
  void find_curves();
  void find_boundaries();
  /// Moves past the next lines.
  Block take_block(GlobalIndex count, const std::string& contents);
  [[nodiscard]] int lines_per_element() const { return dimension_ == 3 ? 7 : 3; }
  /// Calls visit(index, line) for this rank's slice of a block.
  template <class Visit>
  void for_each_line(const Communicator& comm, const Block& block, const Visit& visit);
  template <class Work>
  void naming_the_line(const Work& work);

  TextLines lines_;
  Block corners_;
  Block curves_;
  std::vector<Block> boundaries_;
};

}  // namespace plenum::mesh
