#include <plenum/partition/detail/gain_queue.hpp>
#include <plenum/partition/detail/refine.hpp>

namespace plenum::partition::detail {
namespace {

class Refiner {
 public:
  Refiner(const Problem& problem, Sides& sides, Moves moves)
      : problem_(problem), graph_(problem.graph), sides_(sides), moves_(moves), states_(graph_.size()) {
    const Runs runs = Runs::for_threads(graph_.size());
    std::vector<std::vector<int>> at_cut(runs.count());
    runs.for_each([&](int run, int begin, int end) { at_cut[run] = start_states(begin, end); });
    for (const std::vector<int>& some : at_cut) boundary_.insert(boundary_.end(), some.begin(), some.end());
    for (const int v : boundary_) {
      for (const Edge& edge : graph_.row(v)) cut_ += sides[edge.to] > sides[v] ? edge.weight : 0;
    }
    weight_ = weight_of_side_0(graph_, sides);
  }

  [[nodiscard]] Score score() const { return {problem_.window.violation(weight_), cut_}; }

  /// Moves each vertex once at most, uphill too, and goes back to the best state. Returns whether that is a new one.
  bool pass() {
    start_pass();
    for (const int v : boundary_) {
      if (states_[v].crossings > 0) offer(v);
    }
    const std::size_t patience = std::min<std::size_t>(20 + boundary_.size() / 8, 500);
    const Score start = score();
    Score best = start;
    std::vector<int> moved;
    std::size_t kept = 0;
    while (moved.size() - kept < patience) {
      const int v = take_best();
      if (v == dropped) break;
      if (moves_ == Moves::connected && !may_leave(v)) continue;
      move<true>(v);
      moved.push_back(v);
      if (best < score()) continue;
      // An equal state is kept too, so that the next pass starts elsewhere on a plateau.
      best = score();
      kept = moved.size();
      if (moved.size() > 8 * patience && !(best < start)) break;
    }
    for (; moved.size() > kept; moved.pop_back()) move<false>(moved.back());
    return best < start;
  }

  /// Takes vertices from anywhere, the cheapest first, while that improves the balance.
  void force_balance() {
    while (score().violation > 0) {
      const double before = score().violation;
      start_pass();
      for (int v = 0; v < graph_.size(); ++v) {
        if (violation_after(v) < before) offer(v);
      }
      for (int v = take_best(); v != dropped && score().violation > 0; v = take_best()) {
        if (violation_after(v) < score().violation) move<true>(v);
      }
      if (score().violation == before) return;
    }
  }

 private:
  struct State {
    double gain;
    std::int64_t stamp;
    int crossings;
    std::int16_t moved_in_pass;
    bool listed;
  };

  /// Returns those of the vertices that are at the cut.
  std::vector<int> start_states(int begin, int end) {
    std::vector<int> at_cut;
    const std::uint8_t* sides = sides_.data();
    for (int v = begin; v < end; ++v) {
      double gain = 0;
      int crossings = 0;
      for (const Edge& edge : graph_.row(v)) {
        const int crosses = sides[edge.to] ^ sides[v];
        gain += static_cast<float>(2 * crosses - 1) * edge.weight;
        crossings += crosses;
      }
      states_[v] = {gain, 0, crossings, 0, crossings > 0};
      if (crossings > 0) at_cut.push_back(v);
    }
    return at_cut;
  }

  void start_pass() {
    ++pass_;
    for (GainQueue& queue : queues_) queue.clear();
  }

  void list(int v) {
    if (!states_[v].listed) boundary_.push_back(v);
    states_[v].listed = true;
  }

  void offer(int v) {
    State& state = states_[v];
    if (v >= problem_.movable() || state.moved_in_pass == pass_) return;
    const Weights& weight = graph_.weights[v];
    const bool second =
        weight[1] > 0 && problem_.window.scaled({0, weight[1]}) > problem_.window.scaled({weight[0], 0});
    state.stamp = ++stamp_;
    queues_[2 * sides_[v] + (second ? 1 : 0)].push({static_cast<float>(state.gain), v, stamp_});
  }

