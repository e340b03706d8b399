#include <algorithm>
#include <plenum/sparse/detail/sliced_matrix.hpp>

namespace plenum::sparse::detail {
namespace {

/// The rows of the source that one slice holds.
class SliceWriter {
 public:
  SliceWriter(const SlicedMatrix::Source& source, int first_row)
      : source_(source), csr_(source.csr), first_row_(first_row) {
    const bool is_ghost = first_row >= padded(source.own_rows);
    first_ = is_ghost ? first_row - padded(source.own_rows) + source.own_rows : first_row;
    count_ = std::min(slice_rows, (is_ghost ? csr_.rows : source.own_rows) - first_);
  }

  /// An upper bound, which is exact if every row holds its diagonal.
  [[nodiscard]] int length() const {
    Index longest = 0;
    for (int row = first_; row < first_ + count_; ++row)
      longest = std::max(longest, csr_.starts(row + 1) - csr_.starts(row));
    return static_cast<int>(longest);
  }

  /// Returns false, leaving rubbish, if the rows do not fit the bands of the longest.
  bool write_banded(Slice& slice, int* columns, float* values) {
    if (!source_.without_diagonal) return false;
    int longest = 0;
    while (csr_.starts(first_ + longest + 1) - csr_.starts(first_ + longest) < slice.length) ++longest;
    int bands = 0;
    visit(longest, [&](int column, float /*value*/) { columns[bands++] = column - longest; });
    const int own_end = padded(source_.own_columns);
    const int end = own_end + csr_.width - source_.own_columns;
    for (int k = 0; k < bands; ++k) {
      if (columns[k] < 0 || columns[k] + slice_rows > (columns[k] + longest < own_end ? own_end : end)) return false;
    }
    std::fill_n(values, bands * slice_rows, 0.0F);
    bool fits = true;
    for (int lane = 0; fits && lane < count_; ++lane) {
      int k = 0;
      visit(lane, [&](int column, float value) {
        while (k < bands && columns[k] != column - lane) ++k;
        fits = fits && k < bands;
        if (fits) values[k++ * slice_rows + lane] = value;
      });
    }
    if (fits) slice.length = bands;
    return fits;
  }

  void write_scattered(Slice& slice, int* columns, float* values) {
    std::fill_n(values, slice.length * slice_rows, 0.0F);
    std::fill_n(columns, slice.length * slice_rows, source_.without_diagonal ? first_row_ : 0);
    int longest = 0;
    for (int lane = 0; lane < count_; ++lane) {
      int k = 0;
      visit(lane, [&](int column, float value) {
        columns[k * slice_rows + lane] = column;
        values[k++ * slice_rows + lane] = value;
      });
      longest = std::max(longest, k);
    }
    slice.length = longest;
  }

  [[nodiscard]] bool is_outer() const { return last_column_ >= source_.own_columns || first_row_ >= source_.own_rows; }

 private:
  template <class Visit>
  void visit(int lane, const Visit& take) {
    const int row = first_ + lane;
    const int skipped = source_.without_diagonal ? row : -1;
    const int own = source_.own_columns;
    const int end_column = source_.end_column;
    const double scale = source_.scale;
    int last = last_column_;
    for (Index k = csr_.starts(row), end = csr_.starts(row + 1); k < end; ++k) {
      const int column = csr_.columns(k);
      if (column == skipped || column >= end_column) continue;
      last = std::max(last, column);
      take(column < own ? column : column - own + padded(own), static_cast<float>(scale * csr_.values(k)));
    }
    last_column_ = last;
  }

  const SlicedMatrix::Source& source_;
  const Csr& csr_;
  int first_row_;
  int first_;
  int count_;
  int last_column_ = -1;
};

}  // namespace

SlicedMatrix::SlicedMatrix(const Source& source) {
  const int rows = padded(source.own_rows) + (source.with_ghost_rows ? padded(source.csr.rows - source.own_rows) : 0);
  std::vector<Slice> slices(rows / slice_rows);
  Index room = 0;
  for (int k = 0; k < rows / slice_rows; ++k) {
    slices[k] = {room, room, k * slice_rows, SliceWriter(source, k * slice_rows).length(), 0};
    room += Index{slices[k].length} * slice_rows;
  }
  // Each thread packs its slices from the start of its room. What stays unwritten takes no memory.
  const HostArray<int> columns = allocate_host<int>("plenum::sparse::slice_columns", room);
  const HostArray<float> values = allocate_host<float>("plenum::sparse::slice_values", room);
  std::vector<char> outer(slices.size());
  const Parts by_row = host_parts(rows);
  const Parts parts{rows / slice_rows, padded(by_row.length) / slice_rows};
  for_each_part("plenum::sparse::slice", parts, [&](int /*part*/, int begin, int end) {
    Index next_value = slices[begin].first_value;
    Index next_column = next_value;
    for (int k = begin; k < end; ++k) {
      Slice& slice = slices[k];
      SliceWriter writer(source, slice.first_row);
      slice.first_value = next_value;
      slice.first_column = next_column;
      slice.banded = writer.write_banded(slice, columns.data() + next_column, values.data() + next_value) ? 1 : 0;
      if (slice.banded == 0) writer.write_scattered(slice, columns.data() + next_column, values.data() + next_value);
      next_value += Index{slice.length} * slice_rows;
      next_column += Index{slice.length} * (slice.banded != 0 ? 1 : slice_rows);
      outer[k] = static_cast<char>(writer.is_outer());
    }
  });
  const auto is_inner = [&](const Slice& slice) { return outer[slice.first_row / slice_rows] == 0; };
  inner_slices_ = static_cast<int>(std::stable_partition(slices.begin(), slices.end(), is_inner) - slices.begin());
  slices_ = to_device("plenum::sparse::slices", slices);
  columns_ = on_device(columns);
  values_ = on_device(values);
}

}  // namespace plenum::sparse::detail
