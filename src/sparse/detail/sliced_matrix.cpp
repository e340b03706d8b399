#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <plenum/sparse/detail/sliced_matrix.hpp>

namespace plenum::sparse::detail {
namespace {

struct RowRange {
  int first;
  int count;
};

/// The rows of the source that a slice holds.
RowRange rows_in(const HostSlices::Source& source, int first_row) {
  const bool is_ghost = first_row >= padded(source.own_rows);
  const int first = is_ghost ? first_row - padded(source.own_rows) + source.own_rows : first_row;
  return {first, std::min(slice_rows, (is_ghost ? source.matrix.rows : source.own_rows) - first)};
}

Index columns_taken(const Slice& slice) {
  const Index places = Index{slice.length} * slice_rows;
  return slice.banded != 0 ? slice.length : slice.narrow != 0 ? 1 + places / 2 : places;
}

/// Room that stays unwritten is free only if it is new. This gives it back in case the heap had used it before.
template <class T>
void release_pages(T* begin, T* end) {
  constexpr std::size_t worth_a_call = std::size_t{1} << 20;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* first = begin;
  std::size_t bytes = (end - begin) * sizeof(T);
  if (std::align(page, worth_a_call, first, bytes) != nullptr) madvise(first, bytes - bytes % page, MADV_DONTNEED);
}

class SliceWriter {
 public:
  SliceWriter(const HostSlices::Source& source, const RowWindow& rows, Slice& slice)
      : source_(source), rows_(rows), slice_(slice) {}

  /// Returns false, leaving rubbish, if the rows do not fit the bands of the longest.
  bool write_banded(int* columns, float* values) {
    if (!source_.without_diagonal) return false;
    int longest = 0;
    while (rows_.starts[longest + 1] - rows_.starts[longest] < slice_.length) ++longest;
    int bands = 0;
    visit(longest, [&](int column, float /*value*/) { columns[bands++] = column - longest; });
    const int own_end = padded(source_.own_columns);
    const int end = own_end + source_.matrix.width - source_.own_columns;
    for (int k = 0; k < bands; ++k) {
      if (columns[k] < 0 || columns[k] + slice_rows > (columns[k] + longest < own_end ? own_end : end)) return false;
    }
    std::fill_n(values, bands * slice_rows, HostSlices::no_entry);
    bool fits = true;
    for (int lane = 0; fits && lane < rows_.count; ++lane) {
      int k = 0;
      visit(lane, [&](int column, float value) {
        while (k < bands && columns[k] != column - lane) ++k;
        fits = fits && k < bands;
        if (fits) values[k++ * slice_rows + lane] = value;
      });
    }
    if (fits) slice_.length = bands;
    return fits;
  }

  void write_scattered(int* columns, float* values) {
    std::fill_n(values, slice_.length * slice_rows, HostSlices::no_entry);
    std::fill_n(columns, slice_.length * slice_rows, unused);
    int longest = 0;
    for (int lane = 0; lane < rows_.count; ++lane) {
      int k = 0;
      visit(lane, [&](int column, float value) {
        columns[k * slice_rows + lane] = column;
        values[k++ * slice_rows + lane] = value;
      });
      longest = std::max(longest, k);
    }
    slice_.length = longest;
    pack_columns(columns);
  }

  [[nodiscard]] bool is_outer() const {
    return last_column_ >= source_.own_columns || slice_.first_row >= source_.own_rows;
  }

 private:
  static constexpr int unused = -1;

  /// Points unused places at a column that the slice reads anyway, and narrows the columns if they allow it.
  void pack_columns(int* columns) {
    const int places = slice_.length * slice_rows;
    auto least = static_cast<unsigned>(unused);
    int highest = 0;
    for (int k = 0; k < places; ++k) {
      least = std::min(least, static_cast<unsigned>(columns[k]));
      highest = std::max(highest, columns[k]);
    }
    const auto lowest = static_cast<int>(least);
    for (int k = 0; k < places; ++k) columns[k] = std::max(columns[k], lowest);
    if (places == 0 || highest - lowest > std::numeric_limits<Offset>::max()) return;
    slice_.narrow = 1;
    // Each run of offsets lands on columns that have been read.
    for (int first = 0; first < places; first += slice_rows) {
      Offset offsets[slice_rows];
      for (int lane = 0; lane < slice_rows; ++lane) offsets[lane] = static_cast<Offset>(columns[first + lane] - lowest);
      std::memcpy(columns + 1 + first / 2, offsets, sizeof offsets);
    }
    columns[0] = lowest;
  }

