// Works out which copies a GatherScatter combines.
#include <algorithm>
#include <plenum/sem/gather_scatter.hpp>

namespace plenum::sem {
namespace {

struct Copy {
  GlobalIndex number;
  LocalIndex index;
  int element;
};

/// The copies of one node, within the sorted list of all.
struct Run {
  const Copy* first;
  int count;

  [[nodiscard]] const Copy& last() const { return first[count - 1]; }
};

template <class T>
struct ListBuilder {
  std::vector<int> starts{0};
  std::vector<T> items;

  void close() { starts.push_back(static_cast<int>(items.size())); }
  void append(const Run& run) {
    for (int k = 0; k < run.count; ++k) items.push_back(run.first[k].index);
  }
  [[nodiscard]] int count() const { return static_cast<int>(starts.size()) - 1; }
  [[nodiscard]] Lists<T> finish() const {
    return {to_device("plenum::sem::starts", starts), to_device("plenum::sem::items", items)};
  }
};

std::vector<Copy> sorted_copies(const Layout& layout, const std::vector<GlobalIndex>& numbers) {
  std::vector<Copy> copies;
  const int nodes = layout.nodes();
  for (int element = 0; element < static_cast<int>(numbers.size() / nodes); ++element) {
    for (int node = 0; node < nodes; ++node) {
      const GlobalIndex number = numbers[Index{element} * nodes + node];
      if (number >= 0) copies.push_back({number, static_cast<LocalIndex>(layout.index(element, node)), element});
    }
  }
  std::sort(copies.begin(), copies.end(), [](const Copy& a, const Copy& b) {
    return a.number != b.number ? a.number < b.number : a.index < b.index;
  });
  return copies;
}

std::vector<Run> runs_of(const std::vector<Copy>& copies) {
  std::vector<Run> runs;
  for (const Copy& copy : copies) {
    if (runs.empty() || runs.back().first->number != copy.number) runs.push_back({&copy, 0});
    ++runs.back().count;
  }
  return runs;
}

/// How many of the runs from `first` on have each of their copies side by side; a power of two.
int width_at(const std::vector<Run>& runs, std::size_t first) {
  const Run& leader = runs[first];
  const auto follows = [&](int lane) {
    const Run& run = runs[first + lane];
    return std::equal(leader.first, leader.first + leader.count, run.first, run.first + run.count,
                      [&](const Copy& a, const Copy& b) { return a.index + lane == b.index; });
  };
  int length = 1;
  while (length < kernels::lanes && first + length < runs.size() && follows(length)) ++length;
  int width = 1;
  while (2 * width <= length) width *= 2;
  return width;
}

void append_stencils(std::vector<Run>& block, ListBuilder<Stencils>& stencils, std::vector<LocalIndex>& places) {
  std::sort(block.begin(), block.end(), [](const Run& a, const Run& b) { return a.last().index < b.last().index; });
  std::map<std::pair<int, int>, ListBuilder<LocalIndex>> by_kind;
  for (std::size_t first = 0; first < block.size();) {
    const int width = width_at(block, first);
    by_kind[{width, block[first].count}].append(block[first]);
    first += width;
  }
  for (const auto& [kind, list] : by_kind) {
    const auto [width, copies] = kind;
    const auto count = static_cast<int>(list.items.size()) / copies;
    stencils.items.push_back({width, copies, count, static_cast<int>(places.size())});
    places.insert(places.end(), list.items.begin(), list.items.end());
  }
  stencils.close();
}

struct Sharer {
  GlobalIndex number;
  GlobalIndex rank;
};

}  // namespace

// Each number is sent to a rank that it picks, which tells the senders about each other.
std::vector<std::pair<GlobalIndex, int>> find_sharers(const Communicator& comm,
                                                      const std::vector<GlobalIndex>& numbers) {
  std::vector<std::pair<GlobalIndex, int>> pairs;
  if (comm.size() == 1) return pairs;
  constexpr std::uint64_t scramble = 0x9E3779B97F4A7C15;  // numbers may come in strides of the rank count
  Mail<GlobalIndex> claims;
  for (const GlobalIndex number : numbers) {
    claims[static_cast<int>((static_cast<std::uint64_t>(number) * scramble >> 32) % comm.size())].push_back(number);
  }
  for (const auto& [rank, claimed] : comm.deliver(claims)) {
    for (const GlobalIndex number : claimed) pairs.emplace_back(number, rank);
  }
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  Mail<Sharer> replies;
  for (std::size_t a = 0; a < pairs.size(); ++a) {
    for (std::size_t b = a + 1; b < pairs.size() && pairs[b].first == pairs[a].first; ++b) {
      replies[pairs[a].second].push_back({pairs[a].first, pairs[b].second});
      replies[pairs[b].second].push_back({pairs[a].first, pairs[a].second});
    }
  }
  pairs.clear();
  for (const auto& [rank, sharers] : comm.deliver(replies)) {
    for (const Sharer& sharer : sharers) pairs.emplace_back(sharer.number, static_cast<int>(sharer.rank));
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

GatherScatter::GatherScatter(const Communicator& comm, const Layout& layout, const std::vector<GlobalIndex>& numbers,
                             int exchanging)
    : layout_(layout), exchanging_(kernels::whole_blocks(exchanging)) {
  const std::vector<Copy> copies = sorted_copies(layout, numbers);
  const std::vector<Run> runs = runs_of(copies);
  std::vector<GlobalIndex> candidates;
  for (const Run& run : runs) {
    if (run.first->element < exchanging_) candidates.push_back(run.first->number);
  }
  const auto sharers = find_sharers(comm, candidates);

  // Both ends of a message list its nodes by ascending number.
  std::map<int, int> next_slot;
  for (const auto& [number, rank] : sharers) ++next_slot[rank];
  std::vector<ExchangePlan::Neighbour> neighbours;
  int slots = 0;
  for (auto& [rank, count] : next_slot) {
    neighbours.push_back({rank, count, count});
    slots += std::exchange(count, slots);
  }
  exchange_ = DeviceExchange(comm, {neighbours}, max_components * sizeof(double));

  ListBuilder<LocalIndex> shared_copies;
  ListBuilder<int> shared_slots;
  std::vector<std::vector<Run>> by_block(layout.elements / kernels::block_size);
  auto sharer = sharers.begin();
  for (const Run& run : runs) {
    const auto has_sharer = [&] { return sharer != sharers.end() && sharer->first == run.first->number; };
    if (!has_sharer()) {
      if (run.count > 1) by_block[run.last().element / kernels::block_size].push_back(run);
      continue;
    }
    for (; has_sharer() && sharer->second < comm.rank(); ++sharer)
      shared_slots.items.push_back(next_slot[sharer->second]++);
    shared_slots.items.push_back(own_slot);
    for (; has_sharer(); ++sharer) shared_slots.items.push_back(next_slot[sharer->second]++);
    shared_slots.close();
    shared_copies.append(run);
    shared_copies.close();
  }
  shared_copies_ = shared_copies.finish();
  shared_slots_ = shared_slots.finish();

  ListBuilder<Stencils> stencils;
  std::vector<LocalIndex> places;
  for (std::vector<Run>& block : by_block) append_stencils(block, stencils, places);
  local_stencils_ = stencils.finish();
  local_copies_ = to_device("plenum::sem::local_copies", places);

  std::vector<double> ones(layout.points());
  for (int element = 0; element < static_cast<int>(numbers.size() / layout.nodes()); ++element) {
    for (int node = 0; node < layout.nodes(); ++node) ones[layout.index(element, node)] = 1;
  }
  std::vector<float> shares;
  shares.reserve(ones.size());
  for (const double count : sums(ones)) shares.push_back(count > 0 ? static_cast<float>(1 / count) : 0);
  shares_ = to_device("plenum::sem::shares", shares);
}

}  // namespace plenum::sem
