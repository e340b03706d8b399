#include <gtest/gtest.h>

#include <fstream>
#include <plenum/core/threads.hpp>
#include <random>

namespace plenum {
namespace {

namespace fs = std::filesystem;

// A made-up /sys for each rank: 12 cores, of which core n has the hardware threads n and n + 12.
class ShareOfCores : public testing::Test {
 protected:
  static constexpr int cores = 12;

  void SetUp() override {
    std::string name = testing::TempDir() + "plenum-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    sysfs = fs::path(name) / "sys";
    for (int cpu = 0; cpu < 2 * cores; ++cpu) {
      write("devices/system/cpu/cpu" + std::to_string(cpu) + "/topology/thread_siblings_list",
            std::to_string(cpu % cores) + "," + std::to_string(cpu % cores + cores));
    }
  }
  void TearDown() override { fs::remove_all(sysfs.parent_path()); }

  void write(const std::string& file, const std::string& line) const {
    fs::create_directories((sysfs / file).parent_path());
    std::ofstream(sysfs / file) << line << '\n';
  }

  [[nodiscard]] int share(int first_cpu, int count) const {
    std::set<int> cpus;
    for (int i = 0; i < count; ++i) cpus.insert(first_cpu + i);
    return share_of_cores(world, cpus, sysfs);
  }

  const Communicator world = Communicator::world();
  fs::path sysfs;
};

TEST_F(ShareOfCores, FollowsTheBinding) {
  EXPECT_EQ(share(0, 2 * cores), cores / world.size());
  EXPECT_EQ(share(4 * world.rank(), 4), 4);
  EXPECT_EQ(share_of_cores(world, {world.rank(), world.rank() + cores}, sysfs), 1);
  EXPECT_EQ(share(0, 1), 1);
  const bool alone_on_its_socket = world.size() < 3 || world.rank() == 1;
  EXPECT_EQ(share(6 * (world.rank() % 2), 6), alone_on_its_socket ? 6 : 3);
}

TEST_F(ShareOfCores, CountsCpusWhereTheTopologyIsHidden) { EXPECT_EQ(share(2000, 6), 6 / world.size()); }

TEST_F(ShareOfCores, KeepsWithinAQuotaThatAllShare) {
  std::string common = sysfs;
  world.broadcast(common, 0);
  const auto share_after = [&](const std::string& file, const std::string& line) {
    write(file, line);
    world.barrier();
    const int threads = share_of_cores(world, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, common);
    world.barrier();
    return threads;
  };
  write("../proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/unseen");
  write("fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(share_after("fs/cgroup/cpu/cpu.cfs_quota_us", "-1"), cores / world.size());
  EXPECT_EQ(share_after("fs/cgroup/cpu/cpu.cfs_quota_us", "650000"), 6 / world.size());
  write("../proc/self/cgroup", "0::/");
  EXPECT_EQ(share_after("fs/cgroup/cpu.max", "max 100000"), cores / world.size());
  EXPECT_EQ(share_after("fs/cgroup/cpu.max", "300000 100000"), 3 / world.size());
  EXPECT_EQ(share_after("fs/cgroup/cpu.max", "50000 100000"), 1);
}

TEST_F(ShareOfCores, KeepsWithinAQuotaOfItsOwn) {
  write("../proc/self/cgroup", "0::/job/task");
  write("fs/cgroup/job/cpu.max", "200000 100000");
  write("fs/cgroup/job/task/cpu.max", "300000 100000");
  EXPECT_EQ(share(0, cores), 2);
}

TEST_F(ShareOfCores, NeverGivesMoreThreadsThanCores) {
  std::mt19937 chance(world.rank());
  for (int round = 0; round < 50; ++round) {
    const int count = world.size() + static_cast<int>(chance() % (cores - world.size() + 1));
    const int first = static_cast<int>(chance() % (cores - count + 1));
    const int threads = share(first, count);
    const int lowest = world.min(first);
    EXPECT_LE(threads, count);
    EXPECT_LE(world.sum(threads), world.max(first + count) - lowest);
  }
}

}  // namespace
}  // namespace plenum
