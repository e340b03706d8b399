// Refusing a graph that breaks the rules of graph.hpp.
#pragma once
#include <plenum/partition/graph.hpp>

namespace plenum::partition::detail {

/// Which rank holds which vertex.
class Owners {
 public:
  /// Collective.
  Owners(const Communicator& comm, int vertices);

  [[nodiscard]] int holder(GlobalIndex vertex) const;
  [[nodiscard]] GlobalIndex first(int rank) const { return firsts_[rank]; }
  [[nodiscard]] GlobalIndex total() const { return firsts_.back(); }

 private:
  std::vector<GlobalIndex> firsts_;
};

/// How messages speak of vertices.
struct Naming {
  int first_number = 0;
  /// What opens a message about one of this rank's vertices.
  std::function<std::string(int)> place = [](int) { return std::string(); };
};

/// Collective; throws one InputError on every rank.
void check_graph(const Communicator& comm, const Graph& graph, const Naming& naming = {});

}  // namespace plenum::partition::detail
