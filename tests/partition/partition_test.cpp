#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/partition/detail/band.hpp>
#include <plenum/partition/partition.hpp>
#include <random>

namespace plenum::partition {
namespace {

using testing::HasSubstr;

/// A whole graph on every rank, to deal out and to check results against.
struct Whole {
  explicit Whole(int size) : rows(size) {}

  void join(int a, int b, int weight = 1) { rows[a][b] = rows[b][a] = weight; }
  [[nodiscard]] int size() const { return static_cast<int>(rows.size()); }
  [[nodiscard]] int first(int rank) const { return size() * rank / comm.size(); }

  [[nodiscard]] Graph share() const {
    Graph graph;
    graph.weights_per_vertex = std::max(1, static_cast<int>(weights.size()));
    for (int v = first(comm.rank()); v < first(comm.rank() + 1); ++v) {
      for (const auto& [to, weight] : rows[v]) {
        graph.neighbours.push_back(to);
        graph.edge_weights.push_back(weight);
      }
      graph.offsets.push_back(static_cast<std::int64_t>(graph.neighbours.size()));
      for (const std::vector<int>& weight : weights) graph.vertex_weights.push_back(weight[v]);
    }
    return graph;
  }

  Communicator comm = Communicator::world();
  std::vector<std::map<int, int>> rows;
  /// [weight][vertex]
  std::vector<std::vector<int>> weights;
};

Whole grid(int nx, int ny, bool shuffled = false) {
  Whole whole(nx * ny);
  std::vector<int> number(whole.size());
  std::iota(number.begin(), number.end(), 0);
  if (shuffled) std::shuffle(number.begin(), number.end(), std::mt19937(1));
  for (int v = 0; v < whole.size(); ++v) {
    if (v % nx > 0) whole.join(number[v], number[v - 1]);
    if (v >= nx) whole.join(number[v], number[v - nx]);
  }
  return whole;
}

/// Partitions a graph, and measures the result without the library.
struct Outcome {
  Outcome(const Whole& whole, const Settings& settings) : part_of(whole.size()), parts(settings.parts) {
    const Graph graph = whole.share();
    const std::vector<int> own = partition_graph(whole.comm, graph, settings);
    std::copy(own.begin(), own.end(), part_of.begin() + whole.first(whole.comm.rank()));
    whole.comm.reduce(Reduction::sum, part_of.data(), whole.size());
    std::vector<int> pieces(parts);
    std::vector<bool> seen(whole.size());
    for (int start = 0; start < whole.size(); ++start) {
      if (seen[start]) continue;
      ++pieces.at(part_of[start]);
      seen[start] = true;
      for (std::vector<int> stack{start}; !stack.empty();) {
        const int v = stack.back();
        stack.pop_back();
        for (const auto& [to, weight] : whole.rows[v]) {
          if (part_of[to] > part_of[v]) cut += weight;
          if (part_of[to] != part_of[v] || seen[to]) continue;
          seen[to] = true;
          stack.push_back(to);
        }
      }
    }
    EXPECT_THAT(pieces, testing::Each(testing::Gt(0))) << "a part is empty";
    disconnected = parts - static_cast<int>(std::count(pieces.begin(), pieces.end(), 1));
    reported = measure(whole.comm, graph, own, parts);
    EXPECT_EQ(reported.cut, cut);
    EXPECT_EQ(reported.disconnected_parts, disconnected);
  }

  /// The lightest and the heaviest part.
  [[nodiscard]] std::pair<int, int> extremes(const std::vector<int>& weight = {}) const {
    std::vector<int> sums(parts);
    for (std::size_t v = 0; v < part_of.size(); ++v) sums[part_of[v]] += weight.empty() ? 1 : weight[v];
    return {*std::min_element(sums.begin(), sums.end()), *std::max_element(sums.begin(), sums.end())};
  }
  [[nodiscard]] int range(const std::vector<int>& weight = {}) const {
    return extremes(weight).second - extremes(weight).first;
  }

