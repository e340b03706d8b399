// Float matrices as the AMG cycle reads them: sixteen rows side by side, so that each SIMD lane or GPU thread takes a
// row. Where the rows of a slice share their distances to the diagonal, as on a grid, it stores no columns. Where
// their columns are near each other, it stores 16 bits of each.
#pragma once
#include <cstring>
#include <functional>
#include <plenum/sparse/detail/row_source.hpp>

namespace plenum::sparse::detail {

inline constexpr int slice_rows = 16;

/// Vectors are padded to whole slices. Their ghosts come after the padding.
constexpr int padded(int rows) { return (rows + slice_rows - 1) / slice_rows * slice_rows; }

struct Slice {
  Index first_value;
  Index first_column;
  int first_row;
  int length : 30;
  /// If so, the slice has one column per entry, that of its first row.
  unsigned banded : 1;
  /// If so, its lowest column comes first, and then each entry's Offset from that.
  unsigned narrow : 1;
};

/// They are packed into the array of columns, by memcpy.
using Offset = std::uint16_t;

/// The column of one row's k-th entry, given where the slice's columns start.
KOKKOS_FORCEINLINE_FUNCTION int column_of(const Slice& slice, const int* columns, int k, int lane) {
  if (slice.banded != 0) return columns[k] + lane;
  const int place = k * slice_rows + lane;
  return slice.narrow != 0 ? columns[0] + reinterpret_cast<const Offset*>(columns + 1)[place] : columns[place];
}

/// `old` if it has that size, and else a new array.
template <class T>
HostArray<T> reused(const HostArray<T>& old, const char* label, std::size_t count) {
  return old.size() == count && count > 0 ? old : allocate_host<T>(label, count);
}

/// The slices in the order of their rows, as set-up makes and reads them.
struct HostSlices {
  struct Room {
    HostArray<int> columns;
    HostArray<float> values;
  };

  struct Source {
    const RowSource& matrix;
    /// Rows and columns before the ghosts'. Ghost rows are left out unless `with_ghost_rows`.
    int own_rows;
    int own_columns;
    bool with_ghost_rows = false;
    /// Columns from here up are left out.
    int end_column = std::numeric_limits<int>::max();
    bool without_diagonal = false;
    /// Of a matrix of the same pattern, to write over.
    Room room = {};
  };

  /// Fills the places that a row does not need. An entry that happens to be zero has the other sign.
  static constexpr float no_entry = -0.0F;

  HostSlices() = default;
  /// Threads call `on_rows`, if given, with the rows of each slice.
  explicit HostSlices(const Source& source, const std::function<void(const RowWindow&)>& on_rows = {});

  /// Calls visit(column, value) for each place of one of the rank's own rows. An empty one has the row as its column.
  template <class Visit>
  void visit_row(int row, const Visit& visit) const {
    constexpr int places_ahead = 256;
    const Slice slice = slices[static_cast<unsigned>(row) / slice_rows];
    const int lane = static_cast<int>(static_cast<unsigned>(row) % slice_rows);
    const int* first_column = columns.data() + slice.first_column;
    const float* value = values.data() + slice.first_value + lane;
    for (int k = 0; k < slice.length; ++k, value += slice_rows) {
      __builtin_prefetch(value + places_ahead);
      std::uint32_t bits = 0;
      std::memcpy(&bits, value, sizeof bits);
      const int found = column_of(slice, first_column, k, lane);
      visit(bits == 0x80000000 ? row : found, *value);
    }
  }

  std::vector<Slice> slices;
  std::vector<char> is_outer;
  HostArray<int> columns;
  HostArray<float> values;
};

class SlicedMatrix {
 public:
  SlicedMatrix() = default;
  explicit SlicedMatrix(const HostSlices& host);

  /// Inner slices neither read nor write a ghost, so they can be done while ghosts travel.
  enum class Region { inner, outer };

  /// Calls finish(row, sum) with the sum of A(row, j) x[j], or with `Differences` of A(row, j) (x[j] - x[row]).
  template <bool Differences, class Finish>
  void sweep(Region region, const float* x, const Finish& finish) const;

