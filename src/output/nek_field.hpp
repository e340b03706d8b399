// Nek5000's binary field file, which ParaView, VisIt and pymech read.
#pragma once
#include <filesystem>
#include <plenum/mesh/mesh.hpp>

namespace plenum::output {

enum class Precision { float32, float64 };

/// This rank's share of a flow. Each array is [element][node] in the order of the mesh.
struct Snapshot {
  std::int64_t step = 0;
  double time = 0;
  /// One array per dimension.
  std::vector<std::vector<double>> velocity;
  std::vector<double> pressure;
};

/// Writes coordinates, velocity and pressure; each rank writes its own part. The file appears only once complete.
/// Collective; throws one ComputationError on every rank.
void write_nek_field(const Communicator& comm, const std::filesystem::path& path, const mesh::Mesh& mesh,
                     const Snapshot& snapshot, Precision precision);

}  // namespace plenum::output
