// A graph spread over ranks. Every call here is collective.
#pragma once
#include <optional>
#include <plenum/partition/detail/refine.hpp>
#include <plenum/partition/detail/share.hpp>
#include <plenum/sparse/detail/halo.hpp>

namespace plenum::partition::detail {

using sparse::detail::Ghosts;
using sparse::detail::rank_of;
using sparse::detail::row_id;
using sparse::detail::row_of;
using sparse::detail::RowId;

/// The most vertices of a graph that one rank takes whole.
inline constexpr GlobalIndex small_size = 8192;

struct SpreadGraph {
  LocalGraph local;
  Ghosts ghosts;

  [[nodiscard]] const Communicator& comm() const { return ghosts.comm; }
  [[nodiscard]] GlobalIndex global_size() const { return comm().sum(GlobalIndex{local.size()}); }
  [[nodiscard]] Weights over_ranks(Reduction how, Weights weights) const {
    comm().reduce(how, weights.data(), 2);
    return weights;
  }
  /// The rank that takes a small graph whole, or a band of this one. It changes from one graph to the next, so that
  /// none hears from the others at every level of every bisection.
  [[nodiscard]] int gatherer() const { return static_cast<int>(scramble(global_size()) % comm().size()); }
  /// Of one of this rank's vertices, or of a ghost. Not collective.
  [[nodiscard]] RowId id(int v) const {
    return v < local.size() ? row_id(comm().rank(), v) : ghosts.ids[v - local.size()];
  }
  /// This rank's values, followed by the ghosts'.
  template <class T>
  [[nodiscard]] std::vector<T> with_ghosts(std::vector<T> values) const {
    const std::vector<T> fetched = ghosts.fetch(values.data());
    values.insert(values.end(), fetched.begin(), fetched.end());
    return values;
  }
  /// Valid while this graph is.
  [[nodiscard]] Team team() const;
};

SpreadGraph spread(const Communicator& comm, Share share);
/// From a graph that has been checked. Its neighbours keep their places.
SpreadGraph spread(const Communicator& comm, const Graph& graph);

/// Where the vertices of a graph went. They arrive in the order of the ranks that sent them, and in their own.
struct Route {
  Communicator comm;
  /// By rank, the vertices that went there and how many came from there.
  Mail<int> departures;
  std::map<int, int> arrivals;

  /// The new vertices' values, from those of the old ones.
  template <class T>
  [[nodiscard]] std::vector<T> push(const std::vector<T>& values) const {
    Mail<T> mail;
    for (const auto& [to, vertices] : departures) mail[to] = project(values, vertices);
    std::vector<T> pushed;
    for (const auto& [from, some] : comm.deliver(mail)) pushed.insert(pushed.end(), some.begin(), some.end());
    return pushed;
  }
  /// The reverse, for those of the old vertices that went.
  template <class T>
  void pull_into(const std::vector<T>& values, std::vector<T>& pulled) const {
    Mail<T> mail;
    auto next = values.begin();
    for (const auto& [from, count] : arrivals) {
      mail[from].assign(next, next + count);
      next += count;
    }
    for (const auto& [to, some] : comm.deliver(mail)) {
      const std::vector<int>& vertices = departures.at(to);
      for (std::size_t k = 0; k < some.size(); ++k) pulled[vertices[k]] = some[k];
    }
  }
  /// The same if all went.
  template <class T>
  [[nodiscard]] std::vector<T> pull(const std::vector<T>& values) const {
    std::size_t size = 0;
    for (const auto& [to, vertices] : departures) size += vertices.size();
    std::vector<T> pulled(size);
    pull_into(values, pulled);
    return pulled;
  }
};

/// Fills in the route that takes each vertex to its rank, and returns their new places.
std::vector<RowId> plan_route(const std::vector<int>& ranks, Route& route);

struct Moved {
  SpreadGraph graph;
  Route route;
  /// The new place of each old vertex and ghost, among the old ranks.
  std::vector<RowId> targets;
};

/// Sends each vertex to a rank. If `first_upper_rank` is not 0, the ranks from there on get a communicator of their
/// own, and the edges between the two groups are dropped.
Moved move_vertices(const SpreadGraph& graph, const std::vector<int>& ranks, int first_upper_rank = 0);

/// One rank takes the whole graph, and finds a value for each vertex as work(whole). Returns this rank's values.
template <class Work>
auto on_one_rank(const SpreadGraph& graph, const Work& work) {
  const int gatherer = graph.gatherer();
  const Moved moved = move_vertices(graph, std::vector<int>(graph.local.size(), gatherer));
  decltype(work(graph.local)) values;
  if (graph.comm().rank() == gatherer) values = work(moved.graph.local);
  return moved.route.pull(values);
}

/// Joins the rows that the ranks send, in their order. This rank's own are not copied on the way.
LocalGraph deliver_rows(const Communicator& comm, std::map<int, LocalGraph> outgoing);

struct Coarsened {
  SpreadGraph graph;
  /// The vertices went this way, if some had to, and were then merged.
  std::optional<Route> route;
  std::vector<int> group_of;

  /// The fine vertices' values, from those of the coarse ones.
  template <class T>
  [[nodiscard]] std::vector<T> pull(const std::vector<T>& values) const {
    return route ? route->pull(project(values, group_of)) : project(values, group_of);
  }
};

/// About half as many vertices, by merging neighbours.
Coarsened coarsen(const SpreadGraph& graph);

/// The Fiedler vector, found on a coarsened graph and improved on each finer one.
Eigenpair spread_fiedler(const SpreadGraph& graph, Accuracy accuracy);

/// Improves a cut by refining a band about it on one rank.
void refine_spread(const SpreadGraph& graph, const Window& window, Moves moves, bool with_flows, Sides& sides);

/// The side of each of this rank's vertices.
Sides spread_bisect(const SpreadGraph& graph, const Window& window, bool refined);

/// All but the cut, since the edges' weights are rounded here.
Quality measure_spread(const SpreadGraph& graph, const std::vector<int>& part_of, int parts);

}  // namespace plenum::partition::detail
