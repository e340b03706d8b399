// Nek5000's .ma2 file: each element's leaf in a tree of bisections, and the numbers of its corners. All collective.
#pragma once
#include <plenum/mesh/detail/adjacency.hpp>

namespace plenum::mesh {

/// Throws an InputError if Nek5000 could not run this mesh on these parts.
void check_nek_map(const Communicator& comm, const Adjacency& adjacency, const plenum::partition::Settings& settings);

/// On as many ranks as there are parts, Nek5000 takes exactly these.
void write_nek_map(const Communicator& comm, const std::filesystem::path& path, const Adjacency& adjacency,
                   const std::vector<int>& part_of, int parts);

}  // namespace plenum::mesh
