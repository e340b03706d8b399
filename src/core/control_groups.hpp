// The limits that containers and batch systems set through Linux's control groups, of either version.
#pragma once
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace plenum {

struct GroupLimit {
  double amount = 0;
  /// The folder of the group that sets it.
  std::filesystem::path origin;
};

/// Equal on the ranks of a machine that draw on the same group.
inline int pool_of(const std::filesystem::path& origin) {
  struct stat status {};
  ::stat(origin.c_str(), &status);
  return static_cast<int>(status.st_ino % std::numeric_limits<int>::max());
}

/// The least positive amount_in(folder) of this process's group and those above it. In a container the group's own
/// folder may be the root of the mount, so some of the folders may be absent.
template <class AmountIn>
std::optional<GroupLimit> least_group_limit(const std::filesystem::path& root, const std::string& controller,
                                            const AmountIn& amount_in) {
  std::optional<GroupLimit> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "number:controller,controller:/group", and version 2 names no controllers.
  for (std::string line; std::getline(groups, line);) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    const std::string controllers = "," + line.substr(first, second - first) + ",";
    if (second != first && controllers.find("," + controller + ",") == std::string::npos) continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (second == first ? "" : controller);
    for (auto group = std::filesystem::path(line.substr(second + 1)).relative_path();; group = group.parent_path()) {
      const double amount = amount_in(mount / group);
      if (amount > 0 && (!least || amount <= least->amount)) least = {amount, mount / group};
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace plenum
