#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/detail/jacobian.hpp>
#include <plenum/mesh/integrate.hpp>

namespace plenum::mesh {
namespace {

/// The tensor-product quadrature weights, in the order of the nodes.
std::vector<double> weights_of(int dimension, int side) {
  const std::vector<double> line = lobatto_rule(side).weights;
  std::vector<double> weights{1};
  for (int axis = 0; axis < dimension; ++axis) {
    std::vector<double> product;
    for (const double outer : line) {
      for (const double inner : weights) product.push_back(outer * inner);
    }
    weights = product;
  }
  return weights;
}

/// Sums over one rank's elements, with the quadrature that the solver uses.
class Surveyor {
 public:
  Surveyor(const Mesh& mesh, const expression::Expression& weight)
      : mesh_(mesh),
        weight_(weight),
        lattice_(nodes_of(mesh)),
        jacobian_(mesh),
        volume_weights_(weights_of(mesh.dimension, lattice_.side)),
        face_weights_(weights_of(mesh.dimension - 1, lattice_.side)),
        node_weights_(lattice_.size(), weight()) {
    summary_.dimension = mesh.dimension;
    summary_.elements = mesh.global_elements;
    for (const std::string& name : mesh.boundary_names) summary_.boundaries.push_back({name});
    for (const std::string& name : mesh.zone_names) summary_.zones.push_back({name});
  }

  void add(int element) {
    jacobian_.evaluate(element);
    const bool fluid = mesh_.regions[element] == Region::fluid;
    const auto nodes = element_nodes(mesh_, element);
    for (int node = 0, count = weight_.is_constant() ? 0 : lattice_.size(); node < count; ++node) {
      node_weights_[node] = weight_({nodes[node][0], nodes[node][1], nodes[node][2]});
    }
    double volume = 0;
    double least = 1;
    for (int node = 0; node < lattice_.size(); ++node) {
      bounds_.include(nodes[node]);
      volume += node_weights_[node] * volume_weights_[node] * jacobian_.determinants()[node];
      least = std::min(least, jacobian_.scaled(node));
    }
    summary_.min_scaled_jacobian = std::min(summary_.min_scaled_jacobian, least);
    summary_.mean_scaled_jacobian += least / static_cast<double>(mesh_.global_elements);
    summary_.volume += volume;
    summary_.fluid_volume += fluid ? volume : 0;
    summary_.solid_elements += fluid ? 0 : 1;
    ZoneSummary& zone = summary_.zones[mesh_.zones[element]];
    ++zone.elements;
    zone.volume += volume;
    zone.solid = !fluid;
    for (int face = 0; face < mesh_.faces_per_element(); ++face) {
      const int index = mesh_.face_boundaries[element * mesh_.faces_per_element() + face];
      if (index == no_boundary) continue;
      BoundarySummary& boundary = summary_.boundaries[index];
      ++boundary.faces;
      boundary.area += area(face);
      boundary.touches_fluid = boundary.touches_fluid || fluid;
    }
  }

  MeshSummary combine(const Communicator& comm) {
    bounds_.include_other_ranks(comm);
    summary_.lower = bounds_.lower;
    summary_.upper = bounds_.upper;
    summary_.solid_elements = comm.sum(summary_.solid_elements);
    summary_.volume = comm.sum(summary_.volume);
    summary_.fluid_volume = comm.sum(summary_.fluid_volume);
    summary_.min_scaled_jacobian = comm.min(summary_.min_scaled_jacobian);
    summary_.mean_scaled_jacobian = comm.sum(summary_.mean_scaled_jacobian);
    for (BoundarySummary& boundary : summary_.boundaries) {
      boundary.faces = comm.sum(boundary.faces);
      boundary.area = comm.sum(boundary.area);
      boundary.touches_fluid = comm.max(boundary.touches_fluid);
    }
    for (ZoneSummary& zone : summary_.zones) {
      zone.elements = comm.sum(zone.elements);
      zone.volume = comm.sum(zone.volume);
      zone.solid = comm.max(zone.solid);
    }
    return summary_;
  }

 private:
  [[nodiscard]] double area(int face) const {
    double sum = 0;
    for (int at = 0; at < lattice_.face_size(); ++at) {
      const int node = lattice_.on_face(face, at);
      const Vector normal =
          cross(jacobian_.tangent((face / 2 + 1) % 3, node), jacobian_.tangent((face / 2 + 2) % 3, node));
      sum += node_weights_[node] * face_weights_[at] * norm(normal);
    }
    return sum;
  }

  const Mesh& mesh_;
  const expression::Expression& weight_;
  Lattice lattice_;
  Jacobian jacobian_;
  std::vector<double> volume_weights_;
  std::vector<double> face_weights_;
  /// Of the element at hand.
  std::vector<double> node_weights_;
  Bounds bounds_;
  MeshSummary summary_;
};

}  // namespace

MeshSummary summarise(const Communicator& comm, const Mesh& mesh) { return integrate(comm, mesh, 1.0); }

MeshSummary integrate(const Communicator& comm, const Mesh& mesh, const expression::Expression& weight) {
  Surveyor surveyor(mesh, weight);
  for (int element = 0; element < mesh.elements(); ++element) surveyor.add(element);
  return surveyor.combine(comm);
}

}  // namespace plenum::mesh
