#include <gmock/gmock.h>
#include <plenum_partition.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <plenum/core/communicator.hpp>

namespace plenum {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A path of four vertices, numbered from 1, all on the last rank.
struct PathInC {
  PathInC() {
    const Communicator world = Communicator::world();
    if (world.rank() < world.size() - 1) graph = {1, 0, nullptr, nullptr, nullptr, 1, nullptr};
  }

  int divide() { return plenum_partition(&graph, &settings, part_of.data(), &quality); }

  std::vector<std::int64_t> offsets{1, 2, 4, 6, 7};
  std::vector<std::int64_t> neighbours{2, 1, 3, 2, 4, 3};
  std::vector<std::int32_t> edge_weights{5, 5, 6, 6, 7, 7};
  std::vector<std::int32_t> vertex_weights{30, 10, 10, 10};
  plenum_partition_graph graph{1, 4, offsets.data(), neighbours.data(), edge_weights.data(), 1, vertex_weights.data()};
  plenum_partition_settings settings = plenum_partition_default_settings(2);
  std::vector<std::int32_t> part_of = std::vector<std::int32_t>(4);
  plenum_partition_quality quality{};
};

TEST(PartitionFromC, TakesWeightsAndNumbersFromOne) {
  PathInC path;
  path.settings.imbalance = 0.01;
  ASSERT_EQ(path.divide(), PLENUM_SUCCESS) << plenum_partition_last_error();
  EXPECT_EQ(path.quality.cut, 5);
  EXPECT_EQ(path.quality.imbalance, 0);
  if (path.graph.vertices == 0) return;
  EXPECT_THAT(path.part_of, testing::AnyOf(ElementsAre(1, 2, 2, 2), ElementsAre(2, 1, 1, 1)));
}

TEST(PartitionFromC, RefusesBadInputOnEveryRank) {
  const auto refusal = [](const std::function<void(PathInC&)>& spoil) -> std::string {
    PathInC path;
    spoil(path);
    return path.divide() == PLENUM_BAD_INPUT ? plenum_partition_last_error() : "accepted";
  };
  const int no_communicator = -77;
  EXPECT_THAT(refusal([](PathInC& path) { path.settings.parts = 5; }), HasSubstr("5 parts of 4"));
  EXPECT_THAT(refusal([](PathInC& path) { path.graph.neighbours = nullptr; }), HasSubstr("neighbours is null"));
  EXPECT_THAT(refusal([](PathInC& path) { path.graph.vertices = -1; }), HasSubstr("-1 items"));
  EXPECT_THAT(refusal([](PathInC& path) { path.offsets[2] = 1; }), HasSubstr("must rise"));
  EXPECT_THAT(refusal([](PathInC& path) { path.neighbours[0] = 1; }), HasSubstr("vertex 1 lists itself"));
  if (Communicator::world().size() > 1) {
    EXPECT_THAT(refusal([&](PathInC& path) { path.settings.communicator = &no_communicator; }), HasSubstr("-77"));
  }
  EXPECT_EQ(plenum_partition(nullptr, nullptr, nullptr, nullptr), PLENUM_BAD_INPUT);
}

TEST(PartitionFromC, DividesAFile) {
  const Communicator world = Communicator::world();
  std::string input = testing::TempDir() + "plenum_c_" + std::to_string(getpid()) + ".graph";
  world.broadcast(input, 0);
  const std::string output = input + ".parts";
  if (world.rank() == 0) std::ofstream(input) << "4 3\n2\n1 3\n2 4\n3\n";
  world.barrier();
  const plenum_partition_settings settings = plenum_partition_default_settings(2);
  plenum_partition_quality quality{};
  EXPECT_EQ(plenum_partition_file(input.c_str(), output.c_str(), &settings, &quality), PLENUM_SUCCESS);
  EXPECT_EQ(quality.cut, 1);
  EXPECT_EQ(std::filesystem::file_size(output), 8U);
  EXPECT_EQ(plenum_partition_file(input.c_str(), input.c_str(), &settings, nullptr), PLENUM_BAD_INPUT);
  if (world.rank() > 0) return;
  std::filesystem::remove(input);
  std::filesystem::remove(output);
}

}  // namespace
}  // namespace plenum
