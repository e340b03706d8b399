#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <plenum/core/errors.hpp>
#include <plenum/core/kokkos.hpp>
#include <plenum/core/runtime.hpp>
#include <plenum/core/transport.hpp>

namespace plenum {
namespace {

// Ranks that may run on the same core divide it between them.
int share_of_cores(const Communicator& node) {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<std::int64_t> users(CPU_SETSIZE);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) users[cpu] = CPU_ISSET(cpu, &allowed) ? 1 : 0;
  node.reduce(Reduction::sum, users.data(), CPU_SETSIZE);
  std::int64_t sharers = 1;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) sharers = std::max(sharers, users[cpu]);
  }
  return std::max(1, CPU_COUNT(&allowed) / static_cast<int>(sharers));
}

int chosen_threads(const Communicator& node) {
  const int share = share_of_cores(node);
  const char* asked = std::getenv("OMP_NUM_THREADS");
  const long count = asked == nullptr ? 0 : std::strtol(asked, nullptr, 10);
  return count > 0 ? static_cast<int>(count) : share;
}

}  // namespace

Runtime::Runtime() : Runtime(Communicator::world) {}

Runtime::Runtime(int fortran_handle) : Runtime([=] { return Communicator::from_handle(fortran_handle); }) {}

Runtime::Runtime(const std::function<Communicator()>& ranks) {
  if (has_ended()) throw InputError("MPI or Kokkos has been finalised, and cannot start again");
  // Before MPI starts: nothing would stop it again, and its launcher would bury this message under its own.
  if (on_gpu && gpu_count() == 0) throw InputError("this build of Plenum needs a CUDA GPU, and none was found");
  owns_transport_ = detail::start_transport();
  // Ranks on which Kokkos runs already must join these collective calls too.
  const Communicator node = ranks().node();
  const int threads = chosen_threads(node);
  owns_kokkos_ = !Kokkos::is_initialized();
  if (owns_kokkos_) start_kokkos(threads, node.rank() % std::max(1, gpu_count()));
}

bool Runtime::has_ended() {
#if KOKKOS_VERSION >= 30700
  if (Kokkos::is_finalized()) return true;
#endif
  return detail::transport_has_stopped();
}

Runtime::~Runtime() {
  if (owns_kokkos_ && Kokkos::is_initialized()) Kokkos::finalize();
  if (owns_transport_ && !detail::transport_has_stopped()) detail::stop_transport();
}

void prefer_huge_pages(void* data, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, data, bytes) != nullptr) madvise(data, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

std::string backend_name() { return Execution::name(); }

int thread_count() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

std::int64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

}  // namespace plenum
