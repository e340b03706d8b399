#include "mesh_picture.hpp"

#include <plenum/mesh/quality.hpp>
#include <plenum/output/snapshot.hpp>

namespace plenum::app {

void write_mesh_picture(const Communicator& comm, const std::filesystem::path& stem, const mesh::Mesh& mesh) {
  const auto field = [&](const char* name, auto* values) {
    return physics::NamedField{name, 1, [&mesh, values](int /*component*/) { return values(mesh); }};
  };
  const output::Fields fields{field("scaled_jacobian", mesh::scaled_jacobians),
                              field("least_scaled_jacobian", mesh::least_scaled_jacobians),
                              field("aspect_ratio", mesh::aspect_ratios),
                              field("element", mesh::element_labels),
                              field("zone", mesh::zone_labels),
                              field("boundary", mesh::boundary_labels)};
  const physics::Grid grid =
      physics::PatchGrid{mesh.dimension, mesh.dimension, mesh.order, mesh.element_numbers, mesh.coordinates};
  output::write_snapshot(comm, stem, grid, fields, {});
}

}  // namespace plenum::app
