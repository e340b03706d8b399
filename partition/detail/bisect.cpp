#include <cmath>
#include <plenum/partition/detail/band.hpp>
#include <plenum/partition/detail/bisect.hpp>
#include <plenum/partition/detail/matching.hpp>

namespace plenum::partition::detail {
namespace {

constexpr int coarsest_size = 60;

struct Bisection {
  Sides sides;
  Score score;
};

void keep_better(Bisection& best, Bisection other) {
  if (best.sides.empty() || other.score < best.score) best = std::move(other);
}

Bisection refined(const Problem& problem, Sides sides) {
  const Score score = refine(problem, sides, Moves::any);
  return {std::move(sides), score};
}

// On a symmetric domain eigenvalues are repeated, and the best cut may lie between their vectors. Where a periodic
// direction takes the lowest two, it may lie along the third.
Bisection cut_spectrally(const Problem& problem, std::uint64_t seed) {
  constexpr Accuracy accuracy{0.05, 28};
  constexpr int directions = 4;
  const LocalGraph& graph = problem.graph;
  const Team alone;
  std::vector<std::vector<double>> vectors;
  vectors.reserve(3);
  for (int k = 0; k < 3; ++k)
    vectors.push_back(lowest_pair(graph, alone, random_vector(graph.size(), seed + k), accuracy, vectors).vector);
  Bisection best;
  const auto try_along = [&](const std::vector<double>& values) {
    keep_better(best, refined(problem, split_at_median(graph, alone, values, problem.window)));
  };
  std::vector<double> values(graph.size());
  for (int direction = 0; direction < directions; ++direction) {
    const double angle = std::acos(-1.0) * direction / directions;
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    for (int v = 0; v < graph.size(); ++v) values[v] = cosine * vectors[0][v] + sine * vectors[1][v];
    try_along(values);
  }
  try_along(vectors[2]);
  return best;
}

/// Threads make the attempts.
Bisection best_of(int attempts, const std::function<Bisection(int)>& attempt) {
  std::vector<Bisection> results(attempts);
  for_each_task(attempts, [&](int k) { results[k] = attempt(k); });
  Bisection best;
  for (Bisection& result : results) keep_better(best, std::move(result));
  return best;
}

// Graphs above `branch_size` are coarsened in order, as the seed's lowest bit says. The first one below is coarsened in
// several random ways, and the best result goes on. With a size of 0, all are coarsened at random, once.
Bisection cut_multilevel(const Problem& problem, const Window& window, int branch_size, std::uint64_t seed) {
  constexpr int branches = 4;
  const LocalGraph& graph = problem.graph;
  if (graph.size() <= coarsest_size) return cut_spectrally(problem, seed);
  const bool branching = graph.size() <= branch_size;
  return best_of(branching ? branches : 1, [&](int branch) {
    const std::uint64_t own_seed = scramble(seed + branch);
    const Grouping groups = coarse_groups(graph, branching || branch_size == 0 ? own_seed : seed % 2);
    Sides sides;
    {
      const LocalGraph coarse = contract(graph, groups);
      const Problem smaller{coarse, window.widened(coarse.heaviest())};
      sides = cut_multilevel(smaller, window, branching ? 0 : branch_size, own_seed / 2 * 2 + seed % 2).sides;
    }
    return refined(problem, project(sides, groups.of));
  });
}

}  // namespace

Sides bisect_refined(const LocalGraph& graph, const Window& window, std::uint64_t seed, int attempts) {
  const Problem problem{graph, window};
  const auto attempt = [&](int k) {
    Sides sides = cut_multilevel(problem, window, k < 2 ? graph.size() / 16 : 0, 2 * scramble(seed) + k).sides;
    refine_by_flows(problem, sides);
    reconnect(problem, sides);
    const Score score = attempts > 1 ? score_of(problem, sides) : Score();
    return Bisection{std::move(sides), score};
  };
  return best_of(attempts, attempt).sides;
}

Sides bisect_purely(const LocalGraph& graph, const Window& window) {
  Sides sides = split_at_median(graph, {}, multilevel_fiedler(graph, median_accuracy).vector, window);
  refine({graph, window}, sides, Moves::balancing);
  return sides;
}

}  // namespace plenum::partition::detail
