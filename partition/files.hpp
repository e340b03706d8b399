// METIS's graph and part files. Each call is collective, and no rank holds more than its share.
#pragma once
#include <filesystem>
#include <plenum/partition/graph.hpp>

namespace plenum::partition {

/// A fault in the file is an InputError on every rank, which names the line.
Graph read_metis_graph(const Communicator& comm, const std::filesystem::path& path);

/// Writes the ranks' part numbers in turn, one on a line. A failure leaves an earlier file as it was.
void write_parts(const Communicator& comm, const std::filesystem::path& path, const std::vector<int>& part_of);

}  // namespace plenum::partition
