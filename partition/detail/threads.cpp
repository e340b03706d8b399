#include <atomic>
#include <exception>
#include <plenum/core/runtime.hpp>
#include <plenum/partition/detail/threads.hpp>
#include <plenum/sparse/detail/parts.hpp>

namespace plenum::partition::detail {

using sparse::detail::for_each_part;

void for_each_run(int rows, const std::function<void(int, int)>& work) {
  for_each_part("plenum::partition::rows", sparse::detail::host_parts(rows),
                [&](int, int begin, int end) { work(begin, end); });
}

void for_each_task(int tasks, const std::function<void(int)>& work) {
  const int threads = std::min(tasks, thread_count());
  std::vector<std::exception_ptr> errors(threads);
  std::atomic<int> next{0};
  for_each_part("plenum::partition::tasks", {threads, 1}, [&](int thread, int, int) {
    try {
      for (int task = next++; task < tasks; task = next++) work(task);
    } catch (...) {
      errors[thread] = std::current_exception();
    }
  });
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace plenum::partition::detail