  std::vector<std::int64_t> part_of;
  int parts;
  std::int64_t cut = 0;
  int disconnected = 0;
  Quality reported;
};

TEST(Fiedler, MatchesTheClosedFormsOfPathsAndGrids) {
  const double pi = std::acos(-1.0);
  for (const auto& [nx, ny] : {std::pair{2, 1}, {3, 1}, {50, 1}, {700, 1}, {12, 7}, {20, 20}, {120, 75}}) {
    const Whole whole = grid(nx, ny);
    const Eigenpair pair = fiedler_pair(whole.comm, whole.share());
    EXPECT_NEAR(pair.value / (2 - 2 * std::cos(pi / nx)), 1, 1e-6) << nx << " x " << ny;
    if (nx == ny) continue;  // the vector is not unique
    double overlap = 0;
    int v = whole.first(whole.comm.rank());
    for (const double entry : pair.vector) overlap += entry * std::cos(pi * (v++ % nx + 0.5) / nx);
    EXPECT_NEAR(std::abs(whole.comm.sum(overlap)) / std::sqrt(nx * ny / 2.0), 1, 1e-8) << nx << " x " << ny;
  }
}

TEST(GraphPartition, PureBisectionCutsAStripStraightAcross) {
  for (const bool shuffled : {false, true}) {
    const Outcome outcome(grid(240, 40, shuffled), {4, 0, false});
    EXPECT_EQ(outcome.cut, 3 * 40);
    EXPECT_EQ(outcome.range(), 0);
  }
}

TEST(GraphPartition, CutsAGridNearlyAsWellAsSquaresDo) {
  for (const bool shuffled : {false, true}) {
    const Outcome outcome(grid(140, 140, shuffled), {16});
    EXPECT_LE(outcome.cut, 1.2 * 6 * 140);
    EXPECT_EQ(outcome.range(), 0);
    EXPECT_EQ(outcome.disconnected, 0);
  }
}

TEST(GraphPartition, MakesAnyNumberOfConnectedPartsWithinOneVertex) {
  const Whole whole = grid(23, 17);
  for (const int parts : {1, 2, 3, 5, 7, 12, 37, 391}) {
    const Outcome outcome(whole, {parts});
    EXPECT_LE(outcome.range(), 1) << parts;
    EXPECT_EQ(outcome.disconnected, 0) << parts;
  }
}

TEST(GraphPartition, ConnectsPartsOfTwoAndThreeVertices) {
  const Whole whole = grid(18, 14, true);
  for (const int parts : {84, 100, 126}) {
    const Outcome outcome(whole, {parts});
    EXPECT_LE(outcome.range(), 1) << parts;
    EXPECT_EQ(outcome.disconnected, 0) << parts;
  }
}

TEST(GraphPartition, PutsTheLargerPartsLast) {
  const Outcome outcome(grid(23, 17), {12});
  for (int part = 0; part < 12; ++part)
    EXPECT_EQ(std::count(outcome.part_of.begin(), outcome.part_of.end(), part), part < 5 ? 32 : 33) << part;
}

TEST(GraphPartition, FindsTheStraightCutsOfALargeShuffledStrip) {
  const Outcome outcome(grid(300, 50, true), {3});
  EXPECT_EQ(outcome.cut, 2 * 50);
  EXPECT_EQ(outcome.range(), 0);
}

TEST(LeastCut, MatchesASearchOfEveryCut) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 100; ++trial) {
    const int size = 3 + trial % 8;
    Whole whole(size);
    for (int edge = 0; edge < 2 * size; ++edge) {
      const auto a = static_cast<int>(random() % size);
      whole.join(a, (a + 1 + static_cast<int>(random() % (size - 1))) % size, static_cast<int>(random() % 5));
    }
    detail::LocalGraph graph;
    for (const auto& row : whole.rows) {
      for (const auto& [to, weight] : row) graph.edges.push_back({to, static_cast<float>(weight)});
      graph.end_row({1, 0});
    }
    const detail::Problem problem{graph, {}, 2};
    detail::Sides sides(size, 1);
    double least = 1e9;
    for (int bits = 0; bits < 1 << (size - 2); ++bits) {
      for (int v = 0; v < size - 1; ++v) sides[v] = bits >> v & 1;
      least = std::min(least, score_of(problem, sides).cut);
    }
    sides = least_cut(problem);
    EXPECT_EQ(score_of(problem, sides).cut, least) << trial;
    EXPECT_EQ(sides[size - 1] - sides[size - 2], 1) << trial;
  }
}

