#include <plenum/core/errors.hpp>
#include <plenum/mesh/detail/adjacency.hpp>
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

/// Coordinate bisection. Cuts fall on multiples of 16 and then of 8, the sizes of the solver's batches.
void order_for_cache(Items& items) {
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

/// The rank of each element of the source's slice.
std::vector<int> choose_ranks(const Communicator& comm, const Source& source,
                              const std::vector<PeriodicPair>& periodic) {
  std::vector<int> unmoved(source.slice.size(), comm.rank());
  if (comm.size() == 1) return unmoved;
  Adjacency adjacency;
  try {
    adjacency = find_adjacency(comm, source, periodic);
  } catch (const InputError&) {
    // The mesh's checks follow, and name the first cause: an inverted element, say, and not the overlap that it makes.
    return unmoved;
  }
  plenum::partition::Settings settings;
  settings.parts = static_cast<int>(std::min<GlobalIndex>(comm.size(), source.global_elements));
  return in_file_order(comm, adjacency, partition_share(comm, face_graph(adjacency), settings, nullptr));
}

}  // namespace

std::vector<GlobalIndex> partition(const Communicator& comm, const Source& source,
                                   const std::vector<PeriodicPair>& periodic) {
  const std::vector<int> ranks = choose_ranks(comm, source, periodic);
  std::vector<GlobalIndex> numbers;
  for (const Region region : {Region::fluid, Region::solid}) {
    Mail<Item> mail;
    for (std::size_t e = 0; e < ranks.size(); ++e) {
      const Element& element = source.slice[e];
      if (element.region != region) continue;
      Bounds bounds;
      for (int c = 0; c < 1 << source.dimension; ++c) bounds.include(element.corners[c]);
      mail[ranks[e]].push_back({bounds.centre(), bounds.extent(), element.number, 0});
    }
    Items items = deliver_joined(comm, mail);
    order_for_cache(items);
    for (const Item& item : items) numbers.push_back(item.number);
  }
  return numbers;
}

}  // namespace plenum::mesh
