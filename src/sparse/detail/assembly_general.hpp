// Assembly of valid entries in any order. It reads them three times, so that it need not keep a copy of their values.
#pragma once
#include <algorithm>
#include <plenum/sparse/detail/assembly_ranks.hpp>
#include <utility>

namespace plenum::sparse::detail {

/// For each row, the higher-numbered rows that its entries join it to, with repeats.
struct Links {
  /// Row i has neighbours[ends[i - 1]] to neighbours[ends[i] - 1].
  HostArray<std::int64_t> ends;
  HostArray<int> neighbours;
};

/// Gives the matrix its faces, with values of zero.
void set_pattern(Matrix& matrix, const Links& links, bool one_triangle);
/// Throws an InputError if a sum has overflowed, and shares equal triangles.
void finish_values(Matrix& matrix);

/// The face between two rows, which must exist.
inline int face_between(const Matrix& matrix, int low, int high) {
  const int* all = matrix.neighbours.data();
  const int* face = all + matrix.face_starts(low);
  for (int count = matrix.face_starts(low + 1) - matrix.face_starts(low); count > 1; count -= count / 2)
    face += face[count / 2] <= high ? count / 2 : 0;
  return static_cast<int>(face - all);
}

/// Calls visit(row, column, value), numbered within this rank, for the diagonal and both entries of each face.
template <class Visit>
void for_each_own_entry(const Matrix& matrix, const Visit& visit) {
  for (int row = 0; row < matrix.rows; ++row) {
    visit(row, row, matrix.diagonal(row));
    for (int face = matrix.face_starts(row); face < matrix.face_starts(row + 1); ++face) {
      visit(row, matrix.neighbours(face), matrix.upper(face));
      visit(matrix.neighbours(face), row, matrix.lower(face));
    }
  }
}

/// entries(visit) must call visit(row, column, value), numbered as in Entry, for each entry in this rank's rows.
/// `one_triangle` promises that they come in equal pairs. Returns those in other ranks' columns. Not collective.
template <class Entries>
std::vector<Entry> assemble_any_order(Matrix& matrix, bool one_triangle, const Entries& entries) {
  std::vector<Entry> remote;
  const auto for_each_local = [&, first = matrix.first_row](bool keep_remote, const auto& visit) {
    entries([&](GlobalIndex row, GlobalIndex column, double value) {
      if (!holds(matrix, column)) {
        if (keep_remote) remote.push_back({row, column, value});
      } else if (!one_triangle || row <= column) {
        visit(static_cast<int>(std::min(row, column) - first), static_cast<int>(std::max(row, column) - first),
              row < column, value);
      }
    });
  };
  {
    Links links{allocate_host<std::int64_t>("plenum::sparse::link_ends", matrix.rows), {}};
    std::int64_t* ends = links.ends.data();
    std::fill_n(ends, matrix.rows, 0);
    for_each_local(true, [&](int low, int high, bool, double) { ends[low] += low == high ? 0 : 1; });
    std::int64_t count = 0;
    for (int row = 0; row < matrix.rows; ++row) count += std::exchange(ends[row], count);
    links.neighbours = allocate_host<int>("plenum::sparse::links", count);
    for_each_local(false, [&](int low, int high, bool, double) {
      if (low != high) links.neighbours(ends[low]++) = high;
    });
    set_pattern(matrix, links, one_triangle);
  }
  for_each_local(false, [&](int low, int high, bool above, double value) {
    if (low == high) {
      matrix.diagonal(low) += value;
    } else {
      (above ? matrix.upper : matrix.lower)(face_between(matrix, low, high)) += value;
    }
  });
  finish_values(matrix);
  return remote;
}

}  // namespace plenum::sparse::detail
