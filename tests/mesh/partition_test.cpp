#include <algorithm>
#include <numeric>
#include <set>

#include "support.hpp"

namespace plenum::mesh::test {
namespace {

TEST(Partition, BalancesFluidAndSolidAndLosesNothing) {
  const Communicator world = Communicator::world();
  std::mt19937 random(5);
  for (int trial = 0; trial < 20; ++trial) {
    Re2 file = grid({1 + trial % 5, 1 + trial / 2});
    file.solid_elements = static_cast<int>(random() % file.elements.size());
    const Mesh mesh = build(file, 1);
    EXPECT_TRUE(std::is_sorted(mesh.regions.begin(), mesh.regions.end()));
    for (const Region region : {Region::fluid, Region::solid}) {
      const GlobalIndex count = std::count(mesh.regions.begin(), mesh.regions.end(), region);
      const GlobalIndex most = world.max(count);
      EXPECT_LE(most - count, 1);
    }
    for (int e = 0; e < mesh.elements(); ++e) {
      const GlobalIndex number = mesh.element_numbers[e];
      EXPECT_EQ(node_position(mesh, e, 0), file.elements[number][0]);
      EXPECT_EQ(mesh.regions[e] == Region::solid, number >= mesh.global_elements - file.solid_elements);
    }
    std::vector<GlobalIndex> all(file.elements.size());
    std::iota(all.begin(), all.end(), 0);
    std::vector<GlobalIndex> held = gathered(mesh.element_numbers);
    std::sort(held.begin(), held.end());
    EXPECT_EQ(held, all);
    EXPECT_EQ(build(file, 1).element_numbers, mesh.element_numbers);
  }
}

TEST(Partition, MakesCompactRanksAndBatchesFromAShuffledFile) {
  std::mt19937 random(6);
  Re2 file = grid({4, 4, 8 * Communicator::world().size()});
  std::shuffle(file.elements.begin(), file.elements.end(), random);
  // Cuts go by counts of elements, not by lengths.
  file.move_corners([](const Point& p) { return Point{100 * p[0], p[1], p[2]}; });
  const std::vector<GlobalIndex> corners = number_nodes(build(file, 1), 1);
  ASSERT_EQ(corners.size(), 128U * 8);
  for (const auto& [group, vertices] : {std::pair{8, 3 * 3 * 3U}, {16, 3 * 3 * 5U}, {128, 5 * 5 * 9U}}) {
    for (auto first = corners.begin(); first != corners.end(); first += 8 * group) {
      EXPECT_EQ(std::set<GlobalIndex>(first, first + 8 * group).size(), vertices);
    }
  }
}

}  // namespace
}  // namespace plenum::mesh::test
