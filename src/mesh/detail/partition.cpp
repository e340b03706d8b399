#include <plenum/mesh/detail/partition.hpp>

namespace plenum::mesh {
namespace {

struct Item {
  Vector centre;
  Vector width;
  GlobalIndex number;
  /// Its place in the present cut: the coordinate, then the number to break ties.
  std::int64_t key;
};
using Items = std::vector<Item>;

constexpr int number_bits = 42;
constexpr int coordinate_bits = 20;

bool by_key(const Item& a, const Item& b) { return a.key < b.key; }

/// Where a set of elements lies, and which way to cut it.
class Spread {
 public:
  Spread(Items::const_iterator begin, Items::const_iterator end) {
    for (auto item = begin; item != end; ++item) {
      centres_.include(item->centre);
      widths_ = widths_ + item->width;
    }
  }

  void include_other_ranks(const Communicator& comm) {
    centres_.include_other_ranks(comm);
    comm.reduce(Reduction::sum, widths_.data(), 3);
  }

  void assign_keys(Items::iterator begin, Items::iterator end) const {
    const int axis = longest_axis();
    const double extent = centres_.extent()[axis];
    for (auto item = begin; item != end; ++item) {
      // Coarse enough that rounding errors do not shuffle a layer of elements.
      const double fraction = (item->centre[axis] - centres_.lower[axis]) / extent;
      const double step = fraction > 0 ? fraction * ((1 << coordinate_bits) - 2) + 0.5 : 0;
      item->key = (static_cast<std::int64_t>(step) << number_bits) + item->number;
    }
  }

 private:
  /// Length is counted in elements, since a cut costs by the faces that it crosses.
  [[nodiscard]] int longest_axis() const {
    int longest = 0;
    double most = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double length = widths_[axis] > 0 ? centres_.extent()[axis] / widths_[axis] : 0;
      if (length > most * (1 + 1e-9)) {
        most = length;
        longest = axis;
      }
    }
    return longest;
  }

  Bounds centres_;
  Vector widths_{};
};

/// How many of this rank's items, which are sorted, are among the first `count` of all ranks'.
GlobalIndex count_among_first(const Communicator& comm, const Items& items, GlobalIndex count) {
  std::int64_t low = 0;
  std::int64_t high = std::int64_t{1} << (number_bits + coordinate_bits);
  while (true) {
    const std::int64_t middle = low + (high - low) / 2;
    const GlobalIndex below =
        std::partition_point(items.begin(), items.end(), [&](const Item& item) { return item.key < middle; }) -
        items.begin();
    const GlobalIndex all_below = comm.sum(below);
    if (all_below == count) return below;
    if (all_below < count) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
}

/// Addresses a run of items so that, with the other ranks' runs, it fills `slices` on the ranks from `first_rank`.
void deal(const Communicator& comm, Items::const_iterator begin, Items::const_iterator end, const Slices& slices,
          int first_rank, Mail<Item>& mail) {
  GlobalIndex position = comm.sum_before(end - begin);
  for (auto item = begin; item != end; ++item) mail[first_rank + slices.holder(position++)].push_back(*item);
}

void bisect_between_ranks(Communicator comm, Items& items) {
  while (comm.size() > 1) {
    const GlobalIndex total = comm.sum(static_cast<GlobalIndex>(items.size()));
    const int lower_ranks = comm.size() / 2;
    const GlobalIndex lower_count = Slices{total, comm.size()}.begin(lower_ranks);
    Spread spread(items.begin(), items.end());
    spread.include_other_ranks(comm);
    spread.assign_keys(items.begin(), items.end());
    std::sort(items.begin(), items.end(), by_key);
    const auto cut = items.begin() + count_among_first(comm, items, lower_count);

    Mail<Item> mail;
    deal(comm, items.begin(), cut, {lower_count, lower_ranks}, 0, mail);
    deal(comm, cut, items.end(), {total - lower_count, comm.size() - lower_ranks}, lower_ranks, mail);
    items = deliver_joined(comm, mail);
    comm = comm.split(comm.rank() < lower_ranks ? 0 : 1);
  }
}

/// Cuts fall on multiples of 16 and then of 8, the sizes of the batches that the solver works on.
void bisect_within_rank(Items& items) {
  std::vector<std::pair<Items::iterator, Items::iterator>> pending{{items.begin(), items.end()}};
  while (!pending.empty()) {
    const auto [begin, end] = pending.back();
    pending.pop_back();
    const std::ptrdiff_t count = end - begin;
    if (count <= 8) {
      std::sort(begin, end, [](const Item& a, const Item& b) { return a.number < b.number; });
      continue;
    }
    const int batch = count > 16 ? 16 : 8;
    const auto cut = begin + (count + batch - 1) / batch / 2 * batch;
    Spread(begin, end).assign_keys(begin, end);
    std::nth_element(begin, cut, end, by_key);
    pending.emplace_back(begin, cut);
    pending.emplace_back(cut, end);
  }
}

}  // namespace

std::vector<GlobalIndex> partition(const Communicator& comm, const Source& source) {
  std::vector<GlobalIndex> numbers;
  for (const Region region : {Region::fluid, Region::solid}) {
    Items items;
    items.reserve(source.slice.size());
    for (const Element& element : source.slice) {
      if (element.region != region) continue;
      Bounds bounds;
      for (int c = 0; c < 1 << source.dimension; ++c) bounds.include(element.corners[c]);
      items.push_back({bounds.centre(), bounds.extent(), element.number, 0});
    }
    if (comm.max(items.size()) == 0) continue;
    bisect_between_ranks(comm, items);
    bisect_within_rank(items);
    for (const Item& item : items) numbers.push_back(item.number);
  }
  return numbers;
}

}  // namespace plenum::mesh
