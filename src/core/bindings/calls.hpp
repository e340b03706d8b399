// What the C interfaces share: turning errors into codes, and one start and stop for the whole process.
#pragma once
#include <functional>
#include <optional>
#include <plenum/core/communicator.hpp>
#include <plenum/core/errors.hpp>

namespace plenum::bindings {

/// Returns a code of plenum_codes.h, and keeps the message of a failure. It allocates nothing of its own.
int guarded_call(const std::function<void()>& work) noexcept;
const char* last_error();

inline void require(bool satisfied, const char* problem) {
  if (!satisfied) throw InputError(problem);
}
void require_array(const void* array, std::int64_t count, const char* name);
void require_running();
bool kokkos_is_running();

/// Starts MPI and Kokkos unless they run, on the ranks that a Fortran handle names or else on all. Collective.
Communicator start(std::optional<int> handle);
/// finalize() refuses while the count is not zero.
void count_solvers(int change);
int finalize();

template <class Work>
int guarded(const Work& work) noexcept {
  return guarded_call(std::cref(work));
}

template <class Work>
int guarded(const void* solver, const Work& work) noexcept {
  return guarded([&] {
    require(solver != nullptr, "the solver is null");
    require_running();
    work();
  });
}

template <class Solver>
int destroy(Solver** solver) {
  return guarded([&] {
    if (solver == nullptr || *solver == nullptr) return;
    // Kokkos aborts if its arrays are freed after it has stopped.
    if (kokkos_is_running()) delete *solver;
    *solver = nullptr;
    count_solvers(-1);
  });
}

}  // namespace plenum::bindings
