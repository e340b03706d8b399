// Works out which copies a GatherScatter combines.
#include <algorithm>
#include <plenum/core/runtime.hpp>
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

using Sharers = std::vector<std::pair<GlobalIndex, int>>;

struct SharedNode {
  Run run;
  /// Its entries in the list of sharers.
  std::size_t first;
  std::size_t end;
  /// The first that it is ready for.
  std::uint8_t wave;
};

/// The wave of each node in the messages to or from each rank. Both ends list the nodes by ascending number.
using Timetable = Mail<std::uint8_t>;

Timetable departures_of(const std::vector<SharedNode>& nodes, const Sharers& sharers) {
  constexpr std::size_t worth_a_message = 256;
  Timetable departures;
  for (const SharedNode& node : nodes) {
    for (std::size_t k = node.first; k < node.end; ++k) departures[sharers[k].second].push_back(node.wave);
  }
  for (auto& [rank, times] : departures) {
    const std::size_t early = std::count(times.begin(), times.end(), 0);
    if (early < worth_a_message && early < times.size()) std::fill(times.begin(), times.end(), 1);
  }
  return departures;
}

/// One for each of the sharers.
std::vector<int> slots_of(const Timetable& timetable, const Sharers& sharers) {
  Mail<int> by_rank;
  std::array<int, waves> taken{};
  for (const auto& [rank, times] : timetable) {
    std::vector<int>& slots = by_rank[rank];
    for (const int wave : times) slots.push_back(taken[wave]++ * waves + wave);
  }
  std::vector<int> slots(sharers.size());
  for (std::size_t k = sharers.size(); k-- > 0;) {
    std::vector<int>& left = by_rank[sharers[k].second];
    slots[k] = left.back();
    left.pop_back();
  }
  return slots;
}

DeviceExchange::Route route_of(int wave, const Timetable& departures, const Timetable& arrivals) {
  const auto count = [&](const auto& times) { return static_cast<int>(std::count(times.begin(), times.end(), wave)); };
  DeviceExchange::Route route;
  for (const auto& [rank, times] : departures) {
    const ExchangePlan::Neighbour neighbour{rank, count(times), count(arrivals.at(rank))};
    if (neighbour.send_count + neighbour.receive_count > 0) route.push_back(neighbour);
  }
  return route;
}

struct SharedLists {
  const Sharers& sharers;
  int rank;
  std::vector<int> sent;
  std::vector<int> received;
  std::vector<Couple> couples{};
  ListBuilder<LocalIndex> copies{};
  ListBuilder<Slots> slots{};

  void append(const SharedNode& node) {
    std::size_t k = node.first;
    if (node.run.count == 1 && node.end == k + 1)
      return couples.push_back({node.run.first->index, {sent[k], received[k]}});
    for (; k < node.end && sharers[k].second < rank; ++k) slots.items.push_back({sent[k], received[k]});
    slots.items.emplace_back();
    for (; k < node.end; ++k) slots.items.push_back({sent[k], received[k]});
    slots.close();
    copies.append(node.run);
    copies.close();
  }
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
    : layout_(layout) {
  const int early = early_elements(exchanging, static_cast<int>(numbers.size() / layout.nodes()));
  waves_.front().elements = early >= thread_count() * kernels::block_size ? early : 0;
  waves_.back().elements = kernels::whole_blocks(exchanging);
  const std::vector<Copy> copies = sorted_copies(layout, numbers);
  const std::vector<Run> runs = runs_of(copies);
  std::vector<GlobalIndex> candidates;
  for (const Run& run : runs) {
    if (run.first->element < waves_.back().elements) candidates.push_back(run.first->number);
  }
  const Sharers sharers = find_sharers(comm, candidates);

  std::vector<SharedNode> shared;
  std::vector<std::vector<Run>> by_block(layout.elements / kernels::block_size);
  std::size_t next = 0;
  for (const Run& run : runs) {
    const std::size_t first = next;
    while (next < sharers.size() && sharers[next].first == run.first->number) ++next;
    if (next > first) {
      shared.push_back({run, first, next, static_cast<std::uint8_t>(run.last().element >= waves_.front().elements)});
    } else if (run.count > 1) {
      by_block[run.last().element / kernels::block_size].push_back(run);
    }
  }

  const Timetable departures = departures_of(shared, sharers);
  const Timetable arrivals = comm.deliver(departures);
  SharedLists lists{sharers, comm.rank(), slots_of(departures, sharers), slots_of(arrivals, sharers)};
  // In the order of the field, of which each cache line is then visited once.
  std::sort(shared.begin(), shared.end(),
            [](const SharedNode& a, const SharedNode& b) { return a.run.last().index < b.run.last().index; });
  auto node = shared.begin();
  for (int wave = 0; wave < waves; ++wave) {
    for (; node != shared.end() && node->wave == wave; ++node) lists.append(*node);
    waves_[wave].nodes = {static_cast<int>(lists.couples.size()), lists.copies.count()};
    waves_[wave].exchange =
        DeviceExchange(comm, {route_of(wave, departures, arrivals)}, max_components * sizeof(double));
  }
  couples_ = to_device("plenum::sem::couples", lists.couples);
  shared_copies_ = lists.copies.finish();
  shared_slots_ = lists.slots.finish();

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