  template <class Visit>
  void visit(int lane, const Visit& take) {
    const int skipped = source_.without_diagonal ? rows_.first + lane : -1;
    const int own = source_.own_columns;
    const int end_column = source_.end_column;
    int last = last_column_;
    for (Index k = rows_.starts[lane], end = rows_.starts[lane + 1]; k < end; ++k) {
      const int column = rows_.columns[k];
      if (column == skipped || column >= end_column) continue;
      last = std::max(last, column);
      // Adding zero turns a negative zero into a positive one.
      take(column < own ? column : column - own + padded(own), static_cast<float>(rows_.values[k]) + 0.0F);
    }
    last_column_ = last;
  }

  const HostSlices::Source& source_;
  RowWindow rows_;
  Slice& slice_;
  int last_column_ = -1;
};

}  // namespace

HostSlices::HostSlices(const Source& source, const std::function<void(const RowWindow&)>& on_rows) {
  const int rows =
      padded(source.own_rows) + (source.with_ghost_rows ? padded(source.matrix.rows - source.own_rows) : 0);
  slices.resize(rows / slice_rows);
  is_outer.resize(slices.size());
  Index room = 0;
  for (int k = 0; k < rows / slice_rows; ++k) {
    const auto [first, count] = rows_in(source, k * slice_rows);
    slices[k] = {room, room, k * slice_rows, source.matrix.longest(first, count), 0, 0};
    room += Index{slices[k].length} * slice_rows;
  }
  // Each thread packs its slices from the start of its room.
  columns = reused(source.room.columns, "plenum::sparse::slice_columns", room);
  values = reused(source.room.values, "plenum::sparse::slice_values", room);
  const Parts parts{rows / slice_rows, padded(host_parts(rows).length) / slice_rows};
  for_each_part("plenum::sparse::slice", parts, [&](int /*part*/, int begin, int end) {
    RowSource::Buffer buffer;
    Index next_value = slices[begin].first_value;
    Index next_column = next_value;
    const Index room_end = slices[end - 1].first_value + Index{slices[end - 1].length} * slice_rows;
    for (int k = begin; k < end; ++k) {
      Slice& slice = slices[k];
      const auto [first, count] = rows_in(source, slice.first_row);
      const RowWindow window = source.matrix.window(first, count, buffer);
      if (on_rows) on_rows(window);
      SliceWriter writer(source, window, slice);
      slice.first_value = next_value;
      slice.first_column = next_column;
      slice.banded = writer.write_banded(columns.data() + next_column, values.data() + next_value) ? 1 : 0;
      if (slice.banded == 0) writer.write_scattered(columns.data() + next_column, values.data() + next_value);
      next_value += Index{slice.length} * slice_rows;
      next_column += columns_taken(slice);
      is_outer[k] = static_cast<char>(writer.is_outer());
    }
    release_pages(columns.data() + next_column, columns.data() + room_end);
    release_pages(values.data() + next_value, values.data() + room_end);
  });
}

SlicedMatrix::SlicedMatrix(const HostSlices& host)
    : columns_(on_device(host.columns)), values_(on_device(host.values)) {
  const HostArray<Slice> sorted = allocate_host<Slice>("plenum::sparse::slices", host.slices.size());
  const auto is_inner = [&](const Slice& slice) { return host.is_outer[slice.first_row / slice_rows] == 0; };
  inner_slices_ = static_cast<int>(std::count(host.is_outer.begin(), host.is_outer.end(), 0));
  std::partition_copy(host.slices.begin(), host.slices.end(), sorted.data(), sorted.data() + inner_slices_, is_inner);
  slices_ = on_device(sorted);
}

}  // namespace plenum::sparse::detail
