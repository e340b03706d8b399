// A square sparse matrix in LDU form. Each rank holds a run of consecutive rows, in order of rank, and may hold none.
#pragma once
#include <plenum/core/communicator.hpp>
#include <plenum/core/kokkos.hpp>

namespace plenum::sparse {

/// The entries of this rank's rows in one other rank's columns, sorted by row and then column, without repeats.
struct Interface {
  int rank = 0;
  /// The global number of that rank's first row.
  GlobalIndex first_row = 0;
  std::vector<int> rows;
  std::vector<GlobalIndex> columns;
  std::vector<double> values;
};

/// Made by the functions in assembly.hpp, and not changed afterwards. Copies share their large arrays.
/// A face joins two rows of this rank. It exists if either of its two entries was given, even as a zero.
struct Matrix {
  Communicator comm;
  int rows = 0;
  GlobalIndex first_row = 0;
  GlobalIndex global_rows = 0;

  HostArray<double> diagonal;
  /// Row i is the lower-numbered side of faces face_starts[i] to face_starts[i + 1] - 1.
  HostArray<int> face_starts;
  /// The higher-numbered side of each face, ascending within a row.
  HostArray<int> neighbours;
  /// A(row, neighbour) and A(neighbour, row). They are one array if they are equal on this rank.
  HostArray<double> upper;
  HostArray<double> lower;
  /// By ascending rank.
  std::vector<Interface> interfaces;
  /// Whether the whole matrix is symmetric to round-off. The same on every rank.
  bool symmetric = false;

  [[nodiscard]] int faces() const { return static_cast<int>(neighbours.size()); }
  [[nodiscard]] bool stores_one_triangle() const { return lower.data() == upper.data(); }
};

}  // namespace plenum::sparse
