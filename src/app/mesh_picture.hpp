// A mesh and the quality of its elements, for ParaView and VisIt.
#pragma once
#include <filesystem>
#include <plenum/mesh/mesh.hpp>

namespace plenum::app {

/// Writes or replaces STEM.xdmf and STEM.h5. Collective.
void write_mesh_picture(const Communicator& comm, const std::filesystem::path& stem, const mesh::Mesh& mesh);

}  // namespace plenum::app