 private:
  Array<Slice> slices_;
  int inner_slices_ = 0;
  Array<int> columns_;
  Array<float> values_;
};

/// Sets sums[lane] to the sum of value (x[column] - own[lane]) for the rows that one thread takes.
#ifdef KOKKOS_ENABLE_CUDA
KOKKOS_INLINE_FUNCTION void sum_slice(const Slice& slice, Index lane, const int* columns, const float* values,
                                      const float* x, const float* own, float* sums) {
  *sums = 0;
  for (int k = 0; k < slice.length; ++k) {
    *sums += values[k * slice_rows + lane] * (x[column_of(slice, columns, k, static_cast<int>(lane))] - *own);
  }
}
#else
// Far enough for memory to answer in time; the hardware alone falls behind.
inline constexpr int entries_ahead = 1024;

template <int Width, class Load>
[[gnu::always_inline]] inline void sum_in_vectors(int length, const float* values, const Load& load, const float* own,
                                                  float* sums) {
  typedef float Vector __attribute__((vector_size(4 * Width), aligned(4)));  // NOLINT(modernize-use-using)
  // A generic lambda forgets a typedef's alignment, so what it writes to has the natural one.
  typedef float Aligned __attribute__((vector_size(4 * Width)));  // NOLINT(modernize-use-using)
  Vector totals[slice_rows / Width] = {};
  for (Index k = 0; k < length; ++k) {
    __builtin_prefetch(values + entries_ahead);
    for (int lane = 0; lane < slice_rows; lane += Width, values += Width) {
      Aligned x;
      load(k, lane, x);
      totals[lane / Width] +=
          *reinterpret_cast<const Vector*>(values) * (x - *reinterpret_cast<const Vector*>(own + lane));
    }
  }
  std::memcpy(sums, totals, sizeof totals);
}

// Four loads into a short vector at a time beat the gather instructions.
template <class Column>
[[gnu::always_inline]] inline void sum_scattered(int length, const Column* columns, const float* values, const float* x,
                                                 const float* own, float* sums) {
  const auto gather = [=](Index k, int lane, auto& four) {
    const Column* at = columns + k * slice_rows + lane;
    if (lane == 0) __builtin_prefetch(at + entries_ahead);
    four = std::decay_t<decltype(four)>{x[at[0]], x[at[1]], x[at[2]], x[at[3]]};
  };
  sum_in_vectors<4>(length, values, gather, own, sums);
}

[[gnu::always_inline]] inline void sum_slice(const Slice& slice, Index /*lane*/, const int* columns,
                                             const float* values, const float* x, const float* own, float* sums) {
  if (slice.banded != 0) {
    sum_in_vectors<8>(
        slice.length, values,
        [=](Index k, int lane, auto& run) { std::memcpy(&run, x + columns[k] + lane, sizeof run); }, own, sums);
    return;
  }
  if (slice.narrow != 0) {
    sum_scattered(slice.length, reinterpret_cast<const Offset*>(columns + 1), values, x + columns[0], own, sums);
  } else {
    sum_scattered(slice.length, columns, values, x, own, sums);
  }
}
#endif

template <bool Differences, class Finish>
struct SliceSweep {
  static constexpr int lanes = on_gpu ? 1 : slice_rows;
  static constexpr int threads_per_slice = slice_rows / lanes;

  const Slice* slices;
  const int* columns;
  const float* values;
  const float* x;
  Finish finish;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Finish local = finish;  // a copy cannot alias the vectors
    const Slice slice = slices[item / threads_per_slice];
    const Index first_lane = item % threads_per_slice;
    const Index first_row = slice.first_row + first_lane;
    const float zeros[lanes] = {};
    float sums[lanes];
    sum_slice(slice, first_lane, columns + slice.first_column, values + slice.first_value, x,
              Differences ? x + first_row : zeros, sums);
    PLENUM_SIMD()
    for (int lane = 0; lane < lanes; ++lane) local(first_row + lane, sums[lane]);
  }
};

template <bool Differences, class Finish>
void SlicedMatrix::sweep(Region region, const float* x, const Finish& finish) const {
  using Sweep = SliceSweep<Differences, Finish>;
  const Index first = region == Region::inner ? 0 : inner_slices_;
  const Index count = region == Region::inner ? inner_slices_ : static_cast<Index>(slices_.size()) - first;
  for_each_index("plenum::sparse::sweep", count * Sweep::threads_per_slice,
                 Sweep{slices_.data() + first, columns_.data(), values_.data(), x, finish});
}

}  // namespace plenum::sparse::detail
