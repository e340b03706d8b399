#include <plenum/core/errors.hpp>
#include <plenum/partition/detail/check.hpp>
#include <plenum/partition/detail/spread_graph.hpp>

namespace plenum::partition {
namespace {

using detail::Edge;
using detail::RowId;
using detail::SpreadGraph;
using detail::Weights;

struct Tally {
  int part = 0;
  int pieces = 0;
  Weights weights{};
};

// Whether each of this rank's pieces is the first of those that it joins on any rank. The least label spreads.
std::vector<bool> leading_pieces(const SpreadGraph& graph, const std::vector<int>& part_of,
                                 const detail::Grouping& pieces) {
  const int size = graph.local.size();
  std::vector<std::pair<int, int>> links;
  for (const int v : graph.ghosts.lent) {
    for (const Edge& edge : graph.local.row(v)) {
      if (edge.to >= size && part_of[edge.to] == part_of[v]) links.emplace_back(pieces.of[v], edge.to - size);
    }
  }
  std::vector<RowId> labels(pieces.count);
  for (int piece = 0; piece < pieces.count; ++piece) labels[piece] = graph.id(piece);
  std::vector<bool> leads(pieces.count, true);
  for (bool changed = true; changed; changed = graph.comm().max(changed)) {
    changed = false;
    const std::vector<RowId> beyond = graph.ghosts.fetch_each([&](int v) { return labels[pieces.of[v]]; });
    for (const auto& [piece, ghost] : links) {
      if (beyond[ghost] >= labels[piece]) continue;
      labels[piece] = beyond[ghost];
      leads[piece] = false;
      changed = true;
    }
  }
  return leads;
}

// The totals of this rank's share of the parts.
std::map<int, Tally> tally_parts(const SpreadGraph& graph, const std::vector<int>& part_of) {
  const detail::Grouping pieces = pieces_of(graph.local, part_of);
  const std::vector<bool> leads = leading_pieces(graph, part_of, pieces);
  std::vector<Tally> of_pieces(pieces.count);
  for (int v = 0; v < graph.local.size(); ++v) {
    Tally& tally = of_pieces[pieces.of[v]];
    tally.part = part_of[v];
    tally.pieces = leads[pieces.of[v]] ? 1 : 0;
    detail::add(tally.weights, graph.local.weights[v]);
  }
  Mail<Tally> mail;
  for (const Tally& tally : of_pieces) mail[tally.part % graph.comm().size()].push_back(tally);
  std::map<int, Tally> of_parts;
  for (const auto& [from, tallies] : graph.comm().deliver(mail)) {
    for (const Tally& tally : tallies) {
      of_parts[tally.part].pieces += tally.pieces;
      detail::add(of_parts[tally.part].weights, tally.weights);
    }
  }
  return of_parts;
}

}  // namespace

Quality detail::measure_spread(const SpreadGraph& graph, const std::vector<int>& part_of, int parts) {
  Quality quality;
  const Weights total = graph.over_ranks(Reduction::sum, graph.local.total());
  for (const auto& [part, tally] : tally_parts(graph, graph.with_ghosts(part_of))) {
    quality.disconnected_parts += tally.pieces > 1 ? 1 : 0;
    for (int c = 0; c < 2; ++c) {
      if (total[c] == 0) continue;
      const double relative = static_cast<double>(tally.weights[c]) * parts / static_cast<double>(total[c]);
      quality.imbalance = std::max(quality.imbalance, relative - 1);
    }
  }
  return {0, graph.comm().max(quality.imbalance), graph.comm().sum(quality.disconnected_parts)};
}

Quality measure(const Communicator& comm, const Graph& graph, const std::vector<int>& part_of, int parts) {
  detail::check_graph(comm, graph);
  comm.agree([&] {
    if (part_of.size() + 1 != graph.offsets.size() ||
        std::any_of(part_of.begin(), part_of.end(), [&](int part) { return part < 0 || part >= parts; })) {
      throw InputError("each vertex needs one part number, from 0 to the number of parts less 1");
    }
  });
  const SpreadGraph whole = detail::spread(comm, graph);
  const std::vector<int> known = whole.with_ghosts(part_of);
  std::int64_t cut = 0;
  for (int v = 0; v < graph.vertices(); ++v) {
    for (std::int64_t k = graph.offsets[v]; k < graph.offsets[v + 1]; ++k) {
      if (known[whole.local.edges[k].to] > known[v]) cut += graph.edge_weight(k);
    }
  }
  Quality quality = measure_spread(whole, part_of, parts);
  quality.cut = comm.sum(cut);
  return quality;
}

}  // namespace plenum::partition
