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
    /// The first node that the value needs.
    LocalIndex first_node;
    /// Rows of the tables. The first n are those of the nodes.
    int rows[3];
    /// The one axis along which the point lies between nodes, or one of the two values below.
    int line_axis;
  };
  static constexpr int at_node = -1;
  static constexpr int off_lines = -2;

  Layout layout;
  const Entry* entries;
  /// [row][polynomial]
  const double* values;
  const double* slopes;

  /// The value of a scalar field at a point.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double of(const double* field, Index point) const {
    const Entry& entry = entries[point];
    if (entry.line_axis == at_node) return field[entry.first_node];
    if (entry.line_axis == off_lines) return contract(field, entry, -1);
    return along(field + entry.first_node, entry.line_axis, values + Index{entry.rows[entry.line_axis]} * layout.n);
  }

  /// Its derivative along a reference axis.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double slope_of(const double* field, Index point, int axis) const {
    const Entry& entry = entries[point];
    if (entry.line_axis != at_node) return contract(field, entry, axis);
    const int row = entry.rows[axis];
    return along(field + entry.first_node - row * layout.stride(axis) * kernels::lanes, axis, slopes + row * layout.n);
  }

 private:
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double along(const double* line, int axis, const double* weights) const {
    const int stride = layout.stride(axis) * kernels::lanes;
    double sum = 0;
    for (int i = 0; i < layout.n; ++i) sum += weights[i] * line[i * stride];
    return sum;
  }

  [[nodiscard]] KOKKOS_FUNCTION double contract(const double* field, const Entry& entry, int derivative_axis) const {
    const int n = layout.n;
    const double* weights[3];
    int begin[3];
    int end[3];
    const double* nodal = field + entry.first_node;
    for (int a = 0; a < 3; ++a) {
      if (entry.rows[a] < n) nodal -= entry.rows[a] * layout.stride(a) * kernels::lanes;
      const bool is_fixed = entry.rows[a] < n && a != derivative_axis;
      weights[a] = (a == derivative_axis ? slopes : values) + Index{entry.rows[a]} * n;
      begin[a] = is_fixed ? entry.rows[a] : 0;
      end[a] = is_fixed ? entry.rows[a] + 1 : n;
    }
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
