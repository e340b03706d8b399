// Where the wall time goes.
#pragma once
#include <chrono>
#include <string>
#include <vector>

namespace plenum {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Totals for named phases, in order of first use. Phases must not nest. They do not wait for a GPU, so there a
/// phase is charged with whatever its reductions wait for.
class Timers {
 public:
  struct Total {
    std::string name;
    double seconds = 0;
  };

  /// Times a phase until it goes out of scope, and marks it for Kokkos's profiling tools.
  class Phase {
   public:
    Phase(Timers& timers, const char* name);
    Phase(const Phase&) = delete;
    Phase& operator=(const Phase&) = delete;
    ~Phase();

   private:
    Timers& timers_;
    std::size_t index_ = 0;
    Stopwatch watch_;
  };

  [[nodiscard]] const std::vector<Total>& totals() const { return totals_; }

 private:
  std::vector<Total> totals_;
};

}  // namespace plenum
