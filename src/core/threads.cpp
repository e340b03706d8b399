#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <plenum/core/control_groups.hpp>
#include <plenum/core/threads.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

// Null unless the program links OpenBLAS.
extern "C" {
[[gnu::weak]] int openblas_get_parallel();
[[gnu::weak]] int openblas_get_num_threads();
[[gnu::weak]] void openblas_set_num_threads(int threads);
[[gnu::weak]] int blas_thread_shutdown_();
}

namespace plenum {
namespace {

namespace fs = std::filesystem;

std::set<int> allowed_cpus() {
  std::set<int> cpus;
#ifdef _OPENMP
  // Under OMP_PROC_BIND this thread is already tied to one place, and only OpenMP remembers the others.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> members(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, members.data());
    cpus.insert(members.begin(), members.end());
  }
#endif
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(0, sizeof mask, &mask);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.insert(cpu);
  }
  return cpus;
}

// A core goes by the first of its hardware threads.
int core_of(int cpu, const fs::path& sysfs) {
  std::ifstream siblings(sysfs / ("devices/system/cpu/cpu" + std::to_string(cpu)) / "topology/thread_siblings_list");
  int first = 0;
  return siblings >> first ? first : cpu;
}

// The cores' worth of time that a group grants; not positive if it sets no quota.
double cores_in(const fs::path& group) {
  double quota = 0;
  double period = 1;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return period > 0 ? quota / period : 0;
}

int share_of_quota(const Communicator& node, const fs::path& sysfs) {
  const std::optional<GroupLimit> quota = least_group_limit(sysfs.parent_path(), "cpu", cores_in);
  const int sharers = node.split(quota ? pool_of(quota->origin) : 0).size();
  return quota ? static_cast<int>(quota->amount / sharers) : std::numeric_limits<int>::max();
}

}  // namespace

int share_of_cores(const Communicator& node, const std::set<int>& cpus, const fs::path& sysfs) {
  std::set<int> cores;
  for (const int cpu : cpus) cores.insert(core_of(cpu, sysfs));
  std::vector<std::int64_t> users(node.max(cores.empty() ? 0 : *cores.rbegin()) + 1);
  for (const int core : cores) users[core] = 1;
  node.reduce(Reduction::sum, users.data(), static_cast<int>(users.size()));
  std::int64_t sharers = 1;
  for (const int core : cores) sharers = std::max(sharers, users[core]);
  return std::max(1, std::min(static_cast<int>(cores.size() / sharers), share_of_quota(node, sysfs)));
}

int chosen_threads(const Communicator& node) {
  const int share = share_of_cores(node, allowed_cpus());
  const char* asked = std::getenv("OMP_NUM_THREADS");
  const long count = asked == nullptr ? 0 : std::strtol(asked, nullptr, 10);
  return count > 0 ? static_cast<int>(count) : share;
}

void limit_blas_threads(int threads) {
  constexpr int own_pool = 1;
  if (openblas_get_parallel == nullptr || openblas_get_parallel() != own_pool) return;
  if (std::getenv("OPENBLAS_NUM_THREADS") != nullptr || openblas_get_num_threads() <= threads) return;
  openblas_set_num_threads(threads);
  // Ends the idle threads, as OpenBLAS does before a fork. They start again if a call needs them.
  if (blas_thread_shutdown_ != nullptr) blas_thread_shutdown_();
}

}  // namespace plenum