TEST(GraphPartition, KeepsToTheImbalanceAndAvoidsHeavyEdges) {
  Whole whole(100);
  for (int v = 1; v < 100; ++v) whole.join(v - 1, v, v == 54 ? 1 : 9);
  const Outcome loose(whole, {2, 0.1});
  EXPECT_EQ(loose.cut, 1);
  EXPECT_NEAR(loose.reported.imbalance, 0.08, 1e-12);
  EXPECT_EQ(Outcome(whole, {2, 0.05}).cut, 9);
}

TEST(GraphPartition, BalancesVertexWeights) {
  Whole whole = grid(40, 30);
  std::mt19937 random(2);
  whole.weights.emplace_back();
  for (int v = 0; v < whole.size(); ++v) whole.weights[0].push_back(static_cast<int>(random() % 10));
  EXPECT_LE(Outcome(whole, {11}).range(whole.weights[0]), 9);
  const int total = std::accumulate(whole.weights[0].begin(), whole.weights[0].end(), 0);
  EXPECT_LE(Outcome(whole, {11, 0.03}).extremes(whole.weights[0]).second, 1.03 * total / 11);
}

TEST(GraphPartition, BalancesTwoRegionsEachWithinOneVertex) {
  Whole whole = grid(110, 90);
  whole.weights.resize(2);
  for (int v = 0; v < whole.size(); ++v) {
    whole.weights[0].push_back(v % 110 < 85 ? 1 : 0);
    whole.weights[1].push_back(1 - whole.weights[0].back());
  }
  for (const bool refine : {true, false}) {
    const Outcome outcome(whole, {7, 0, refine});
    EXPECT_LE(outcome.range(whole.weights[0]), 1);
    EXPECT_LE(outcome.range(whole.weights[1]), 1);
  }
}

TEST(GraphPartition, SeparatesComponentsWithoutCuttingThem) {
  Whole whole(400);
  for (int v = 4; v < 400; ++v) whole.join(v, v - 4);
  EXPECT_EQ(Outcome(whole, {4}).cut, 0);
}

TEST(GraphPartition, BalancesLargeGraphsThatHaveNoPairsToMerge) {
  Whole whole(9001);
  EXPECT_LE(Outcome(whole, {5}).range(), 1);
  for (int v = 1; v < whole.size(); ++v) whole.join(0, v);
  EXPECT_LE(Outcome(whole, {5}).range(), 1);
}

TEST(GraphPartition, BalancesRandomGraphsAndLeavesNoPartEmpty) {
  std::mt19937 random(3);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 40; ++trial) {
    Whole whole(1 + below(trial < 10 ? 4 : 150));
    for (int edges = below(3 * whole.size()); edges > 0; --edges) {
      const int a = below(whole.size());
      const int b = below(whole.size());
      if (a != b) whole.join(a, b, below(5));
    }
    const Settings settings{1 + below(whole.size()), 0, trial % 2 == 0};
    EXPECT_LE(Outcome(whole, settings).range(), 1) << trial;
    whole.weights.emplace_back();
    for (int v = 0; v < whole.size(); ++v) whole.weights[0].push_back(below(4) == 0 ? below(1000) : 0);
    EXPECT_GE(Outcome(whole, settings).extremes().first, 1) << trial;
  }
}

TEST(GraphPartition, RefusesBadInputOnEveryRank) {
  const auto refusal = [](const Whole& whole, const Settings& settings) -> std::string {
    try {
      partition_graph(whole.comm, whole.share(), settings);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  };
  Whole whole = grid(3, 2);
  EXPECT_THAT(refusal(whole, {7}), HasSubstr("7 parts of 6 vertices"));
  EXPECT_THAT(refusal(whole, {0}), HasSubstr("0 parts"));
  EXPECT_THAT(refusal(whole, {2, std::nan("")}), HasSubstr("imbalance"));
  whole.rows[0][5] = 1;
  EXPECT_THAT(refusal(whole, {2}), HasSubstr("vertex 5 does not list 0"));
  whole.join(0, 5, -1);
  EXPECT_THAT(refusal(whole, {2}), HasSubstr("negative weight"));
}

}  // namespace
}  // namespace plenum::partition
