// Reconnecting finished parts. A stray piece joins a neighbouring part, which passes as much weight on to another, and
// so along a chain back to the part that lost it. The shortest chain that splits no part is found breadth first.
#include <map>
#include <plenum/partition/detail/bisect.hpp>
#include <plenum/partition/detail/recursion.hpp>
#include <set>

namespace plenum::partition::detail {
namespace {

using Members = std::vector<int>;

/// A part as it would be if the chain came this far.
struct Step {
  int part;
  Members members;
  /// The step before, and what its part is left with.
  int previous;
  Members left_behind;
};

Members united(Members first, const Members& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Mender {
 public:
  Mender(const LocalGraph& graph, const Limits& limits, int parts, std::vector<int>& part_of)
      : graph_(graph),
        limits_(limits),
        part_of_(part_of),
        members_(parts),
        places_(graph.size(), dropped),
        work_left_(std::int64_t{8} * graph.size() + 1000000) {
    for (int v = 0; v < graph.size(); ++v) members_[part_of[v]].push_back(v);
  }

  /// Rids a part of one of its pieces, the smallest that can go. Returns whether it did.
  bool shed_piece(int part) {
    const std::int64_t work_before = work_left_;
    const Members members = members_[part];
    const Grouping found = pieces_of(graph_on(members), Sides(members.size()));
    if (found.count == 1) return false;
    std::vector<Members> pieces(found.count);
    for (std::size_t k = 0; k < members.size(); ++k) pieces[found.of[k]].push_back(members[k]);
    std::stable_sort(pieces.begin(), pieces.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
    for (std::size_t stray = 0; stray < pieces.size() && work_left_ > 0; ++stray) {
      if (parts_touching(pieces[stray], part).empty()) continue;
      Members rest;
      for (std::size_t k = 0; k < pieces.size(); ++k) {
        if (k != stray) rest.insert(rest.end(), pieces[k].begin(), pieces[k].end());
      }
      if (!pass_on(part, pieces[stray], rest)) continue;
      work_left_ = work_before;
      return true;
    }
    return false;
  }

 private:
  [[nodiscard]] Weights weight_of(const Members& members) const {
    Weights sum{};
    for (const int v : members) add(sum, graph_.weights[v]);
    return sum;
  }

  LocalGraph graph_on(const Members& members) {
    for (std::size_t k = 0; k < members.size(); ++k) places_[members[k]] = static_cast<int>(k);
    LocalGraph part = subgraph(graph_, members, [&](int v) { return places_[v]; });
    for (const int v : members) places_[v] = dropped;
    work_left_ -= part.size();
    return part;
  }

  /// By falling weight of the edges to them.
  [[nodiscard]] std::vector<int> parts_touching(const Members& members, int own) const {
    std::map<int, double> contacts;
    for (const int v : members) {
      for (const Edge& edge : graph_.row(v)) {
        if (part_of_[edge.to] != own) contacts[part_of_[edge.to]] += edge.weight;
      }
    }
    std::vector<int> parts;
    parts.reserve(contacts.size());
    for (const auto& contact : contacts) parts.push_back(contact.first);
    std::stable_sort(parts.begin(), parts.end(), [&](int a, int b) { return contacts[a] > contacts[b]; });
    return parts;
  }

  /// What a step's part may keep: no less than it had, and little enough that `owed` goes on.
  [[nodiscard]] Window window_of(const Step& step, const Weights& owed) const {
    const Weights now = weight_of(step.members);
    Window window;
    window.low = weight_of(members_[step.part]);
    for (int c = 0; c < 2; ++c) {
      window.high[c] = std::min(std::max(limits_.most[c], window.low[c]), now[c] - owed[c]);
      window.scale[c] = 1 / static_cast<double>(std::max<std::int64_t>(1, limits_.most[c]));
    }
    return window;
  }

  /// Adds the step to another part, if the one `from` can get within its window by moves that split neither.
  bool try_step(std::vector<Step>& steps, int from, Window window, int to, const Members& receivers, bool afresh) {
    const Members both = united(steps[from].members, receivers);
    const LocalGraph graph = graph_on(both);
    window.fraction = window.scaled(window.low) / window.scaled(graph.total());
    Sides sides(both.size(), 1);
    std::fill_n(sides.begin(), steps[from].members.size(), 0);
    const int pieces = pieces_of(graph, sides).count;
    if (refine({graph, window}, sides, Moves::connected).violation > 0) {
      if (!afresh) return false;
      constexpr int cost_of_bisection = 4;
      work_left_ -= cost_of_bisection * graph.size() + 100;
      sides = bisect_refined(graph, window, work_left_);
      const bool one_sided = std::count(sides.begin(), sides.end(), sides[0]) == graph.size();
      if (one_sided || window.violation(weight_of_side_0(graph, sides)) > 0 || pieces_of(graph, sides).count > pieces)
        return false;
    }
    Step next{to, {}, from, {}};
    for (std::size_t k = 0; k < both.size(); ++k) (sides[k] == 0 ? next.left_behind : next.members).push_back(both[k]);
    steps.push_back(std::move(next));
    return true;
  }

  bool pass_on(int loser, const Members& stray, const Members& rest) {
    const Weights had = weight_of(members_[loser]);
    Weights owed = weight_of(rest);
    for (int c = 0; c < 2; ++c) owed[c] = std::max<std::int64_t>(0, std::min(limits_.least[c], had[c]) - owed[c]);
    std::vector<Step> steps;
    std::set<int> reached{loser};
    for (const int part : parts_touching(stray, loser)) {
      steps.push_back({part, united(members_[part], stray), dropped, {}});
      reached.insert(part);
    }
    const std::vector<int> beside_rest = parts_touching(rest, loser);
    const std::int64_t give_up_at =
        std::max<std::int64_t>(0, work_left_ - 200 * static_cast<std::int64_t>(members_[loser].size()) - 20000);
    for (int at = 0; at < static_cast<int>(steps.size()) && work_left_ > give_up_at; ++at) {
      const int part = steps[at].part;
      const Window window = window_of(steps[at], owed);
      const bool is_last = window.violation(weight_of(steps[at].members)) == 0;
      const bool closes = !is_last && std::count(beside_rest.begin(), beside_rest.end(), part) > 0 &&
                          try_step(steps, at, window, loser, rest, true);
      if (is_last || closes) {
        settle(loser, rest);
        follow(steps, closes ? static_cast<int>(steps.size()) - 1 : at);
        return true;
      }
      for (const int next : parts_touching(steps[at].members, part)) {
        if (reached.count(next) == 0 && try_step(steps, at, window, next, members_[next], false)) reached.insert(next);
      }
    }
    return false;
  }

  void settle(int part, const Members& members) {
    members_[part] = members;
    for (const int v : members) part_of_[v] = part;
  }

  void follow(const std::vector<Step>& steps, int last) {
    settle(steps[last].part, steps[last].members);
    for (int at = last; steps[at].previous != dropped; at = steps[at].previous)
      settle(steps[steps[at].previous].part, steps[at].left_behind);
  }

  const LocalGraph& graph_;
  const Limits& limits_;
  std::vector<int>& part_of_;
  std::vector<Members> members_;
  std::vector<int> places_;
  /// In vertices looked at in vain. Some parts cannot be connected, and the search must not try for ever.
  std::int64_t work_left_;
};

}  // namespace

void reconnect_parts(const LocalGraph& graph, int parts, const Limits& limits, std::vector<int>& part_of) {
  const Grouping pieces = pieces_of(graph, part_of);
  if (pieces.count == parts) return;
  std::vector<int> counts(parts);
  for (int v = 0, piece = 0; v < graph.size(); ++v) {
    if (pieces.of[v] != piece) continue;
    ++piece;
    ++counts[part_of[v]];
  }
  Mender mender(graph, limits, parts, part_of);
  for (bool progress = true; progress;) {
    progress = false;
    for (int part = 0; part < parts; ++part) {
      for (; counts[part] > 1 && mender.shed_piece(part); --counts[part]) progress = true;
    }
  }
}

}  // namespace plenum::partition::detail
