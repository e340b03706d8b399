// What the C interfaces share: starting the process's runtime, and turning exceptions into codes.
#pragma once
#include <fmt/core.h>
#include <plenum_codes.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <cstdio>
#include <optional>
#include <plenum/core/errors.hpp>
#include <plenum/core/runtime.hpp>

namespace plenum::bindings {

// MPI and Kokkos belong to the process, so this does too. It has no destructor: a rank that exits on an error must not
// wait in MPI_Finalize for the others.
inline struct Process {
  Runtime* runtime = nullptr;
  int solvers = 0;
  bool finalized = false;
} process;

inline thread_local std::array<char, 1024> last_error{};

inline int failure(int code, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return code;
}

template <class Work>
int code_of(const Work& work) {
  try {
    work();
    return PLENUM_SUCCESS;
  } catch (const InputError& error) {
    return failure(PLENUM_BAD_INPUT, error.what());
  } catch (const ComputationError& error) {
    return failure(PLENUM_NOT_CONVERGED, error.what());
  } catch (const std::bad_alloc&) {
    return failure(PLENUM_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failure(PLENUM_INTERNAL_ERROR, error.what());
  } catch (...) {
    return failure(PLENUM_INTERNAL_ERROR, "an unknown exception");
  }
}

// Hosts often trap floating-point exceptions, which would turn a breakdown into a signal.
template <class Work>
int guarded(const Work& work) noexcept {
  std::fenv_t host;
  std::feholdexcept(&host);
  const int code = code_of(work);
  std::fesetenv(&host);
  return code;
}

inline void require(bool satisfied, const char* problem) {
  if (!satisfied) throw InputError(problem);
}

inline void require_array(const void* array, std::int64_t count, const char* name) {
  if (count < 0) throw InputError(fmt::format("{} cannot have {} items", name, count));
  if (count > 0 && array == nullptr) throw InputError(fmt::format("{} is null", name));
}

inline Communicator start(std::optional<int> handle) {
  require(!process.finalized, "the library has been finalised, and cannot start again");
  // Starting is collective, so a rank that has started already goes through it again.
  auto runtime = handle ? std::make_unique<Runtime>(*handle) : std::make_unique<Runtime>();
  if (process.runtime == nullptr) process.runtime = runtime.release();
  return handle ? Communicator::from_handle(*handle) : Communicator::world();
}

}  // namespace plenum::bindings
