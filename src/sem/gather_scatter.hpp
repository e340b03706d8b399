// Combines the copies of each node that elements and ranks hold, and gives every copy the result.
#pragma once
#include <functional>
#include <optional>
#include <plenum/core/device_exchange.hpp>
#include <plenum/kernels/layout.hpp>

namespace plenum::sem {

using kernels::ElementRange;
using kernels::Layout;

/// A place in one component of a field.
using LocalIndex = std::uint32_t;

/// Among the places of a shared node in the exchange buffers, stands for the part that this rank adds.
inline constexpr int own_slot = -1;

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
  template <class T>
  void sum_after(const std::function<void(ElementRange)>& produce, int components, T* field) const;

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
  void combine_after(const std::function<void(ElementRange)>& produce, int components, T* field) const;
  template <class Combine>
  [[nodiscard]] std::vector<double> combined(const std::vector<double>& field) const;

  Layout layout_;
  int exchanging_;
  // Nodes of this rank alone, listed by the block of elements that holds their last copy.
  Lists<Stencils> local_stencils_;
  Array<LocalIndex> local_copies_;
  // Nodes shared with other ranks: their copies here, and their places in the buffers in order of rank.
  Lists<LocalIndex> shared_copies_;
  Lists<int> shared_slots_;
  DeviceExchange exchange_;
  Array<float> shares_;
};

}  // namespace plenum::sem
