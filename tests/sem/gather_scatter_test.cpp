#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <plenum/mesh/build.hpp>
#include <plenum/sem/element_order.hpp>
#include <plenum/sem/gather_scatter.hpp>
#include <random>

namespace plenum::sem {
namespace {

struct Scene {
  int n;
  int elements_of_rank_1;
  int exchanging;
  int common_numbers;
};

// Every rank can work out every other's numbers and values from the seed.
struct Share {
  Share(int rank, const Scene& scene) : elements(rank == 1 ? scene.elements_of_rank_1 : 21 + rank) {
    std::mt19937 random(rank);
    for (int i = 0; i < elements * scene.n * scene.n; ++i) {
      const bool exchanging = i < scene.exchanging * scene.n * scene.n;
      const GlobalIndex number = exchanging ? random() % scene.common_numbers : 10000 * (rank + 1) + random() % 60;
      numbers.push_back(random() % 5 == 0 ? -1 : (GlobalIndex{1} << 40) + number);
      values.push_back(static_cast<double>(random() % 1000));
    }
  }

  int elements;
  std::vector<GlobalIndex> numbers;
  std::vector<double> values;
};

void expect_sums_of_a_map(const Scene& scene) {
  const Communicator world = Communicator::world();
  std::map<GlobalIndex, double> sums;
  std::map<GlobalIndex, double> maxima;
  for (int rank = 0; rank < world.size(); ++rank) {
    const Share share(rank, scene);
    for (std::size_t i = 0; i < share.numbers.size(); ++i) {
      sums[share.numbers[i]] += share.values[i];
      maxima[share.numbers[i]] = std::max(maxima[share.numbers[i]], share.values[i]);
    }
  }
  const Share own(world.rank(), scene);
  const Layout layout{2, scene.n, kernels::whole_blocks(own.elements)};
  const int nodes = layout.nodes();
  const GatherScatter gather_scatter(world, layout, own.numbers, std::min(own.elements, scene.exchanging));
  std::vector<double> field(layout.points());
  for (int i = 0; i < own.elements * nodes; ++i) field[layout.index(i / nodes, i % nodes)] = own.values[i];
  const Array<double> source = to_device("source", field);
  const Array<float> stored("pair", 2 * layout.points());
  const auto produce = [&](ElementRange range) {
    const Index first = layout.index(range.begin, 0);
    const Shape part{layout.index(range.end, 0) - first};
    add(part, 1, source.data() + first, stored.data() + first);
    add(part, -2, source.data() + first, stored.data() + layout.points() + first);
  };
  gather_scatter.sum_after(produce, 2, stored.data());
  const std::vector<float> pair = to_host(stored);
  const std::vector<double> largest = gather_scatter.maxima(field);
  for (int i = 0; i < own.elements * nodes; ++i) {
    const Index place = layout.index(i / nodes, i % nodes);
    const bool shared = own.numbers[i] >= 0;
    EXPECT_EQ(pair[place], shared ? sums[own.numbers[i]] : own.values[i]);
    EXPECT_EQ(pair[layout.points() + place], -2 * pair[place]);
    EXPECT_EQ(largest[place], shared ? maxima[own.numbers[i]] : own.values[i]);
  }
}

TEST(GatherScatter, MatchesAMapOverAllRanks) { expect_sums_of_a_map({3, 0, 5, 40}); }

// Rank 1 is too small for an early wave, and shares too little to get one from the others.
TEST(GatherScatter, MatchesItWhenMessagesLeaveInTwoWaves) { expect_sums_of_a_map({12, 2, 99, 4000}); }

TEST(ElementOrder, LinesUpAShuffledBox) {
  constexpr int lanes = 4;
  constexpr int nodes = 27;
  constexpr int before = 1;
  mesh::MeshSettings settings;
  settings.source = mesh::BoxSettings{{0, 0, 0}, {1, 1, 1}, {3, 8, 3}, {}, {}};
  settings.order = 1;
  const mesh::Mesh mesh = mesh::build_mesh(Communicator::self(), settings);
  std::vector<int> elements(mesh.elements());
  std::iota(elements.begin(), elements.end(), 0);
  std::shuffle(elements.begin(), elements.end(), std::mt19937(7));
  const std::vector<int> offset = lined_up(mesh, elements, lanes, before);
  EXPECT_TRUE(std::is_permutation(offset.begin(), offset.end(), elements.begin(), elements.end()));

  const std::vector<int> order = lined_up(mesh, elements, lanes);
  const std::vector<GlobalIndex> numbers = mesh::number_nodes(mesh, 2);
  std::map<GlobalIndex, int> lane_of_face;
  int crossing = 0;
  for (int place = 0; place < mesh.elements(); ++place) {
    for (const int centre : {4, 10, 12, 14, 16, 22}) {
      const auto face = lane_of_face.emplace(numbers[order[place] * nodes + centre], place % lanes).first;
      crossing += face->second != place % lanes ? 1 : 0;
    }
  }
  // Four congruent parts of a connected box meet in three planes at least.
  EXPECT_EQ(crossing, 3 * 3 * 3);
}

}  // namespace
}  // namespace plenum::sem
