// The least cut between a band's anchors, by push and relabel (Goldberg and Tarjan, 1988). It flattens terraces that
// are too wide for moves of single vertices.
#include <limits>
#include <plenum/partition/detail/band.hpp>

namespace plenum::partition::detail {
namespace {

class Network {
 public:
  explicit Network(const LocalGraph& graph)
      : size_(graph.size()), source_(size_ - 2), sink_(size_ - 1), offsets_(graph.offsets), excess_(size_) {
    arcs_.resize(graph.edges.size());
    next_arc_.assign(offsets_.begin(), offsets_.end() - 1);
    for (int v = 0; v < size_; ++v) {
      for (const Edge& edge : graph.row(v)) {
        if (edge.to < v) continue;
        const int forth = next_arc_[v]++;
        const int back = next_arc_[edge.to]++;
        arcs_[forth] = {edge.to, back, edge.weight};
        arcs_[back] = {v, forth, edge.weight};
      }
    }
  }

  /// Moves all that can reach the sink. What cannot is left where it is.
  void saturate() {
    for (auto k = offsets_[source_]; k < offsets_[source_ + 1]; ++k) push(source_, arcs_[k], arcs_[k].room);
    for (std::vector<int> active; measure_heights(), find_active(active);) {
      // Heights go stale, and measuring them again costs about as much as this many visits.
      for (std::size_t k = 0; k < active.size() && k < static_cast<std::size_t>(size_); ++k)
        discharge(active[k], active);
    }
  }

  /// The vertices that may be on the source's side of a least cut, in an order in which they may join it. Each number
  /// in `stops` is a count of them that makes such a cut.
  std::vector<int> sides_in_turn(std::vector<std::size_t>& stops) const {
    std::vector<int> order;
    std::vector<std::uint8_t> taken(size_);
    const auto take = [&](int v) {
      if (taken[v] == 0) order.push_back(v);
      taken[v] = 1;
    };
    std::size_t closed = 0;
    const auto close = [&] {
      for (; closed < order.size(); ++closed) {
        for (auto k = offsets_[order[closed]]; k < offsets_[order[closed] + 1]; ++k) {
          if (arcs_[k].room > 0) take(arcs_[k].to);
        }
      }
      stops.push_back(closed);
    };
    for (int v = 0; v < sink_; ++v) {
      if (v == source_ || excess_[v] > 0) take(v);
    }
    close();
    // NOLINTNEXTLINE(modernize-loop-convert): the order grows.
    for (std::size_t i = 0; i < order.size(); ++i) {
      for (auto k = offsets_[order[i]]; k < offsets_[order[i] + 1]; ++k) {
        if (taken[arcs_[k].to] != 0 || heights_[arcs_[k].to] < size_) continue;
        take(arcs_[k].to);
        close();
      }
    }
    return order;
  }

 private:
  struct Arc {
    int to;
    int reverse;
    double room;
  };

  void push(int from, Arc& arc, double amount) {
    arc.room -= amount;
    arcs_[arc.reverse].room += amount;
    excess_[from] -= amount;
    excess_[arc.to] += amount;
  }

  /// The steps from each vertex to the sink, or the size if there is no way.
  void measure_heights() {
    heights_.assign(size_, size_);
    heights_[sink_] = 0;
    by_height_.assign(1, sink_);
    for (std::size_t i = 0; i < by_height_.size(); ++i) {
      const int v = by_height_[i];
      for (auto k = offsets_[v]; k < offsets_[v + 1]; ++k) {
        const Arc& arc = arcs_[k];
        if (heights_[arc.to] < size_ || arcs_[arc.reverse].room <= 0 || arc.to == source_) continue;
        heights_[arc.to] = heights_[v] + 1;
        by_height_.push_back(arc.to);
      }
    }
  }

  /// The highest first, so that each gathers what those above it send.
  bool find_active(std::vector<int>& active) const {
    active.clear();
    std::copy_if(by_height_.rbegin(), by_height_.rend() - 1, std::back_inserter(active),
                 [&](int v) { return excess_[v] > 0; });
    return !active.empty();
  }

  void discharge(int v, std::vector<int>& active) {
    int lowest = size_;
    for (auto k = offsets_[v]; k < offsets_[v + 1]; ++k) {
      Arc& arc = arcs_[k];
      if (arc.room <= 0) continue;
      if (heights_[arc.to] >= heights_[v]) {
        lowest = std::min(lowest, heights_[arc.to]);
        continue;
      }
      if (excess_[arc.to] == 0 && arc.to != sink_) active.push_back(arc.to);
      push(v, arc, std::min(excess_[v], arc.room));
      if (excess_[v] == 0) return;
    }
    heights_[v] = std::min(size_, lowest + 1);
    if (heights_[v] < size_) active.push_back(v);
  }

  int size_;
  int source_;
  int sink_;
  const Buffer<std::int64_t>& offsets_;
  Buffer<Arc> arcs_;
  std::vector<int> next_arc_;
  std::vector<double> excess_;
  std::vector<int> heights_;
  std::vector<int> by_height_;
};

}  // namespace

Sides least_cut(const Problem& problem) {
  const LocalGraph& graph = problem.graph;
  Network network(graph);
  network.saturate();
  std::vector<std::size_t> stops;
  const std::vector<int> order = network.sides_in_turn(stops);
  Weights weight{};
  std::pair<double, std::size_t> best{std::numeric_limits<double>::infinity(), 0};
  std::size_t count = 0;
  for (const std::size_t stop : stops) {
    for (; count < stop; ++count) add(weight, graph.weights[order[count]]);
    best = std::min(best, {problem.window.violation(weight), stop});
  }
  Sides sides(graph.size(), 1);
  for (std::size_t k = 0; k < best.second; ++k) sides[order[k]] = 0;
  return sides;
}

}  // namespace plenum::partition::detail
