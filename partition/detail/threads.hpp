// Host threads, behind calls that keep Kokkos out of the graph algorithms.
#pragma once
#include <functional>

namespace plenum::partition::detail {

/// Calls work(begin, end) on runs of the rows, on as many threads as have enough to do. It must not throw.
void for_each_run(int rows, const std::function<void(int, int)>& work);

/// Calls work(task) for each task, on whichever thread is free. A single task runs outside any parallel region.
void for_each_task(int tasks, const std::function<void(int)>& work);

}  // namespace plenum::partition::detail
