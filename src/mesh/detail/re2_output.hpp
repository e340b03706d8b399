// Writing the bytes of a .re2 file.
#pragma once
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

/// Elements and records may lie on any rank, in any order. They carry the mesh's own numbers, from 0.
struct Re2Contents {
  struct Corners {
    GlobalIndex number;
    Region region;
    /// In tensor order.
    std::array<Vector, 8> points;
  };
  struct Record {
    GlobalIndex number;
    /// Nek's edge or face, from 0.
    int side;
    std::array<char, 4> code;
    std::array<double, 5> parameters;
    /// The face_number of a periodic face's image, which replaces the first two parameters.
    GlobalIndex partner = no_partner;
  };

  int dimension = 3;
  GlobalIndex global_elements = 0;
  /// Whether a record leaves its meaning to a number. The same on every rank.
  bool has_placeholders = false;
  std::vector<Corners> elements;
  std::vector<Record> curves;
  std::vector<std::vector<Record>> boundary_blocks;
};

/// Puts the fluid elements first, as the format demands, and otherwise keeps their order. Collective.
void write_contents(const Communicator& comm, const std::filesystem::path& path, Re2Contents contents);

}  // namespace plenum::mesh
