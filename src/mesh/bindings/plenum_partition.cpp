#include "plenum_partition.h"

#include <algorithm>
#include <plenum/core/bindings/calls.hpp>
#include <plenum/mesh/partition_file.hpp>
#include <plenum/partition/detail/check.hpp>

namespace plenum::bindings {
namespace {

Communicator ranks_of(const plenum_partition_settings* settings) {
  const bool given = settings != nullptr && settings->communicator != nullptr;
  Communicator comm = start(given ? std::optional(*settings->communicator) : std::nullopt);
  comm.agree([&] { require(settings != nullptr, "the settings are null"); });
  return comm;
}

partition::Settings from_c(const plenum_partition_settings& given) {
  return {given.parts, given.imbalance, given.refine != 0};
}

partition::Graph from_c(const plenum_partition_graph& given) {
  require(given.base == 0 || given.base == 1, "a graph's base must be 0 or 1");
  require(given.weights_per_vertex >= 0 && given.weights_per_vertex <= 2, "a vertex may have 1 or 2 weights");
  require_array(given.offsets, given.vertices, "offsets");
  partition::Graph graph;
  graph.weights_per_vertex = std::max(1, given.weights_per_vertex);
  if (given.vertices == 0) return graph;
  graph.offsets.assign(given.offsets, given.offsets + given.vertices + 1);
  require(graph.offsets[0] == given.base && std::is_sorted(graph.offsets.begin(), graph.offsets.end()),
          "a graph's offsets must rise from its base");
  for (std::int64_t& offset : graph.offsets) offset -= given.base;
  const std::int64_t entries = graph.offsets.back();
  require_array(given.neighbours, entries, "neighbours");
  graph.neighbours.assign(given.neighbours, given.neighbours + entries);
  for (GlobalIndex& neighbour : graph.neighbours) neighbour = std::max<GlobalIndex>(-1, neighbour) - given.base;
  if (given.edge_weights != nullptr) graph.edge_weights.assign(given.edge_weights, given.edge_weights + entries);
  const std::int64_t weights = std::int64_t{given.vertices} * graph.weights_per_vertex;
  if (given.vertex_weights != nullptr)
    graph.vertex_weights.assign(given.vertex_weights, given.vertex_weights + weights);
  return graph;
}

plenum_partition_quality to_c(const partition::Quality& quality) {
  return {quality.cut, quality.imbalance, quality.disconnected_parts};
}

}  // namespace
}  // namespace plenum::bindings

using namespace plenum;
using namespace plenum::bindings;

plenum_partition_settings plenum_partition_default_settings(int parts) {
  const partition::Settings defaults;
  return {parts, defaults.imbalance, defaults.refine ? 1 : 0, nullptr};
}

int plenum_partition(const plenum_partition_graph* graph, const plenum_partition_settings* settings, int32_t* part_of,
                     plenum_partition_quality* quality) {
  return guarded([&] {
    const Communicator comm = ranks_of(settings);
    partition::Graph own;
    comm.agree([&] {
      require(graph != nullptr, "the graph is null");
      own = from_c(*graph);
      require_array(part_of, graph->vertices, "part_of");
    });
    // Checked here too, so that a message counts the vertices from the caller's base.
    if (comm.max(graph->base) == 1) partition::detail::check_graph(comm, own, {1});
    const std::vector<int> parts = partition_graph(comm, own, from_c(*settings));
    std::transform(parts.begin(), parts.end(), part_of, [&](int part) { return part + graph->base; });
    if (!comm.max(quality != nullptr)) return;
    const partition::Quality measured = measure(comm, own, parts, settings->parts);
    if (quality != nullptr) *quality = to_c(measured);
  });
}

int plenum_partition_file(const char* input, const char* output, const plenum_partition_settings* settings,
                          plenum_partition_quality* quality) {
  return guarded([&] {
    const Communicator comm = ranks_of(settings);
    comm.agree([&] { require(input != nullptr && output != nullptr, "the input or the output is null"); });
    const mesh::PartitionedFile done = mesh::partition_file(comm, input, output, from_c(*settings));
    if (quality != nullptr) *quality = to_c(done.quality);
  });
}

int plenum_partition_ranks(int* rank, int* ranks) {
  return guarded([&] {
    const Communicator comm = start(std::nullopt);
    require(rank != nullptr && ranks != nullptr, "rank or ranks is null");
    *rank = comm.rank();
    *ranks = comm.size();
  });
}

int plenum_partition_finalize() { return finalize(); }

const char* plenum_partition_last_error() { return last_error(); }
