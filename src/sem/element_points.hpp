// Fixed points inside this rank's elements, at which kernels interpolate and differentiate fields.
#pragma once
#include <plenum/sem/space.hpp>

namespace plenum::sem {

struct ElementPoint {
  int element = 0;
  Vector3 reference{};
};

/// For kernels. Along an axis on which a point lies at a node, only that node is read.
struct ElementPointsView {
  struct Entry {
    LocalIndex first_node;
    /// Rows of the tables. The first n are those of the nodes.
    int rows[3];
  };

  Layout layout;
  const Entry* entries;
  /// [row][polynomial]
  const double* values;
  const double* slopes;

  /// The value of a scalar field at a point or, given a reference axis, its derivative along that.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double of(const double* field, Index point,
                                                      int derivative_axis = -1) const {
    const Entry entry = entries[point];
    const int n = layout.n;
    const double* weights[3];
    int begin[3];
    int end[3];
    for (int a = 0; a < 3; ++a) {
      const bool at_node = entry.rows[a] < n && a != derivative_axis;
      weights[a] = (a == derivative_axis ? slopes : values) + Index{entry.rows[a]} * n;
      begin[a] = at_node ? entry.rows[a] : 0;
      end[a] = at_node ? entry.rows[a] + 1 : n;
    }
    const double* nodal = field + entry.first_node;
    double sum = 0;
    for (int k = begin[2]; k < end[2]; ++k) {
      for (int j = begin[1]; j < end[1]; ++j) {
        double line = 0;
        for (int i = begin[0]; i < end[0]; ++i) line += weights[0][i] * nodal[((k * n + j) * n + i) * kernels::lanes];
        sum += weights[2][k] * weights[1][j] * line;
      }
    }
    return sum;
  }
};

class ElementPoints {
 public:
  ElementPoints() = default;
  ElementPoints(const Layout& layout, const std::vector<ElementPoint>& points);

  [[nodiscard]] Index size() const { return static_cast<Index>(entries_.size()); }
  [[nodiscard]] ElementPointsView view() const { return {layout_, entries_.data(), values_.data(), slopes_.data()}; }

 private:
  Layout layout_;
  Array<ElementPointsView::Entry> entries_;
  Array<double> values_;
  Array<double> slopes_;
};

}  // namespace plenum::sem
