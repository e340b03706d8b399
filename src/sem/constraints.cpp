#include <cmath>
#include <plenum/core/eigen.hpp>
#include <plenum/sem/constraints.hpp>

namespace plenum::sem {
namespace {

using kernels::symmetric_index;

// `normals` is the sum of n n^T over the faces at a node. Its large eigenvalues belong to forbidden directions.
SlipNode slip_node(LocalIndex index, int dimension, const std::vector<double>& normals) {
  // Faces less than about 8 degrees apart count as one curved surface.
  constexpr double distinct = 5e-3;
  const Eigensystem directions = symmetric_eigensystem(normals, std::vector<double>(dimension, 1.0));
  SlipNode node{index, {}};
  for (int k = 0; k < dimension; ++k) {
    if (directions.values[k] > distinct * directions.values.back()) continue;
    for (int a = 0; a < dimension; ++a) {
      for (int b = a; b < dimension; ++b) {
        node.projector[symmetric_index(dimension, a, b)] +=
            directions.vectors[a * dimension + k] * directions.vectors[b * dimension + k];
      }
    }
  }
  return node;
}

}  // namespace

std::vector<double> rank_nodes(const Layout& layout, const GatherScatter& gather_scatter,
                               const std::vector<BoundaryFace>& faces, const std::vector<double>& boundary_ranks) {
  std::vector<double> ranks(layout.points());
  for (int side = 0; side < 2 * layout.dimension; ++side) {
    const std::vector<int> nodes = face_nodes(layout, side);
    for (const BoundaryFace& face : faces) {
      if (face.face != side) continue;
      for (const int node : nodes) {
        double& rank = ranks[layout.index(face.element, node)];
        rank = std::max(rank, boundary_ranks[face.boundary]);
      }
    }
  }
  return gather_scatter.maxima(ranks);
}

std::vector<SlipNode> slip_nodes(const Space& space, const std::vector<bool>& slipping) {
  if (std::find(slipping.begin(), slipping.end(), true) == slipping.end()) return {};
  const int dimension = space.dimension();
  const auto places = places_where(
      rank_nodes(space.layout, space.gather_scatter, space.boundary_faces, {slipping.begin(), slipping.end()}),
      [](double rank) { return rank > 0; });
  std::vector<std::vector<double>> normals(places.size(), std::vector<double>(dimension * dimension));
  for (int a = 0; a < dimension; ++a) {
    for (int b = a; b < dimension; ++b) {
      std::vector<double> entries(space.points());
      for (const auto& [index, boundary, area] : space.boundary_nodes) {
        if (slipping[boundary])
          entries[index] += area[a] * area[b] / (area[0] * area[0] + area[1] * area[1] + area[2] * area[2]);
      }
      entries = space.gather_scatter.sums(entries);
      for (std::size_t k = 0; k < places.size(); ++k) {
        normals[k][a * dimension + b] = normals[k][b * dimension + a] = entries[places[k]];
      }
    }
  }
  std::vector<SlipNode> nodes;
  for (std::size_t k = 0; k < places.size(); ++k) nodes.push_back(slip_node(places[k], dimension, normals[k]));
  return nodes;
}

Constraints::Constraints(const Layout& layout, const GatherScatter& gather_scatter,
                         const std::vector<BoundaryFace>& faces, const std::vector<bool>& fixed,
                         const std::vector<SlipNode>& slipping)
    : slipping_(to_device("plenum::sem::slipping", slipping)) {
  if (std::find(fixed.begin(), fixed.end(), true) == fixed.end()) return;
  const std::vector<double> ranks = rank_nodes(layout, gather_scatter, faces, {fixed.begin(), fixed.end()});
  fixed_ = to_device("plenum::sem::fixed", places_where(ranks, [](double rank) { return rank > 0; }));
}

template <class T>
void Constraints::apply_slip(Shape shape, T* field) const {
  const SlipNode* nodes = slipping_.data();
  for_each_index(
      "plenum::sem::slip", slipping_.size(), KOKKOS_LAMBDA(Index k) {
        T* first = field + nodes[k].index;
        double before[3] = {};
        for (int a = 0; a < shape.components; ++a) before[a] = first[a * shape.points];
        for (int a = 0; a < shape.components; ++a) {
          double after = 0;
          for (int b = 0; b < shape.components; ++b)
            after += nodes[k].projector[symmetric_index(shape.components, a, b)] * before[b];
          first[a * shape.points] = static_cast<T>(after);
        }
      });
}

template <class T>
void Constraints::apply_fixed(Shape shape, T* field) const {
  const LocalIndex* places = fixed_.data();
  for_each(
      "plenum::sem::fix", {static_cast<Index>(fixed_.size()), shape.components},
      KOKKOS_LAMBDA(At at) { field[at.component * shape.points + places[at.point]] = 0; });
}

template void Constraints::apply_slip(Shape, float*) const;
template void Constraints::apply_slip(Shape, double*) const;
template void Constraints::apply_fixed(Shape, float*) const;
template void Constraints::apply_fixed(Shape, double*) const;

}  // namespace plenum::sem
