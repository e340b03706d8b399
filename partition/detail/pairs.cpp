// Two neighbouring parts are a bisection of their union, and pairs with no part in common can go to separate threads.
#include <map>
#include <plenum/partition/detail/bisect.hpp>
#include <plenum/partition/detail/recursion.hpp>
#include <plenum/partition/detail/threads.hpp>

namespace plenum::partition::detail {
namespace {

using Pair = std::array<int, 2>;

class PairRefiner {
 public:
  PairRefiner(const LocalGraph& graph, const Limits& limits, PartRange parts, const std::vector<int>& part_of)
      : graph_(graph), limits_(limits), homes_(graph.size()), members_(parts.count) {
    for (int v = 0; v < graph.size(); ++v) settle(v, part_of[v] - parts.first);
  }

  void sweep(std::uint64_t seed) {
    for (const std::vector<Pair>& round : rounds()) {
      std::vector<Sides> results(round.size());
      for_each_task(static_cast<int>(round.size()), [&](int i) { results[i] = improve(round[i], seed); });
      for (std::size_t i = 0; i < round.size(); ++i) {
        if (results[i].empty()) continue;
        const std::vector<int> vertices = joined(round[i]);
        for (const int part : round[i]) members_[part].clear();
        for (std::size_t k = 0; k < vertices.size(); ++k) settle(vertices[k], round[i][results[i][k]]);
      }
    }
  }

  [[nodiscard]] int part(int v) const { return homes_[v].part; }

 private:
  struct Home {
    int part;
    int place;
  };

  void settle(int v, int part) {
    homes_[v] = {part, static_cast<int>(members_[part].size())};
    members_[part].push_back(v);
  }

  [[nodiscard]] std::vector<int> joined(const Pair& pair) const {
    std::vector<int> vertices = members_[pair[0]];
    vertices.insert(vertices.end(), members_[pair[1]].begin(), members_[pair[1]].end());
    return vertices;
  }

  /// The pairs with a large enough share of a part's boundary, in rounds in which no part comes twice.
  [[nodiscard]] std::vector<std::vector<Pair>> rounds() const {
    constexpr double least_share = 0.04;
    std::vector<std::vector<Pair>> all;
    std::vector<std::vector<bool>> busy;
    for (int own = 0; own < static_cast<int>(members_.size()); ++own) {
      std::map<int, double> contacts;
      double boundary = 0;
      for (const int v : members_[own]) {
        for (const Edge& edge : graph_.row(v)) {
          if (part(edge.to) == own) continue;
          boundary += edge.weight;
          if (part(edge.to) < own) contacts[part(edge.to)] += edge.weight;
        }
      }
      for (const auto& [other, contact] : contacts) {
        if (contact <= least_share * boundary || members_[own].size() + members_[other].size() == 2) continue;
        std::size_t round = 0;
        while (round < all.size() && (busy[round][own] || busy[round][other])) ++round;
        if (round == all.size()) {
          all.emplace_back();
          busy.emplace_back(members_.size());
        }
        all[round].push_back({other, own});
        busy[round][own] = busy[round][other] = true;
      }
    }
    return all;
  }

  /// New sides for joined(pair), or none if no better ones were found.
  [[nodiscard]] Sides improve(const Pair& pair, std::uint64_t seed) const {
    const auto first_size = static_cast<int>(members_[pair[0]].size());
    const LocalGraph both = subgraph(graph_, joined(pair), [&](int v) {
      const Home home = homes_[v];
      if (home.part == pair[0]) return home.place;
      return home.part == pair[1] ? first_size + home.place : dropped;
    });
    const Problem problem{both, limits_.window(both.total(), 2)};
    Sides before(both.size(), 1);
    std::fill_n(before.begin(), first_size, 0);
    Sides sides = before;
    const double violation = refine(problem, sides, Moves::any).violation;
    const int strays = reconnect(problem, sides);
    if (strays > 0) {
      Sides afresh = bisect_refined(both, problem.window, seed);
      if (pieces_of(both, afresh).count - 2 < strays &&
          problem.window.violation(weight_of_side_0(both, afresh)) <= violation) {
        sides = std::move(afresh);
      } else if (strays > pieces_of(both, before).count - 2 &&
                 problem.window.violation(weight_of_side_0(both, before)) <= violation) {
        return {};
      }
    }
    const bool one_sided = std::count(sides.begin(), sides.end(), sides[0]) == both.size();
    if (one_sided || sides == before) return {};
    return sides;
  }

  const LocalGraph& graph_;
  const Limits& limits_;
  std::vector<Home> homes_;
  std::vector<std::vector<int>> members_;
};

}  // namespace

void refine_pairs(const LocalGraph& graph, PartRange parts, const Limits& limits, std::vector<int>& part_of) {
  constexpr int sweeps = 2;
  if (parts.count <= 2) return;
  PairRefiner refiner(graph, limits, parts, part_of);
  for (int sweep = 0; sweep < sweeps; ++sweep) refiner.sweep(sweep);
  for (int v = 0; v < graph.size(); ++v) part_of[v] = parts.first + refiner.part(v);
}

}  // namespace plenum::partition::detail
