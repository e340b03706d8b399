#include <algorithm>
#include <numeric>
#include <plenum/mesh/detail/stars.hpp>
#include <plenum/mesh/dual_graph.hpp>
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

// Without the periodic faces, the shortest cuts would be across x.
TEST(Partition, KeepsPeriodicNeighboursTogether) {
  const int ranks = Communicator::world().size();
  if (ranks != 2) GTEST_SKIP() << "is for 2 ranks";
  BoxSettings box = unit_box({8, 6});
  MeshSettings by_name = settings_of(box, 1);
  by_name.periodic = {{"xmin", "xmax"}};
  box.periodic[0] = true;
  for (const MeshSettings& settings : {settings_of(box, 1), by_name}) {
    const std::vector<GlobalIndex> corners = number_nodes(build(settings), 1);
    EXPECT_EQ(std::set<GlobalIndex>(corners.begin(), corners.end()).size(), 8U * 4);
  }
}

// The mesh's own topology and dual graph, which share no code with the stars, say what is right.
void expect_stars_match_the_mesh(const Re2& file) {
  const Communicator world = Communicator::world();
  const SharedFile shared(file.bytes());
  const MeshSettings settings = shared.settings(1);
  const Mesh mesh = build(settings);
  const Adjacency adjacency = find_adjacency(world, make_source(world, std::get<FileSettings>(settings.source)), {});
  const int corners = 1 << file.dimension;
  const auto part_of_number = [](GlobalIndex number) { return static_cast<int>(number * number / 7 % 3); };
  std::vector<int> part_of;
  std::vector<GlobalIndex> found;
  const CornerNumbers numbers = number_corners(world, adjacency);
  for (int e = 0; e < adjacency.size(); ++e) {
    part_of.push_back(part_of_number(adjacency.numbers[e]));
    found.push_back(adjacency.numbers[e]);
    found.insert(found.end(), &numbers.of[8 * e], &numbers.of[8 * e] + corners);
  }
  found = gathered(found);
  const std::vector<GlobalIndex> elements = gathered(mesh.element_numbers);
  const std::vector<GlobalIndex> nodes = gathered(number_nodes(mesh, 1));
  std::vector<std::size_t> place_of(elements.size());
  for (std::size_t k = 0; k < elements.size(); ++k) place_of[elements[k]] = k;
  std::vector<GlobalIndex> node_of(numbers.count, -1);
  std::vector<int> parts_at(numbers.count);
  for (std::size_t k = 0; k < found.size(); k += 1 + corners) {
    for (int c = 0; c < corners; ++c) {
      GlobalIndex& node = node_of.at(found[k + 1 + c]);
      const GlobalIndex expected = nodes[place_of[found[k]] * corners + c];
      EXPECT_EQ(node == -1 ? node = expected : node, expected);
      parts_at[found[k + 1 + c]] |= 1 << part_of_number(found[k]);
    }
  }
  EXPECT_EQ(numbers.count, count_nodes(mesh, 1));
  const Sharing sharing = count_sharing(world, adjacency, part_of);
  EXPECT_EQ(sharing.nodes,
            std::count_if(parts_at.begin(), parts_at.end(), [](int set) { return (set & (set - 1)) != 0; }));
  EXPECT_EQ(sharing.cut, measure(world, dual_graph(world, mesh), in_file_order(world, adjacency, part_of), 3).cut);
}

Re2 jumbled(const std::vector<int>& counts, double noise, std::mt19937& random) {
  Re2 file = grid(counts);
  std::shuffle(file.elements.begin(), file.elements.end(), random);
  file.turn_elements(random);
  file.make_periodic(0, counts[0]);
  std::uniform_real_distribution<double> offset(-noise, noise);
  // The planes of x lie near borders of the rounding, where noise parts the hashes of a corner.
  file.move_corners([&](const Point& p) { return Point{p[0] + 0.0318 + offset(random), p[1] + offset(random), p[2]}; });
  return file;
}

TEST(Stars, MatchTheNodesOfJumbledPeriodicMeshes) {
  std::mt19937 random(7);
  for (const std::vector<int>& counts :
       {std::vector<int>{1, 1}, {1, 3}, {2, 2}, {7, 5}, {1, 2, 2}, {2, 3, 1}, {5, 4, 3}}) {
    for (const double noise : {0.0, 2e-4}) expect_stars_match_the_mesh(jumbled(counts, noise, random));
  }
}

TEST(LargeStars, MatchTheNodesAcrossTheRunsOfThreads) {
  std::mt19937 random(8);
  expect_stars_match_the_mesh(jumbled({190, 180}, 0, random));
}

}  // namespace
}  // namespace plenum::mesh::test
