#include <cmath>
#include <condition_variable>
#include <iterator>
#include <mutex>
#include <optional>
#include <plenum/partition/detail/bisect.hpp>
#include <plenum/partition/detail/recursion.hpp>
#include <plenum/partition/detail/threads.hpp>
#include <utility>

namespace plenum::partition::detail {
namespace {

struct Task {
  LocalGraph graph;
  /// Each vertex's number in the whole graph.
  Buffer<int> origins;
  PartRange parts;
};

struct Recursion {
  const Limits& limits;
  bool refined;
  int attempts;
  std::vector<int>& part_of;

  /// Bisects a graph, and returns the halves that are not yet single parts. The whole graph has no origins.
  [[nodiscard]] std::vector<Task> divide(const LocalGraph& graph, const Buffer<int>& origins, PartRange parts) const {
    const Window window = limits.window(graph.total(), parts.count);
    Sides sides = refined ? bisect_refined(graph, window, scramble(parts.first) + parts.count, attempts)
                          : bisect_purely(graph, window);
    if (std::count(sides.begin(), sides.end(), sides[0]) == graph.size()) sides[0] ^= 1;
    const std::int64_t second = std::count(sides.begin(), sides.end(), 1);
    const std::array<std::int64_t, 2> sizes{graph.size() - second, second};
    const std::array<PartRange, 2> ranges = parts.split(sizes[0], sizes[1]);
    std::vector<Task> halves(2);
    Buffer<int> places(graph.size());
    for_each_task(2, [&](int side) {
      Buffer<int> members(sizes[side]);
      for (int v = 0, count = 0; v < graph.size(); ++v) {
        if (sides[v] == side) members[places[v] = count++] = v;
      }
      Task& half = halves[side];
      half.parts = ranges[side];
      if (half.parts.count > 1)
        half.graph = subgraph(graph, members, [&](int v) { return sides[v] == side ? places[v] : dropped; });
      for (int& v : members) {
        if (!origins.empty()) v = origins[v];
        if (half.parts.count == 1) part_of[v] = half.parts.first;
      }
      half.origins = std::move(members);
    });
    const auto is_finished = [](const Task& half) { return half.parts.count == 1; };
    halves.erase(std::remove_if(halves.begin(), halves.end(), is_finished), halves.end());
    return halves;
  }

  /// Takes a graph all the way, while it is in cache, or else returns its halves for any thread.
  [[nodiscard]] std::vector<Task> advance(Task task, bool all_the_way) const {
    std::vector<Task> left;
    left.push_back(std::move(task));
    do {
      const Task next = std::move(left.back());
      left.pop_back();
      for (Task& half : divide(next.graph, next.origins, next.parts)) left.push_back(std::move(half));
    } while (all_the_way && !left.empty());
    return left;
  }
};

/// Hands out the largest graph first, so that the threads run out of work together. The result does not depend on which
/// thread takes what.
class TaskPool {
 public:
  explicit TaskPool(std::vector<Task> tasks) : tasks_(std::move(tasks)) {}

  /// Each thread calls this. advance(task) returns the tasks that follow from it.
  template <class Advance>
  void work(const Advance& advance) {
    while (std::optional<Task> task = take()) {
      try {
        finish(advance(std::move(*task)));
      } catch (...) {
        finish({});
        throw;
      }
    }
  }

 private:
  std::optional<Task> take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !tasks_.empty() || busy_ == 0; });
    if (tasks_.empty()) return std::nullopt;
    // Of equals, the latest is likeliest to be in this thread's cache.
    const auto is_smaller = [](const Task& a, const Task& b) { return a.parts.count < b.parts.count; };
    const auto largest = std::max_element(tasks_.rbegin(), tasks_.rend(), is_smaller);
    std::optional<Task> task = std::move(*largest);
    tasks_.erase(std::next(largest).base());
    ++busy_;
    return task;
  }

  void finish(std::vector<Task> next) {
    const std::lock_guard lock(mutex_);
    std::move(next.begin(), next.end(), std::back_inserter(tasks_));
    --busy_;
    changed_.notify_all();
  }

  std::vector<Task> tasks_;
  int busy_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

// Several, where that takes little time. Cuts that balance two weights vary more, and get more.
int attempts_for(const LocalGraph& graph, PartRange parts) {
  const double affordable_vertices = graph.total()[1] > 0 ? 250000 : 50000;
  constexpr double most = 6;
  return static_cast<int>(std::clamp(affordable_vertices / graph.size() / std::log2(parts.count), 1.0, most));
}

std::vector<int> bisect_recursively(const LocalGraph& graph, PartRange parts, const Limits& limits, bool refined) {
  constexpr int tasks_per_thread = 16;
  const int threads = free_threads();
  std::vector<int> part_of(graph.size());
  const Recursion recursion{limits, refined, attempts_for(graph, parts), part_of};
  std::vector<Task> tasks = recursion.divide(graph, {}, parts);
  // While most threads would get no graph of their own, they all work on each in turn.
  while (!tasks.empty() && 4 * static_cast<int>(tasks.size()) <= threads) {
    for (Task& task : std::exchange(tasks, {})) {
      for (Task& half : recursion.advance(std::move(task), false)) tasks.push_back(std::move(half));
    }
  }
  TaskPool pool(std::move(tasks));
  for_each_task(threads, [&](int /*thread*/) {
    pool.work([&](Task task) {
      const bool all_the_way = threads == 1 || task.parts.count <= parts.count / (tasks_per_thread * threads);
      return recursion.advance(std::move(task), all_the_way);
    });
  });
  if (!refined) return part_of;
  for (int& part : part_of) part -= parts.first;
  if (parts.count > 2) refine_pairs(graph, parts.count, limits, part_of);
  reconnect_parts(graph, parts.count, limits, part_of);
  for (int& part : part_of) part += parts.first;
  return part_of;
}

// Whether most neighbours lie far apart in memory.
bool is_scattered(const LocalGraph& graph) {
  constexpr int far = 16384;
  constexpr int stride = 17;
  std::int64_t excess = 0;
  for (int v = 0; v < graph.size(); v += stride) {
    for (const Edge& edge : graph.row(v)) excess += std::abs(edge.to - v) > far ? 1 : -1;
  }
  return excess > 0;
}

Grouping breadth_first_numbers(const LocalGraph& graph) {
  Grouping numbers{std::vector<int>(graph.size(), dropped)};
  std::vector<int> queue(graph.size());
  const auto visit = [&](int v) {
    if (numbers.of[v] != dropped) return;
    queue[numbers.count] = v;
    numbers.of[v] = numbers.count++;
  };
  for (int start = 0, next = 0; start < graph.size(); ++start) {
    for (visit(start); next < numbers.count; ++next) {
      for (const Edge& edge : graph.row(queue[next])) visit(edge.to);
    }
  }
  return numbers;
}

}  // namespace

std::vector<int> partition_locally(const LocalGraph& graph, PartRange parts, const Limits& limits, bool refined) {
  if (parts.count == 1) return std::vector<int>(graph.size(), parts.first);
  if (!is_scattered(graph)) return bisect_recursively(graph, parts, limits, refined);
  const Grouping renumbered = breadth_first_numbers(graph);
  return project(bisect_recursively(contract(graph, renumbered), parts, limits, refined), renumbered.of);
}

}  // namespace plenum::partition::detail
