#include <cmath>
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

// On a symmetric domain the second eigenvalue is repeated, and the best cut may lie between its vectors.
Bisection cut_spectrally(const Problem& problem, std::uint64_t seed) {
  constexpr Accuracy accuracy{0.05, 28};
  constexpr int directions = 4;
  const LocalGraph& graph = problem.graph;
  const Team alone;
  const auto first = lowest_pair(graph, alone, random_vector(graph.size(), seed), accuracy).vector;
  const auto second = lowest_pair(graph, alone, random_vector(graph.size(), ~seed), accuracy, &first).vector;
  Bisection best;
  std::vector<double> values(graph.size());
  for (int direction = 0; direction < directions; ++direction) {
    const double angle = std::acos(-1.0) * direction / directions;
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    for (int v = 0; v < graph.size(); ++v) values[v] = cosine * first[v] + sine * second[v];
    keep_better(best, refined(problem, split_at_median(graph, alone, values, problem.window)));
  }
  return best;
}

// The first graph of `branch_size` vertices or fewer is coarsened in several ways, and the best result goes on.
Bisection cut_multilevel(const Problem& problem, const Window& window, int branch_size, std::uint64_t seed) {
  constexpr int branches = 4;
  const LocalGraph& graph = problem.graph;
  if (graph.size() <= coarsest_size) return cut_spectrally(problem, seed);
  const bool branching = graph.size() <= branch_size;
  Bisection best;
  for (int branch = 0; branch < (branching ? branches : 1); ++branch) {
    seed = scramble(seed);
    const Grouping groups = coarse_groups(graph, graph.size() > branch_size && branch_size > 0 ? 0 : seed);
    Sides sides;
    {
      const LocalGraph coarse = contract(graph, groups);
      const Problem smaller{coarse, window.widened(coarse.heaviest())};
      sides = cut_multilevel(smaller, window, branching ? 0 : branch_size, ~seed).sides;
    }
    keep_better(best, refined(problem, project(sides, groups.of)));
  }
  return best;
}

}  // namespace

Sides bisect_refined(const LocalGraph& graph, const Window& window, std::uint64_t seed) {
  const Problem problem{graph, window};
  Sides sides = cut_multilevel(problem, window, graph.size() / 8, seed).sides;
  reconnect(problem, sides);
  return sides;
}

Sides bisect_purely(const LocalGraph& graph, const Window& window) {
  Sides sides = split_at_median(graph, {}, multilevel_fiedler(graph, median_accuracy).vector, window);
  refine({graph, window}, sides, Moves::balancing);
  return sides;
}

}  // namespace plenum::partition::detail
