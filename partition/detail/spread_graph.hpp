// A graph spread over ranks. Every call here is collective.
#pragma once
#include <plenum/partition/detail/balance.hpp>
#include <plenum/sparse/detail/halo.hpp>

namespace plenum::partition::detail {

using sparse::detail::Ghosts;
using sparse::detail::rank_of;
using sparse::detail::row_id;
using sparse::detail::row_of;
using sparse::detail::RowId;

struct SpreadGraph {
  LocalGraph local;
  Ghosts ghosts;

  [[nodiscard]] const Communicator& comm() const { return ghosts.comm; }
  [[nodiscard]] GlobalIndex global_size() const { return comm().sum(GlobalIndex{local.size()}); }
  [[nodiscard]] Weights over_ranks(Reduction how, Weights weights) const {
    comm().reduce(how, weights.data(), 2);
    return weights;
  }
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

/// From a graph that has been checked. Its neighbours keep their places.
SpreadGraph spread(const Communicator& comm, const Graph& graph);

/// A graph made from another by merging, moving and dropping vertices.
struct Regrouped {
  SpreadGraph graph;
  /// The new vertices that this rank's old ones went to, and for each old one its place among them.
  Ghosts targets;
  std::vector<int> target_of;

  /// The old vertices' values, from those of the new ones.
  template <class T>
  [[nodiscard]] std::vector<T> pull(const std::vector<T>& values) const {
    return project(targets.fetch(values.data()), target_of);
  }
};

/// Each vertex goes to its target, a rank of the old graph and a row there, or is `dropped`. The new graph lives on
/// `comm`, whose ranks are consecutive in the old one. Edges between ranks that it separates are dropped.
Regrouped regroup(const SpreadGraph& graph, const std::vector<RowId>& targets, const Communicator& comm);

/// About half as many vertices, by merging neighbours on any ranks.
Regrouped coarsen(const SpreadGraph& graph);

/// The Fiedler vector, found on a coarsened graph and improved on each finer one.
Eigenpair spread_fiedler(const SpreadGraph& graph, Accuracy accuracy);

/// The side of each of this rank's vertices.
Sides spread_bisect(const SpreadGraph& graph, const Window& window, bool refined);

}  // namespace plenum::partition::detail
