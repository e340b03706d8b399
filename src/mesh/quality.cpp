#include <plenum/mesh/detail/faces.hpp>
#include <plenum/mesh/detail/jacobian.hpp>
#include <plenum/mesh/quality.hpp>

namespace plenum::mesh {
namespace {

template <class Value>
std::vector<double> by_element(const Mesh& mesh, const Value& value) {
  std::vector<double> values;
  values.reserve(mesh.coordinates.size() / mesh.dimension);
  for (int e = 0; e < mesh.elements(); ++e) values.insert(values.end(), mesh.nodes_per_element(), value(e));
  return values;
}

}  // namespace

std::vector<double> scaled_jacobians(const Mesh& mesh) {
  Jacobian jacobian(mesh);
  std::vector<double> values;
  values.reserve(mesh.coordinates.size() / mesh.dimension);
  for (int e = 0; e < mesh.elements(); ++e) {
    jacobian.evaluate(e);
    for (int node = 0; node < mesh.nodes_per_element(); ++node) values.push_back(jacobian.scaled(node));
  }
  return values;
}

std::vector<double> least_scaled_jacobians(const Mesh& mesh) {
  const std::vector<double> all = scaled_jacobians(mesh);
  const std::ptrdiff_t nodes = mesh.nodes_per_element();
  return by_element(mesh,
                    [&](int e) { return *std::min_element(all.begin() + e * nodes, all.begin() + (e + 1) * nodes); });
}

std::vector<double> aspect_ratios(const Mesh& mesh) {
  return by_element(mesh, [&](int e) {
    const auto [shortest, longest] = edge_range(corners_of(mesh, e).data(), mesh.dimension);
    return longest / shortest;
  });
}

std::vector<double> element_labels(const Mesh& mesh) {
  return by_element(mesh, [&](int e) { return static_cast<double>(mesh.element_numbers[e] + 1); });
}

std::vector<double> zone_labels(const Mesh& mesh) {
  return by_element(mesh, [&](int e) { return mesh.zones[e] + 1.0; });
}

std::vector<double> boundary_labels(const Mesh& mesh) {
  const Lattice lattice = nodes_of(mesh);
  const int sides = mesh.faces_per_element();
  std::vector<double> labels(mesh.coordinates.size() / mesh.dimension);
  for (std::size_t index = 0; index < mesh.face_boundaries.size(); ++index) {
    if (mesh.face_boundaries[index] == no_boundary) continue;
    for (int at = 0; at < lattice.face_size(); ++at) {
      double& label = labels[index / sides * lattice.size() + lattice.on_face(static_cast<int>(index % sides), at)];
      label = std::max(label, mesh.face_boundaries[index] + 1.0);
    }
  }
  return labels;
}

}  // namespace plenum::mesh
