#pragma once
#include <plenum/core/communicator.hpp>

namespace plenum {

/// Starts MPI and Kokkos, unless the program has, and stops them again. Make one, first thing in main().
/// Each rank takes OMP_NUM_THREADS threads or else its share of the cores, and the GPU of its rank within the node.
class Runtime {
 public:
  Runtime();
  /// The same, but only the ranks of Communicator::from_handle(fortran_handle) take part.
  explicit Runtime(int fortran_handle);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  /// Whether MPI or Kokkos has been stopped. Neither can start again.
  static bool has_ended();

 private:
  explicit Runtime(const std::function<Communicator()>& ranks);

  bool owns_transport_ = false;
  bool owns_kokkos_ = false;
};

/// "Serial", "OpenMP" or "Cuda".
std::string backend_name();
/// Host threads of this rank.
int thread_count();
/// The most host memory that this rank has held.
std::int64_t peak_memory_bytes();

}  // namespace plenum