  [[nodiscard]] double violation_after(int v) const {
    Weights weight = weight_;
    add(weight, graph_.weights[v], 2 * sides_[v] - 1);
    return problem_.window.violation(weight);
  }

  /// The highest gain; but out of balance, a move that improves the balance comes first.
  int take_best() {
    const double violation = score().violation;
    GainQueue* best = nullptr;
    bool best_helps = false;
    for (GainQueue& queue : queues_) {
      while (!queue.empty() && queue.top().stamp != states_[queue.top().vertex].stamp) queue.pop();
      if (queue.empty()) continue;
      const bool helps = violation > 0 && violation_after(queue.top().vertex) < violation;
      if (best != nullptr && (helps == best_helps ? queue.top() < best->top() : best_helps)) continue;
      best = &queue;
      best_helps = helps;
    }
    if (best == nullptr) return dropped;
    const int v = best->top().vertex;
    best->pop();
    return v;
  }

  template <bool queued>
  void move(int v) {
    State& state = states_[v];
    add(weight_, graph_.weights[v], 2 * sides_[v] - 1);
    const int side = sides_[v] ^= 1;
    cut_ -= state.gain;
    state.gain = -state.gain;
    state.crossings = graph_.row(v).size() - state.crossings;
    state.moved_in_pass = pass_;
    list(v);
    for (const Edge& edge : graph_.row(v)) {
      State& other = states_[edge.to];
      const int change = sides_[edge.to] == side ? -1 : 1;
      other.gain += 2.0 * change * edge.weight;
      other.crossings += change;
      other.stamp = 0;
      if (!queued || other.crossings == 0) continue;
      list(edge.to);
      offer(edge.to);
    }
  }

  /// Whether a short search finds that v's neighbours on its side stay joined without it.
  bool may_leave(int v) {
    constexpr std::size_t longest_search = 100;
    marks_.resize(graph_.size());
    const std::int64_t wanted = ++stamp_;
    const std::int64_t seen = ++stamp_;
    std::vector<int> reached;
    int missing = 0;
    for (const Edge& edge : graph_.row(v)) {
      if (sides_[edge.to] != sides_[v] || marks_[edge.to] == wanted) continue;
      marks_[edge.to] = wanted;
      if (missing++ == 0) reached.push_back(edge.to);
    }
    if (missing-- == 0) return false;
    marks_[v] = marks_[reached[0]] = seen;
    for (std::size_t i = 0; missing > 0 && i < std::min(reached.size(), longest_search); ++i) {
      for (const Edge& edge : graph_.row(reached[i])) {
        if (sides_[edge.to] != sides_[v] || marks_[edge.to] == seen) continue;
        missing -= marks_[edge.to] == wanted ? 1 : 0;
        marks_[edge.to] = seen;
        reached.push_back(edge.to);
      }
    }
    return missing == 0;
  }

  const Problem& problem_;
  const LocalGraph& graph_;
  Sides& sides_;
  Moves moves_;
  Buffer<State> states_;
  /// Every vertex that has been at the cut.
  std::vector<int> boundary_;
  std::vector<std::int64_t> marks_;
  /// By side, and by which of its weights matters more to a vertex.
  std::array<GainQueue, 4> queues_;
  Weights weight_{};
  double cut_ = 0;
  std::int64_t stamp_ = 0;
  std::int16_t pass_ = 0;
};

}  // namespace

Score score_of(const Problem& problem, const Sides& sides) {
  double cut = 0;
  for (const int v : boundary_of(problem.graph, sides)) {
    for (const Edge& edge : problem.graph.row(v)) cut += sides[edge.to] > sides[v] ? edge.weight : 0;
  }
  return {problem.window.violation(weight_of_side_0(problem.graph, sides)), cut};
}

Score refine(const Problem& problem, Sides& sides, Moves moves) {
  Refiner refiner(problem, sides, moves);
  const auto improve = [&] {
    constexpr int max_passes = 8;
    for (int passes = 0; moves != Moves::balancing && passes < max_passes && refiner.pass();) ++passes;
  };
  improve();
  if (moves != Moves::connected && refiner.score().violation > 0) {
    refiner.force_balance();
    improve();
  }
  return refiner.score();
}

}  // namespace plenum::partition::detail
