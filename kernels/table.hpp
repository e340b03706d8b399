// Geometric factors, stored once along each reference axis that they do not vary along. An affine element thus keeps
// one set and an extruded one a plane of them, and the same kernels read all kinds.
#pragma once
#include <cstdint>
#include <plenum/kernels/layout.hpp>

namespace plenum::kernels {

/// Per element: bit a is set if the geometry varies along reference axis a.
using Variation = std::vector<std::uint8_t>;

/// Where a group's factors are, counted in registers' worth. A stride is zero where nothing varies.
struct Placement {
  Index offset;
  int stride[3];
  int size;
};

template <class T>
struct TableView {
  const T* values = nullptr;
  const Placement* placements = nullptr;
};

template <class T>
class Table {
 public:
  Table() = default;
  /// From `count` fields in device memory.
  Table(const Layout& layout, int count, const double* fields, const Variation& variation);
  /// The same factors at every node.
  Table(const Layout& layout, const std::vector<T>& factors);

  [[nodiscard]] TableView<T> view() const { return {values_.data(), placements_.data()}; }
  /// The factors as fields again.
  [[nodiscard]] Array<double> expand(const Layout& layout, int count) const;

 private:
  Array<T> values_;
  Array<Placement> placements_;
};

}  // namespace plenum::kernels
