#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <plenum/core/control_groups.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/core/memory.hpp>
#include <plenum/core/words.hpp>

namespace plenum {
namespace {

namespace fs = std::filesystem;

/// None for a word such as "max".
std::optional<double> positive_number(std::string_view text) {
  double value = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, value).ptr == end && value > 0 ? std::optional(value) : std::nullopt;
}

/// Zero if the group sets no limit.
double bytes_in(const fs::path& group) {
  std::string text;
  if (!(std::ifstream(group / "memory.max") >> text)) std::ifstream(group / "memory.limit_in_bytes") >> text;
  return positive_number(text).value_or(0);
}

struct Supply {
  double bytes;
  /// Equal on the ranks of a machine that draw on the same supply.
  int pool;
  const char* source;
};

Supply control_group_supply() {
  const std::optional<MemoryLimit> limit = control_group_limit();
  return {limit ? limit->bytes : HUGE_VAL, limit ? pool_of(limit->origin) : 0,
          "in a job or container that is limited to"};
}

/// The same kinds on every rank.
std::vector<Supply> supplies(const Communicator& comm) {
  std::string stated;
  if (const char* text = std::getenv("PLENUM_MEMORY_GB")) stated = text;
  comm.broadcast(stated, 0);
  if (!stated.empty()) {
    const std::optional<double> gigabytes = positive_number(stated);
    if (!gigabytes) throw InputError(fmt::format("PLENUM_MEMORY_GB must be a number such as 7.5, not '{}'", stated));
    return {{*gigabytes * 1e9, 0, "on a machine to which PLENUM_MEMORY_GB gives"}};
  }
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  const double installed = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return {{installed, 0, "on a machine that has"},
          control_group_supply(),
          {static_cast<double>(addresses.rlim_cur), comm.rank(), "in a process that ulimit -v limits to"}};
}

}  // namespace

std::optional<MemoryLimit> control_group_limit(const fs::path& root) {
  const std::optional<GroupLimit> least = least_group_limit(root, "memory", bytes_in);
  return least ? std::optional(MemoryLimit{least->amount, least->origin}) : std::nullopt;
}

std::string memory_shortage(const Communicator& comm, double bytes) {
  const Communicator node = comm.node();
  std::string shortage;
  for (const Supply& supply : supplies(comm)) {
    const double needed = node.split(supply.pool).sum(bytes);
    if (!shortage.empty() || needed <= supply.bytes) continue;
    shortage = fmt::format("{} of memory {} {}", format_bytes(needed), supply.source, format_bytes(supply.bytes));
  }
  const int first = comm.min(shortage.empty() ? comm.size() : comm.rank());
  if (first < comm.size()) comm.broadcast(shortage, first);
  return shortage;
}

void require_memory(const Communicator& comm, double bytes, const std::string& subject, const std::string& advice) {
  // Any process that runs has this much, so small problems are spared the search.
  constexpr double negligible = 1e6;
  if (comm.max(bytes) < negligible) return;
  const std::string shortage = memory_shortage(comm, bytes);
  if (!shortage.empty()) throw InputError(fmt::format("{} needs at least {}. {}", subject, shortage, advice));
}

std::string format_bytes(double bytes) {
  const double megabytes = bytes / 1e6;
  return megabytes < 1000 ? fmt::format("{:.0f} MB", megabytes) : fmt::format("{:.1f} GB", megabytes / 1000);
}

}  // namespace plenum
