#include <plenum/mesh/detail/slices.hpp>
#include <plenum/mesh/dual_graph.hpp>
#include <tuple>

namespace plenum::mesh {
namespace {

using Graph = plenum::partition::Graph;

struct Corner {
  GlobalIndex node;
  GlobalIndex element;

  bool operator<(const Corner& other) const { return std::tie(node, element) < std::tie(other.node, other.element); }
  bool operator==(const Corner& other) const { return node == other.node && element == other.element; }
};

/// Every use of this rank's share of the corner nodes, sorted.
std::vector<Corner> collect_corners(const Communicator& comm, const Mesh& mesh) {
  // Node numbers rise in strides that a count of ranks may divide, so they are dealt out modulo a prime.
  constexpr GlobalIndex prime = 1000003;
  const std::vector<GlobalIndex> nodes = number_nodes(mesh, 1);
  Mail<Corner> mail;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    mail[static_cast<int>(nodes[k] % prime % comm.size())].push_back(
        {nodes[k], mesh.element_numbers[k >> mesh.dimension]});
  }
  std::vector<Corner> corners = deliver_joined(comm, mail);
  std::sort(corners.begin(), corners.end());
  corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
  return corners;
}

constexpr GlobalIndex end_of_list = -1;

/// For each node of this rank's slice of the elements, the list of all elements that meet there.
std::vector<GlobalIndex> meetings(const Communicator& comm, const Slices& slices, const std::vector<Corner>& corners) {
  Mail<GlobalIndex> mail;
  for (std::size_t begin = 0, end = 0; begin < corners.size(); begin = end) {
    while (end < corners.size() && corners[end].node == corners[begin].node) ++end;
    int told = -1;
    for (std::size_t k = begin; k < end; ++k) {
      if (slices.holder(corners[k].element) == told) continue;
      told = slices.holder(corners[k].element);
      std::vector<GlobalIndex>& lists = mail[told];
      for (std::size_t other = begin; other < end; ++other) lists.push_back(corners[other].element);
      lists.push_back(end_of_list);
    }
  }
  return deliver_joined(comm, mail);
}

void add_edges(const std::vector<GlobalIndex>& lists, GlobalIndex first, GlobalIndex count, int corners, Graph& graph) {
  std::vector<std::size_t> lists_of(count * corners);
  std::vector<int> found(count);
  for (std::size_t k = 0, begin = 0; k < lists.size(); ++k) {
    if (lists[k] == end_of_list) begin = k + 1;
    const GlobalIndex e = lists[k] - first;
    if (e >= 0 && e < count) lists_of[e * corners + found[e]++] = begin;
  }
  std::vector<GlobalIndex> met;
  for (GlobalIndex e = 0; e < count; ++e) {
    met.clear();
    for (int corner = 0; corner < found[e]; ++corner) {
      for (std::size_t k = lists_of[e * corners + corner]; lists[k] != end_of_list; ++k) {
        if (lists[k] != first + e) met.push_back(lists[k]);
      }
    }
    std::sort(met.begin(), met.end());
    for (std::size_t k = 0; k < met.size(); ++k) {
      if (k == 0 || met[k] != met[k - 1]) {
        graph.neighbours.push_back(met[k]);
        graph.edge_weights.push_back(0);
      }
      ++graph.edge_weights.back();
    }
    graph.offsets.push_back(static_cast<std::int64_t>(graph.neighbours.size()));
  }
}

void weigh_regions(const Communicator& comm, const Mesh& mesh, const Slices& slices, Graph& graph) {
  Mail<GlobalIndex> solids;
  for (int e = 0; e < mesh.elements(); ++e) {
    const GlobalIndex number = mesh.element_numbers[e];
    if (mesh.regions[e] == Region::solid) solids[slices.holder(number)].push_back(number);
  }
  if (comm.sum(solids.size()) == 0) return;
  graph.weights_per_vertex = 2;
  for (int v = 0; v < graph.vertices(); ++v) graph.vertex_weights.insert(graph.vertex_weights.end(), {1, 0});
  for (const GlobalIndex number : deliver_joined(comm, solids)) {
    const GlobalIndex v = number - slices.begin(comm.rank());
    std::swap(graph.vertex_weights[2 * v], graph.vertex_weights[2 * v + 1]);
  }
}

}  // namespace

Graph dual_graph(const Communicator& comm, const Mesh& mesh) {
  const Slices slices{mesh.global_elements, comm.size()};
  const GlobalIndex first = slices.begin(comm.rank());
  const std::vector<GlobalIndex> lists = meetings(comm, slices, collect_corners(comm, mesh));
  Graph graph;
  add_edges(lists, first, slices.end(comm.rank()) - first, 1 << mesh.dimension, graph);
  weigh_regions(comm, mesh, slices, graph);
  return graph;
}

}  // namespace plenum::mesh
