// A fixture with an empty folder that all ranks share.
#pragma once
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <set>

namespace plenum::output {

class FolderTest : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "plenum-XXXXXX";
    ASSERT_TRUE(world.rank() > 0 || mkdtemp(name.data()) != nullptr);
    world.broadcast(name, 0);
    path = name;
  }

  void TearDown() override {
    world.barrier();
    if (world.rank() == 0) std::filesystem::remove_all(path);
  }

  /// Collective, so that no rank changes the folder while another looks.
  [[nodiscard]] std::set<std::string> files() const {
    world.barrier();
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path)) names.insert(entry.path().filename());
    world.barrier();
    return names;
  }

  [[nodiscard]] std::string contents(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path / name, std::ios::binary).rdbuf();
    world.barrier();
    return text.str();
  }

  /// The error of `work` when no file may grow beyond `bytes`; empty if there is none.
  static std::string error_with_room_for(rlim_t bytes, const std::function<void()>& work) {
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{bytes, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    std::string message;
    setrlimit(RLIMIT_FSIZE, &small);
    try {
      work();
    } catch (const ComputationError& error) {
      message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    return message;
  }

  const Communicator world = Communicator::world();
  std::filesystem::path path;
};

}  // namespace plenum::output
