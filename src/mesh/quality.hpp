// What a picture of a mesh shows. Each function returns [element][node], and does not communicate.
#pragma once
#include <plenum/mesh/mesh.hpp>

namespace plenum::mesh {

/// The Jacobian over the product of its columns' lengths: 1 for right angles, and 0 or less if flat or inverted.
std::vector<double> scaled_jacobians(const Mesh& mesh);
/// The least of those in the node's element.
std::vector<double> least_scaled_jacobians(const Mesh& mesh);
/// The longest edge of the node's element over its shortest, from corner to corner.
std::vector<double> aspect_ratios(const Mesh& mesh);

/// These count from 1. A node on no boundary has 0, and one on several the highest.
std::vector<double> element_labels(const Mesh& mesh);
std::vector<double> zone_labels(const Mesh& mesh);
std::vector<double> boundary_labels(const Mesh& mesh);

}  // namespace plenum::mesh
