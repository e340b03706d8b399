// What `plenum partition` does.
#pragma once
#include <filesystem>
#include <optional>
#include <plenum/partition/partition.hpp>

namespace plenum::mesh {

struct PartitionedFile {
  GlobalIndex vertices = 0;
  /// Of a mesh, the cut is that of dual_graph, and a part is connected if its elements are joined by faces.
  plenum::partition::Quality quality;
  /// Of a mesh, the corner nodes that lie in more than one part.
  std::optional<GlobalIndex> shared_nodes;
  /// Reading the file and making its graph.
  double read_seconds = 0;
  double seconds = 0;
};

/// Divides a mesh file, known by its extension, or else a METIS graph. `output` gets a part number on each line or,
/// if its name ends in .ma2, a map for Nek5000. Collective; bad input is an InputError on every rank.
PartitionedFile partition_file(const Communicator& comm, const std::filesystem::path& input,
                               const std::filesystem::path& output, const plenum::partition::Settings& settings);

}  // namespace plenum::mesh
