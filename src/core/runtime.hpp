#pragma once
#include <plenum/core/communicator.hpp>

namespace plenum {

/// Starts MPI and Kokkos, unless the program has, and stops them again. Make one, first thing in main().
/// Each rank takes OMP_NUM_THREADS threads or else its share of the cores, and the GPU of its rank within the node.
class Runtime {
 public:
  Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

 private:
  bool owns_transport_ = false;
  bool owns_kokkos_;
};

/// "Serial", "OpenMP" or "Cuda".
std::string backend_name();
/// Host threads of this rank.
int thread_count();
/// The most host memory that this rank has held.
std::int64_t peak_memory_bytes();

}  // namespace plenum
