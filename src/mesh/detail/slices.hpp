// Numbered items dealt to the ranks in consecutive runs, so that any rank can work out who holds one.
#pragma once
#include <algorithm>
#include <plenum/core/rank_groups.hpp>
#include <plenum/partition/detail/buffer.hpp>
#include <set>

namespace plenum::mesh {

/// The runs differ in length by one at most, and the longer ones come first.
struct Slices {
  GlobalIndex total;
  int ranks;

  [[nodiscard]] GlobalIndex begin(int rank) const {
    return total / ranks * rank + std::min<GlobalIndex>(rank, total % ranks);
  }
  [[nodiscard]] GlobalIndex end(int rank) const { return begin(rank + 1); }
  [[nodiscard]] int holder(GlobalIndex number) const {
    const GlobalIndex shorter = total / ranks;
    const GlobalIndex longer_runs = total % ranks;
    if (number < longer_runs * (shorter + 1)) return static_cast<int>(number / (shorter + 1));
    return static_cast<int>((number - longer_runs) / shorter);
  }
};

/// An empty vector with room for `count` items on large pages. On small ones, faults take a third of building a mesh.
template <class T>
std::vector<T> with_room(std::size_t count) {
  std::vector<T> items;
  items.reserve(count);
  plenum::partition::detail::prefer_large_pages(items.data(), count * sizeof(T));
  return items;
}

template <class T>
std::vector<T> large_vector(std::size_t count, const T& value = {}) {
  std::vector<T> items = with_room<T>(count);
  items.resize(count, value);
  return items;
}

/// Delivers the mail and joins what arrives, in the order of the senders' ranks.
template <class T>
std::vector<T> deliver_joined(const Communicator& comm, const Mail<T>& outgoing) {
  std::vector<T> joined;
  for (auto& [from, records] : comm.deliver(outgoing)) {
    if (joined.empty()) {
      joined = std::move(records);
    } else {
      joined.insert(joined.end(), records.begin(), records.end());
    }
  }
  return joined;
}

/// All ranks' records, for lists that repeat each other. tidy(list) must take the repeats out, and is called as they
/// are joined.
template <class T, class Tidy>
std::vector<T> merge_everywhere(const Communicator& comm, std::vector<T> list, const Tidy& tidy) {
  for (int stride = 1; stride < comm.size();) {
    stride *= fan_in;
    list = tidy(deliver_joined(comm, Mail<T>{{comm.rank() / stride * stride, list}}));
  }
  comm.broadcast(list, 0);
  return list;
}

/// The sorted union of all ranks' sets.
template <class T>
std::vector<T> united(const Communicator& comm, const std::set<T>& own) {
  return merge_everywhere(comm, std::vector<T>(own.begin(), own.end()), [](const std::vector<T>& list) {
    const std::set<T> distinct(list.begin(), list.end());
    return std::vector<T>(distinct.begin(), distinct.end());
  });
}

/// Sends each record to the holder of its `number`, and returns this rank's, sorted by number. Those of one number
/// keep their order. Collective.
template <class T>
std::vector<T> deal(const Communicator& comm, const Slices& slices, std::vector<T> records) {
  const auto is_own = [&](const T& record) { return slices.holder(record.number) == comm.rank(); };
  if (!comm.min(std::all_of(records.begin(), records.end(), is_own))) {
    Mail<T> mail;
    for (const T& record : records) mail[slices.holder(record.number)].push_back(record);
    records = std::vector<T>();
    records = deliver_joined(comm, mail);
  }
  if (std::is_sorted(records.begin(), records.end(), [](const T& a, const T& b) { return a.number < b.number; })) {
    return records;
  }
  // Records can be large, so each is moved once.
  std::vector<std::pair<GlobalIndex, std::size_t>> order(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) order[i] = {records[i].number, i};
  std::sort(order.begin(), order.end());
  std::vector<T> sorted = with_room<T>(records.size());
  for (const auto& [number, i] : order) sorted.push_back(records[i]);
  return sorted;
}

/// The records whose `number` is each of `wanted` in turn, from whichever rank holds them. `held` is this rank's
/// slice, sorted by number; a number may have any count of records. Collective.
template <class T>
std::vector<T> fetch(const Communicator& comm, const Slices& slices, const std::vector<T>& held,
                     const std::vector<GlobalIndex>& wanted) {
  const GlobalIndex first = slices.begin(comm.rank());
  const auto append_held = [&](GlobalIndex number, std::vector<T>& to) {
    const auto is_before = [&](const T& r) { return r.number < number; };
    // With one record for each number, the guess is right and saves a search through memory.
    auto record = held.begin() + std::clamp<GlobalIndex>(number - first, 0, held.size());
    if ((record != held.end() && is_before(*record)) || (record != held.begin() && !is_before(record[-1])))
      record = std::partition_point(held.begin(), held.end(), is_before);
    for (; record != held.end() && record->number == number; ++record) to.push_back(*record);
  };
  Mail<GlobalIndex> requests;
  for (const GlobalIndex number : wanted) {
    if (slices.holder(number) != comm.rank()) requests[slices.holder(number)].push_back(number);
  }
  Mail<T> replies;
  for (const auto& [from, numbers] : comm.deliver(requests)) {
    for (const GlobalIndex number : numbers) append_held(number, replies[from]);
  }
  replies = comm.deliver(replies);

  std::vector<T> fetched = with_room<T>(held.empty() && replies.empty() ? 0 : wanted.size());
  std::map<int, std::size_t> taken;
  for (const GlobalIndex number : wanted) {
    const int holder = slices.holder(number);
    if (holder == comm.rank()) {
      append_held(number, fetched);
      continue;
    }
    const std::vector<T>& reply = replies[holder];
    for (std::size_t& i = taken[holder]; i < reply.size() && reply[i].number == number; ++i) {
      fetched.push_back(reply[i]);
    }
  }
  return fetched;
}

}  // namespace plenum::mesh
