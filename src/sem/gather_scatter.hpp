// Combines the copies of each node that elements and ranks hold, and gives every copy the result.
#pragma once
#include <array>
#include <functional>
#include <optional>
#include <plenum/core/device_exchange.hpp>
#include <plenum/kernels/layout.hpp>

namespace plenum::sem {

using kernels::ElementRange;
using kernels::Layout;

/// A place in one component of a field.
using LocalIndex = std::uint32_t;

/// Messages to other ranks leave in an early and a late wave.
inline constexpr int waves = 2;

/// Where a node that is shared with one other rank lies in the buffers, as its place times `waves` plus its wave.
struct Slots {
  /// Stands for the part that this rank adds.
  static constexpr int own = -1;

  int sent = own;
  int received = own;
};

/// A node with one copy here and one other rank, as most shared nodes are.
struct Couple {
  LocalIndex place;
  Slots slots;
};

/// A place in the lists of shared nodes.
struct SharedCount {
  int couples = 0;
  int others = 0;

  [[nodiscard]] int total() const { return couples + others; }
};

/// Where nearly all of a rank's elements touch another's, too few are left to hide its messages. The early wave then
/// leaves after this many, which should be those that share most. Otherwise 0.
constexpr int early_elements(int exchanging, int elements) {
  const bool splits =
      kernels::interleaved && exchanging > kernels::block_size && 4 * (elements - exchanging) < exchanging;
  return splits ? kernels::whole_blocks(exchanging / 2) : 0;
}

/// Lists stored end to end.
template <class T>
struct Lists {
  Array<int> starts;
  Array<T> items;
};

/// Nodes that are combined alike. A stencil is `width` nodes, whose `copies` each lie side by side in a field.
struct Stencils {
  int width;
  int copies;
  int count;
  /// Where their places begin in a list, which has one for each stencil and copy.
  int first;
};

/// For each number given, the other ranks that gave it too, as (number, rank) in ascending order.
std::vector<std::pair<GlobalIndex, int>> find_sharers(const Communicator& comm,
                                                      const std::vector<GlobalIndex>& numbers);

class GatherScatter {
 public:
  /// A velocity and a scalar.
  static constexpr int max_components = 4;

  /// `numbers` is [element][node], without the padding; negative ones are shared with nothing. Only the first
  /// `exchanging` elements may share nodes with other ranks.
  GatherScatter(const Communicator& comm, const Layout& layout, const std::vector<GlobalIndex>& numbers,
                int exchanging);

  /// Calls produce() on ranges that cover all elements, and sums the field. The elements that other ranks wait for
  /// come first, so that messages travel while the rest is computed. All copies of a sum are the same bit for bit.
  /// `meanwhile` is other work to hide them behind, which follows the last produce() and leaves the field alone.
  template <class T>
  void sum_after(const std::function<void(ElementRange)>& produce, int components, T* field,
                 const std::function<void()>& meanwhile = {}) const;

  template <class T>
  void sum(int components, T* field) const {
    sum_after([](ElementRange /*range*/) {}, components, field);
  }

  /// For set-up, on a scalar field in host memory.
  [[nodiscard]] std::vector<double> sums(const std::vector<double>& field) const;
  [[nodiscard]] std::vector<double> maxima(const std::vector<double>& field) const;

  /// One over the number of copies of each node; zero in the padding.
  [[nodiscard]] const float* shares() const { return shares_.data(); }

 private:
  template <class Combine, class T>
  void combine_after(const std::function<void(ElementRange)>& produce, int components, T* field,
                     const std::function<void()>& meanwhile) const;
  template <class Combine>
  [[nodiscard]] std::vector<double> combined(const std::vector<double>& field) const;

  Layout layout_;
  // Nodes of this rank alone, listed by the block of elements that holds their last copy.
  Lists<Stencils> local_stencils_;
  Array<LocalIndex> local_copies_;
  // Nodes shared with other ranks, in the order that they are ready: the couples, and for the others their copies here
  // and their slots in order of rank.
  Array<Couple> couples_;
  Lists<LocalIndex> shared_copies_;
  Lists<Slots> shared_slots_;
  struct Wave {
    /// It leaves when this many elements are done, and this many shared nodes packed.
    int elements = 0;
    SharedCount nodes;
    DeviceExchange exchange;
  };
  std::array<Wave, waves> waves_;
  Array<float> shares_;
};

}  // namespace plenum::sem
