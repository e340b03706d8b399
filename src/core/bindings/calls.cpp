#include <fmt/core.h>

#include <array>
#include <cfenv>
#include <cstdio>
#include <plenum/core/bindings/calls.hpp>
#include <plenum/core/kokkos.hpp>
#include <plenum/core/runtime.hpp>
#include <utility>

#include "plenum_codes.h"

namespace plenum::bindings {
namespace {

// MPI and Kokkos belong to the process, so this does too. It has no destructor: a rank that exits on an error must not
// wait in MPI_Finalize for the others.
struct Process {
  Runtime* runtime = nullptr;
  int solvers = 0;
  bool finalized = false;
} process;

thread_local std::array<char, 1024> last_message{};

int failure(int code, const char* message) {
  std::snprintf(last_message.data(), last_message.size(), "%s", message);
  return code;
}

int code_of(const std::function<void()>& work) {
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

}  // namespace

// Hosts often trap floating-point exceptions, which would turn a breakdown into a signal.
int guarded_call(const std::function<void()>& work) noexcept {
  std::fenv_t host;
  std::feholdexcept(&host);
  const int code = code_of(work);
  std::fesetenv(&host);
  return code;
}

const char* last_error() { return last_message.data(); }

void require_array(const void* array, std::int64_t count, const char* name) {
  if (count < 0) throw InputError(fmt::format("{} cannot have {} items", name, count));
  if (count > 0 && array == nullptr) throw InputError(fmt::format("{} is null", name));
}

bool kokkos_is_running() { return Kokkos::is_initialized(); }

void require_running() { require(kokkos_is_running() && !Runtime::has_ended(), "MPI or Kokkos has been finalised"); }

Communicator start(std::optional<int> handle) {
  require(!process.finalized, "the library has been finalised, and cannot start again");
  // Starting is collective, so a rank that has started already goes through it again.
  auto runtime = handle ? std::make_unique<Runtime>(*handle) : std::make_unique<Runtime>();
  if (process.runtime == nullptr) process.runtime = runtime.release();
  return handle ? Communicator::from_handle(*handle) : Communicator::world();
}

void count_solvers(int change) { process.solvers += change; }

int finalize() {
  return guarded([] {
    require(process.solvers == 0, "destroy every solver before finalising");
    delete std::exchange(process.runtime, nullptr);
    process.finalized = true;
  });
}

}  // namespace plenum::bindings
