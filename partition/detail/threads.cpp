#include <atomic>
#include <exception>
#include <plenum/core/runtime.hpp>
#include <plenum/partition/detail/buffer.hpp>
#include <plenum/partition/detail/threads.hpp>
#include <plenum/sparse/detail/parts.hpp>

namespace plenum::partition::detail {
namespace {

thread_local bool within_task = false;

}  // namespace

int free_threads() { return within_task ? 1 : thread_count(); }

void for_each_task(int tasks, const std::function<void(int)>& work) {
  const int threads = std::min(tasks, free_threads());
  if (threads <= 1) {
    for (int task = 0; task < tasks; ++task) work(task);
    return;
  }
  std::vector<std::pair<int, std::exception_ptr>> errors(threads, {tasks, nullptr});
  // Each thread starts with the task of its own number, and so finds the rows of a repeated loop in its cache.
  std::atomic<int> next{threads};
  sparse::detail::for_each_part("plenum::partition::tasks", {threads, 1}, [&](int thread, int, int) {
    within_task = true;
    int task = thread;
    try {
      for (; task < tasks; task = next++) work(task);
    } catch (...) {
      errors[thread] = {task, std::current_exception()};
    }
    within_task = false;
  });
  const auto first = std::min_element(errors.begin(), errors.end(), [](auto& a, auto& b) { return a.first < b.first; });
  if (first->second) std::rethrow_exception(first->second);
}

void prefer_large_pages(void* data, std::size_t bytes) { prefer_huge_pages(data, bytes); }

void touch_pages(void* data, std::size_t bytes) {
  constexpr std::size_t page = 4096;
  prefer_huge_pages(data, bytes);
  for_each_row(static_cast<int>(bytes / page), [&](int number) { static_cast<char*>(data)[number * page] = 0; });
}

}  // namespace plenum::partition::detail
