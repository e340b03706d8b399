#include <algorithm>
#include <plenum/sparse/detail/csr.hpp>
#include <plenum/sparse/detail/ldu_operator.hpp>

namespace plenum::sparse::detail {

Csr::Csr(const HostArray<Index>& lengths, int width)
    : rows(static_cast<int>(lengths.size()) - 1), width(width), starts(lengths) {
  Index total = 0;
  for (int row = 0; row < rows; ++row) total += std::exchange(starts(row), total);
  starts(rows) = total;
  columns = allocate_host<int>("plenum::sparse::columns", total);
  values = allocate_host<double>("plenum::sparse::values", total);
}

void Findings::reserve(Index more) {
  const HostArray<int> old_columns =
      std::exchange(columns, allocate_host<int>("plenum::sparse::columns", count + more));
  const HostArray<double> old_values =
      std::exchange(values, allocate_host<double>("plenum::sparse::values", count + more));
  std::copy_n(old_columns.data(), count, columns.data());
  std::copy_n(old_values.data(), count, values.data());
}

Csr joined(const HostArray<Index>& lengths, int width, const std::vector<Findings>& findings) {
  Csr result(lengths, width);
  if (findings.size() == 1) {
    result.columns = findings[0].columns;
    result.values = findings[0].values;
    return result;
  }
  for_each_part("plenum::sparse::join_rows", host_parts(result.rows), [&](int part, int begin, int /*end*/) {
    const Findings& found = findings[part];
    std::copy_n(found.columns.data(), found.count, result.columns.data() + result.starts(begin));
    std::copy_n(found.values.data(), found.count, result.values.data() + result.starts(begin));
  });
  return result;
}

Csr rows_of(const Matrix& matrix, const Ghosts& ghosts, const double* row_scales) {
  const Parts parts = host_parts(matrix.rows);
  const std::vector<Term> crossing = crossing_faces(matrix, parts);
  const int* face_starts = matrix.face_starts.data();
  const int* neighbours = matrix.neighbours.data();

  const HostArray<Index> lengths = allocate_host<Index>("plenum::sparse::starts", matrix.rows + 1);
  for_each_part("plenum::sparse::count_rows", parts, [&](int /*part*/, int begin, int end) {
    Index* length = lengths.data();
    for (int row = begin; row < end; ++row) length[row] = 1 + face_starts[row + 1] - face_starts[row];
    for (int face = face_starts[begin]; face < face_starts[end]; ++face) {
      if (neighbours[face] < end) ++length[neighbours[face]];
    }
  });
  for (const Term& term : crossing) ++lengths(term.row);
  ghosts.for_each_entry(matrix, [&](int row, int /*ghost*/, double /*value*/) { ++lengths(row); });
  Csr csr(lengths, matrix.rows + ghosts.size());

  // Each start serves as its row's cursor, and so ends up one row on.
  Index* cursors = csr.starts.data();
  int* columns = csr.columns.data();
  double* values = csr.values.data();
  const auto put = [=](int row, int column, double value) {
    const Index k = cursors[row]++;
    columns[k] = column;
    values[k] = row_scales == nullptr ? value : value * row_scales[row];
  };
  for (const Term& term : crossing) put(term.row, term.column, matrix.lower(term.source));
  for_each_part("plenum::sparse::fill_rows", parts, [&](int /*part*/, int begin, int end) {
    for (int row = begin; row < end; ++row) {
      put(row, row, matrix.diagonal(row));
      for (int face = face_starts[row], last = face_starts[row + 1]; face < last; ++face) {
        const int neighbour = neighbours[face];
        put(row, neighbour, matrix.upper(face));
        if (neighbour < end) put(neighbour, row, matrix.lower(face));
      }
    }
  });
  ghosts.for_each_entry(matrix, [&](int row, int ghost, double value) { put(row, matrix.rows + ghost, value); });
  std::copy_backward(cursors, cursors + matrix.rows, cursors + matrix.rows + 1);
  cursors[0] = 0;
  return csr;
}

Csr transposed(const Csr& matrix, int rows, int width) {
  const HostArray<Index> lengths("plenum::sparse::starts", width + 1);
  for (Index k = 0; k < matrix.starts(rows); ++k) ++lengths(std::min(matrix.columns(k), width));
  Csr result(lengths, rows);
  std::vector<Index> cursors(result.starts.data(), result.starts.data() + width);
  for (int row = 0; row < rows; ++row) {
    for (Index k = matrix.starts(row); k < matrix.starts(row + 1); ++k) {
      if (matrix.columns(k) >= width) continue;
      const Index place = cursors[matrix.columns(k)]++;
      result.columns(place) = row;
      result.values(place) = matrix.values(k);
    }
  }
  return result;
}

std::vector<double> diagonal_of(const Csr& matrix) {
  std::vector<double> diagonal(matrix.rows);
  for_each_part("plenum::sparse::diagonal", host_parts(matrix.rows), [&](int /*part*/, int begin, int end) {
    for (int row = begin; row < end; ++row) {
      double sum = 0;
      for (Index k = matrix.starts(row); k < matrix.starts(row + 1); ++k)
        sum += matrix.columns(k) == row ? matrix.values(k) : 0;
      diagonal[row] = sum;
    }
  });
  return diagonal;
}

}  // namespace plenum::sparse::detail
