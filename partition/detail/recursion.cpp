#include <iterator>
#include <numeric>
#include <plenum/partition/detail/bisect.hpp>
#include <plenum/partition/detail/recursion.hpp>
#include <plenum/partition/detail/threads.hpp>

namespace plenum::partition::detail {
namespace {

struct Task {
  LocalGraph graph;
  /// Each vertex's number in the whole graph.
  std::vector<int> origins;
  PartRange parts;
};

struct Recursion {
  const Limits& limits;
  bool refined;
  std::vector<int>& part_of;

  /// Bisects a graph, and returns the halves that are not yet single parts.
  [[nodiscard]] std::vector<Task> divide(const LocalGraph& graph, const std::vector<int>& origins, PartRange parts,
                                         bool threaded) const {
    const Window window = limits.window(graph.total(), parts.count);
    Sides sides = refined ? bisect_refined(graph, window, scramble(parts.first) + parts.count)
                          : bisect_purely(graph, window, threaded);
    if (std::count(sides.begin(), sides.end(), sides[0]) == graph.size()) sides[0] ^= 1;
    std::array<std::vector<int>, 2> members;
    std::vector<int> places(graph.size());
    for (int v = 0; v < graph.size(); ++v) {
      places[v] = static_cast<int>(members[sides[v]].size());
      members[sides[v]].push_back(v);
    }
    const auto ranges =
        parts.split(static_cast<std::int64_t>(members[0].size()), static_cast<std::int64_t>(members[1].size()));
    std::vector<Task> halves;
    for (int side = 0; side < 2; ++side) {
      if (ranges[side].count == 1) {
        for (const int v : members[side]) part_of[origins[v]] = ranges[side].first;
      } else {
        const auto index_of = [&](int v) { return sides[v] == side ? places[v] : dropped; };
        halves.push_back({subgraph(graph, members[side], index_of), project(origins, members[side]), ranges[side]});
      }
    }
    return halves;
  }

  /// Takes a small graph all the way, while it is in cache. Of a large one, returns the halves for any thread.
  [[nodiscard]] std::vector<Task> advance(Task task, bool threaded) const {
    constexpr int small_size = 8192;
    const bool small = task.graph.size() <= small_size;
    std::vector<Task> left;
    left.push_back(std::move(task));
    do {
      const Task next = std::move(left.back());
      left.pop_back();
      for (Task& half : divide(next.graph, next.origins, next.parts, threaded)) left.push_back(std::move(half));
    } while (small && !left.empty());
    return left;
  }
};

std::vector<int> bisect_recursively(const LocalGraph& graph, PartRange parts, const Limits& limits, bool refined) {
  std::vector<int> part_of(graph.size());
  const Recursion recursion{limits, refined, part_of};
  std::vector<int> origins(graph.size());
  std::iota(origins.begin(), origins.end(), 0);
  for (std::vector<Task> tasks = recursion.divide(graph, origins, parts, true); !tasks.empty();) {
    const int count = static_cast<int>(tasks.size());
    std::vector<std::vector<Task>> left(count);
    for_each_task(count, [&](int i) { left[i] = recursion.advance(std::move(tasks[i]), count == 1); });
    tasks.clear();
    for (std::vector<Task>& some : left) std::move(some.begin(), some.end(), std::back_inserter(tasks));
  }
  return part_of;
}

// Whether most neighbours lie far apart in memory.
bool is_scattered(const LocalGraph& graph) {
  constexpr int far = 16384;
  std::size_t distant = 0;
  for (int v = 0; v < graph.size(); ++v) {
    for (const Edge& edge : graph.row(v)) distant += std::abs(edge.to - v) > far ? 1 : 0;
  }
  return distant > graph.edges.size() / 2;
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

std::vector<int> partition_locally(LocalGraph graph, PartRange parts, const Limits& limits, bool refined) {
  std::vector<int> part_of(graph.size(), parts.first);
  if (parts.count == 1) return part_of;
  Grouping renumbered;
  if (is_scattered(graph)) {
    renumbered = breadth_first_numbers(graph);
    graph = contract(graph, renumbered);
  }
  part_of = bisect_recursively(graph, parts, limits, refined);
  if (refined) refine_pairs(graph, parts, limits, part_of);
  if (renumbered.count > 0) part_of = project(part_of, renumbered.of);
  return part_of;
}

}  // namespace plenum::partition::detail
