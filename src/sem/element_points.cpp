#include <cmath>
#include <plenum/sem/element_points.hpp>
#include <plenum/sem/element_shapes.hpp>
#include <unordered_map>

namespace plenum::sem {

ElementPoints::ElementPoints(const Layout& layout, const std::vector<ElementPoint>& points) : layout_(layout) {
  const LineBasis basis(layout.n);
  std::vector<double> values;
  std::vector<double> slopes;
  // Places that differ by round-off share a row, so that the tables of a layered mesh stay in cache.
  std::unordered_map<std::int64_t, int> rows;
  const auto row_of = [&](double at) {
    const auto [found, is_new] = rows.try_emplace(std::llround(at * 1e12), static_cast<int>(rows.size()));
    if (is_new) {
      const LineBasis::Values value = basis.values(at);
      const LineBasis::Values slope = basis.slopes(value);
      values.insert(values.end(), value.begin(), value.begin() + layout.n);
      slopes.insert(slopes.end(), slope.begin(), slope.begin() + layout.n);
    }
    return found->second;
  };
  for (const double node : basis.nodes) row_of(node);
  std::vector<ElementPointsView::Entry> entries;
  entries.reserve(points.size());
  for (const auto& [element, at] : points) {
    ElementPointsView::Entry entry{0, {}, ElementPointsView::at_node};
    int first = 0;
    for (int a = 0; a < layout.dimension; ++a) {
      entry.rows[a] = row_of(at[a]);
      if (entry.rows[a] < layout.n) {
        first += entry.rows[a] * layout.stride(a);
      } else {
        entry.line_axis = entry.line_axis == ElementPointsView::at_node ? a : ElementPointsView::off_lines;
      }
    }
    entry.first_node = layout.index(element, first);
    entries.push_back(entry);
  }
  entries_ = to_device("plenum::sem::element_points", entries);
  values_ = to_device("plenum::sem::basis_values", values);
  slopes_ = to_device("plenum::sem::basis_slopes", slopes);
}

}  // namespace plenum::sem
