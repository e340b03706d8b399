// Refining a cut across ranks. One takes a band about it, of a fixed size or a rank's share of the graph.
#include <plenum/partition/detail/band.hpp>
#include <plenum/partition/detail/spread_graph.hpp>

namespace plenum::partition::detail {
namespace {

class SpreadBand {
 public:
  SpreadBand(const SpreadGraph& graph, const Sides& sides)
      : graph_(graph), local_(graph.local), sides_(graph.with_ghosts(sides)), in_band_(sides_.size()) {
    const Weights total = graph.over_ranks(Reduction::sum, local_.total());
    totals_ = {graph.over_ranks(Reduction::sum, weight_of_side_0(local_, sides)), total};
    add(totals_[1], totals_[0], -1);
  }

  /// Takes up to `room` vertices over all ranks, in layers from the cut.
  void take_layers(GlobalIndex room) {
    constexpr int layers = 4;
    std::vector<int> layer = boundary_of(local_, sides_);
    for (int depth = 1;; ++depth) {
      const std::size_t begin = members_.size();
      room -= take(layer, room);
      if (depth == layers || room <= 0) return;
      layer = next_layer(begin);
    }
  }

  /// For when the band has too little of a weight to restore the balance, or there is no cut.
  void take_ballast(const Window& window, GlobalIndex room) {
    std::vector<int> helpful;
    for (int v = 0; v < local_.size(); ++v) {
      Weights after = totals_[0];
      add(after, local_.weights[v], 2 * sides_[v] - 1);
      if (in_band_[v] == 0 && window.violation(after) < window.violation(totals_[0])) helpful.push_back(v);
    }
    take(helpful, room);
  }

  /// Returns how far the sides then are from the window.
  double refine(const Window& window, Moves moves, bool with_flows, Sides& sides) const {
    const Communicator& comm = graph_.comm();
    const int gatherer = graph_.gatherer();
    Route route{comm, {{gatherer, members_}}, {}};
    Mail<int> counts;
    if (!members_.empty()) counts[gatherer] = {static_cast<int>(members_.size())};
    for (const auto& [from, count] : comm.deliver(counts)) route.arrivals[from] = count[0];
    Band band(gathered_rows(gatherer), route.push(sides), totals_);
    double violation = 0;
    if (comm.rank() == gatherer) {
      const Problem problem = band.problem(window);
      detail::refine(problem, band.sides, moves);
      if (moves == Moves::any) {
        if (with_flows) refine_by_flows(problem, band.sides);
        reconnect(problem, band.sides);
      }
      violation = window.violation(weight_of_side_0(band.graph, band.sides));
    }
    route.pull_into(band.sides, sides);
    return comm.max(violation);
  }

 private:
  /// Takes the same fraction of each rank's vertices if there is no room for all. Returns how many were offered.
  GlobalIndex take(std::vector<int>& vertices, GlobalIndex room) {
    const GlobalIndex offered = graph_.comm().sum(static_cast<GlobalIndex>(vertices.size()));
    if (offered > room) {
      // Rounding up on every rank would give the gatherer a vertex from each.
      const auto taken_of = [&](GlobalIndex count) { return (count * room + offered - 1) / offered; };
      const auto own = static_cast<GlobalIndex>(vertices.size());
      const GlobalIndex before = graph_.comm().sum_before(own);
      vertices.resize(taken_of(before + own) - taken_of(before));
    }
    for (const int v : vertices) in_band_[v] = 1;
    members_.insert(members_.end(), vertices.begin(), vertices.end());
    return offered;
  }

  /// The neighbours of the members from `begin` on, and of other ranks' members.
  [[nodiscard]] std::vector<int> next_layer(std::size_t begin) {
    const std::vector<std::uint8_t> beyond = graph_.ghosts.fetch(in_band_.data());
    std::copy(beyond.begin(), beyond.end(), in_band_.begin() + local_.size());
    std::vector<int> layer;
    const auto reach = [&](int v) {
      if (v >= local_.size() || in_band_[v] != 0) return;
      in_band_[v] = 1;
      layer.push_back(v);
    };
    for (std::size_t k = begin; k < members_.size(); ++k) {
      for (const Edge& edge : local_.row(members_[k])) reach(edge.to);
    }
    for (const int v : graph_.ghosts.lent) {
      for (const Edge& edge : local_.row(v)) {
        if (edge.to >= local_.size() && in_band_[edge.to] != 0) reach(v);
      }
    }
    for (const int v : layer) in_band_[v] = 0;
    return layer;
  }

  [[nodiscard]] LocalGraph gathered_rows(int gatherer) const {
    const auto own = static_cast<int>(members_.size());
    const int anchors = graph_.comm().sum(own);
    auto number = static_cast<int>(graph_.comm().sum_before(own));
    Buffer<int> numbers(local_.size());
    for (const int v : members_) numbers[v] = number++;
    const auto number_of = [&](int v) { return in_band_[v] != 0 ? numbers[v] : anchors + sides_[v]; };
    const std::vector<int> beyond = graph_.ghosts.fetch_each(number_of);
    std::map<int, LocalGraph> rows;
    rows[gatherer] =
        subgraph(local_, members_, [&](int v) { return v < local_.size() ? number_of(v) : beyond[v - local_.size()]; });
    return deliver_rows(graph_.comm(), std::move(rows));
  }

  const SpreadGraph& graph_;
  const LocalGraph& local_;
  /// These two include the ghosts.
  Sides sides_;
  std::vector<std::uint8_t> in_band_;
  std::vector<int> members_;
  std::array<Weights, 2> totals_{};
};

}  // namespace

void refine_spread(const SpreadGraph& graph, const Window& window, Moves moves, bool with_flows, Sides& sides) {
  const GlobalIndex room = std::max(4 * small_size, graph.global_size() / graph.comm().size());
  const auto refine_band = [&](bool with_ballast) {
    SpreadBand band(graph, sides);
    band.take_layers(with_ballast ? room / 2 : room);
    if (with_ballast) band.take_ballast(window, room / 2);
    return band.refine(window, moves, with_flows, sides);
  };
  for (double violation = refine_band(false); violation > 0;) {
    const double left = refine_band(true);
    violation = left < violation ? left : 0;
  }
}

}  // namespace plenum::partition::detail
