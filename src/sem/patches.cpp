#include <algorithm>
#include <cmath>
#include <plenum/sem/constraints.hpp>
#include <plenum/sem/patches.hpp>

namespace plenum::sem {

Patch::Patch(const Space& space, const std::vector<LocalIndex>& nodes,
             const std::vector<expression::Expression>& formulas)
    : places(to_device("plenum::sem::places", nodes)),
      coordinates(values_at(places, space.vector(), space.coordinates.data())),
      values(points_of(coordinates, space.dimension()), formulas) {}

void Patch::impose(double time, Shape shape, double scale, double* field) {
  set_values_at(places, shape, scale, values.at(time), field);
}

std::map<int, std::vector<LocalIndex>> claim_nodes(const Space& space, const std::vector<int>& precedence) {
  const auto count = static_cast<int>(precedence.size());
  if (std::all_of(precedence.begin(), precedence.end(), [](int level) { return level == 0; })) return {};
  std::vector<double> ranks(count);
  for (int boundary = 0; boundary < count; ++boundary) {
    if (precedence[boundary] > 0) ranks[boundary] = precedence[boundary] * count + boundary;
  }
  const std::vector<double> winners = rank_nodes(space.layout, space.gather_scatter, space.boundary_faces, ranks);
  std::map<int, std::vector<LocalIndex>> claimed;
  for (const LocalIndex place : places_where(winners, [](double rank) { return rank > 0; })) {
    claimed[static_cast<int>(winners[place]) % count].push_back(place);
  }
  return claimed;
}

FaceAreas::FaceAreas(const Space& space, const std::vector<bool>& boundaries) {
  std::map<LocalIndex, std::pair<double, Vector3>> nodes;
  for (const FaceNode& node : space.boundary_nodes) {
    if (!boundaries[node.boundary]) continue;
    auto& [size, vector] = nodes[node.index];
    size += std::hypot(node.area[0], node.area[1], node.area[2]);
    for (int a = 0; a < 3; ++a) vector[a] += node.area[a];
  }
  for (const auto& [place, area] : nodes) {
    places.push_back(place);
    sizes.push_back(area.first);
    vectors.insert(vectors.end(), area.second.begin(), area.second.end());
  }
}

std::vector<bool> only_boundary(std::size_t count, std::size_t boundary) {
  std::vector<bool> marks(count);
  marks[boundary] = true;
  return marks;
}

}  // namespace plenum::sem
