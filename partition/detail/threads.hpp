// Host threads, behind calls that keep Kokkos out of the graph algorithms. Calls within a task stay on its thread.
#pragma once
#include <algorithm>
#include <cstdint>
#include <functional>

namespace plenum::partition::detail {

/// The rows from which two threads clearly beat one at a Lanczos step. docs/performance.md has the measurement.
inline constexpr int threading_threshold = 4096;

/// How many threads a call made here would have.
int free_threads();

/// Calls work(task) for each task, on whichever thread is free, and rethrows the error of the first task that has one.
/// A single task keeps all the threads for its own calls.
void for_each_task(int tasks, const std::function<void(int)>& work);

/// Consecutive rows, in runs of equal length.
struct Runs {
  int rows;
  int length;

  /// One run for each free thread that has enough to do.
  static Runs for_threads(int rows) {
    const int count = rows < threading_threshold ? 1 : std::min(free_threads(), 2 * (rows / threading_threshold));
    return {rows, std::max(1, (rows + count - 1) / count)};
  }
  [[nodiscard]] int count() const { return static_cast<int>((std::int64_t{rows} + length - 1) / length); }

  /// Calls work(run, begin, end) as tasks.
  template <class Work>
  void for_each(const Work& work) const {
    if (count() == 1) return work(0, 0, rows);
    for_each_task(count(),
                  [&](int run) { work(run, run * length, run * length + std::min(length, rows - run * length)); });
  }
};

/// Calls work(row) for each row, on as many threads as have enough to do.
template <class Work>
void for_each_row(int rows, const Work& work) {
  Runs::for_threads(rows).for_each([&](int /*run*/, int begin, int end) {
    for (int row = begin; row < end; ++row) work(row);
  });
}

}  // namespace plenum::partition::detail
