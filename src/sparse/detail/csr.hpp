// Compressed rows on the host: the form that AMG is set up in.
#pragma once
#include <algorithm>
#include <cmath>
#include <plenum/sparse/detail/halo.hpp>
#include <plenum/sparse/detail/parts.hpp>

namespace plenum::sparse::detail {

struct Csr {
  Csr() = default;
  /// Room for `lengths[row]` entries in each row. It takes over the array, which has one place more than there are
  /// rows.
  Csr(const HostArray<Index>& lengths, int width);

  [[nodiscard]] Index entries() const { return starts(rows); }

  int rows = 0;
  /// The number of columns.
  int width = 0;
  HostArray<Index> starts;
  HostArray<int> columns;
  HostArray<double> values;
};

/// A rank's rows of a square matrix, diagonal included. Column rows + g is ghost g.
struct Operator {
  Csr csr;
  Ghosts ghosts;
};

/// Of the first `rows` rows. Columns from `width` up are left out.
Csr transposed(const Csr& matrix, int rows, int width);

std::vector<double> diagonal_of(const Csr& matrix);

inline double magnitude(const Csr& matrix, int row) {
  double sum = 0;
  for (Index k = matrix.starts(row); k < matrix.starts(row + 1); ++k) sum += std::abs(matrix.values(k));
  return sum;
}

/// A singular component that shrinks to one row leaves only round-off there, which must not be divided by.
/// expected() is the magnitude that the row would otherwise have.
template <class Expected>
void clear_if_null(const Csr& coarse, int row, const Expected& expected) {
  constexpr double round_off = 1e-12;
  if (coarse.starts(row + 1) - coarse.starts(row) <= 2 && magnitude(coarse, row) < round_off * expected())
    std::fill(coarse.values.data() + coarse.starts(row), coarse.values.data() + coarse.starts(row + 1), 0.0);
}

/// Sums the terms of one row after another, with no branch to mispredict. Column `width` takes terms to be dropped.
class RowSums {
 public:
  explicit RowSums(int width) : sums_(width + 1), last_row_(width + 1, -1) {}

  /// The symbolic phase, together with the first numeric one. add_terms(row, add) calls add(column, value) for each
  /// term. Returns the number of distinct columns; `columns` needs one place more.
  template <class AddTerms>
  Index collect(int row, const AddTerms& add_terms, int* columns, double* values) {
    double* sums = sums_.data();
    int* last_row = last_row_.data();
    last_row_.back() = row;
    Index count = 0;
    add_terms(row, [&](int column, double value) {
      sums[column] += value;
      columns[count] = column;
      count += last_row[column] != row ? 1 : 0;
      last_row[column] = row;
    });
    take(count, columns, values);
    return count;
  }

  /// The numeric phase, for a row whose columns are known.
  template <class AddTerms>
  void update(int row, const AddTerms& add_terms, const Csr& matrix) {
    add_terms(row, [sums = sums_.data()](int column, double value) { sums[column] += value; });
    const Index first = matrix.starts(row);
    take(matrix.starts(row + 1) - first, matrix.columns.data() + first, matrix.values.data() + first);
  }

 private:
  void take(Index count, const int* columns, double* values) {
    for (Index k = 0; k < count; ++k) values[k] = std::exchange(sums_[columns[k]], 0);
  }

  std::vector<double> sums_;
  std::vector<int> last_row_;
};

/// Entries that one thread has found, in arrays that grow.
struct Findings {
  void reserve(Index more);

  Index count = 0;
  HostArray<int> columns;
  HostArray<double> values;
};

/// `lengths` as for Csr's constructor, and one Findings for each of host_parts(rows).
Csr joined(const HostArray<Index>& lengths, int width, const std::vector<Findings>& findings);

/// A little more than the entries of rows `begin` to `end` - 1, by a sample of them. A generous bound would do if
/// untouched room were free, but on the heap it takes the place of freed memory, which later arrays then lack.
template <class AddTerms>
Index expected_entries(int begin, int end, int width, AddTerms add_terms) {
  constexpr int stride = 53;
  std::vector<int> last_row(width + 1, -1);
  Index sampled = 0;
  Index count = 0;
  for (Index next = begin + std::min(stride, end - begin) / 2; next < end; next += stride, ++sampled) {
    const int row = last_row.back() = static_cast<int>(next);
    add_terms(row, [&](int column, double /*value*/) { count += std::exchange(last_row[column], row) != row ? 1 : 0; });
  }
  return static_cast<Index>((1.06 + 0.5 / std::sqrt(sampled)) * count / sampled * (end - begin));
}

/// A matrix from the terms of its rows, as in RowSums::collect.
/// Each thread calls its own copy of `add_terms`.
template <class AddTerms>
Csr collect_rows(int rows, int width, const AddTerms& add_terms) {
  const Parts parts = host_parts(rows);
  const HostArray<Index> lengths = allocate_host<Index>("plenum::sparse::starts", rows + 1);
  std::vector<Findings> findings(parts.count());
  std::vector<int> next_rows(parts.count());
  std::vector<Index> expected(parts.count());
  for_each_part("plenum::sparse::sample_rows", parts, [&](int part, int begin, int end) {
    next_rows[part] = begin;
    expected[part] = expected_entries(begin, end, width, add_terms);
  });
  // Threads may not allocate views, so one that runs out of room stops, and all go round again.
  for (bool unfinished = rows > 0; unfinished;) {
    for (int part = 0; part < parts.count(); ++part) {
      if (next_rows[part] < parts.end(part))
        findings[part].reserve(std::max(expected[part], findings[part].count) + width + 1);
    }
    for_each_part("plenum::sparse::collect_rows", parts, [&](int part, int /*begin*/, int end) {
      RowSums sums(width);
      const AddTerms own_terms = add_terms;  // NOLINT(performance-unnecessary-copy-initialization)
      Findings& found = findings[part];
      Index count = found.count;
      int row = next_rows[part];
      for (const auto room = static_cast<Index>(found.columns.size()); row < end && count + width < room; ++row) {
        count += lengths(row) = sums.collect(row, own_terms, found.columns.data() + count, found.values.data() + count);
      }
      found.count = count;
      next_rows[part] = row;
    });
    unfinished = false;
    for (int part = 0; part < parts.count(); ++part) unfinished = unfinished || next_rows[part] < parts.end(part);
  }
  return joined(lengths, width, findings);
}

/// New values for a matrix that collect_rows made from terms in the same places.
template <class AddTerms>
void update_rows(const Csr& matrix, const AddTerms& add_terms) {
  for_each_part("plenum::sparse::update_rows", host_parts(matrix.rows), [&](int /*part*/, int begin, int end) {
    RowSums sums(matrix.width);
    const AddTerms own_terms = add_terms;  // NOLINT(performance-unnecessary-copy-initialization)
    for (int row = begin; row < end; ++row) sums.update(row, own_terms, matrix);
  });
}

}  // namespace plenum::sparse::detail
