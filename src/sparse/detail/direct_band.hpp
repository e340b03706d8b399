// Banded LU of a small matrix that one rank holds.
#pragma once
#include <cstddef>
#include <vector>

namespace plenum::sparse::detail {

struct BandEntry {
  int row;
  int column;
  double value;
};

/// A numbering that keeps entries near the diagonal.
struct BandOrder {
  /// The new number of each row and column.
  std::vector<int> places;
  /// The farthest that an entry then lies from the diagonal.
  int width = 0;
};

/// The pattern must be symmetric.
BandOrder reverse_cuthill_mckee(int size, const std::vector<BandEntry>& entries);

/// With partial pivoting, after scaling rows and then columns to a largest entry of 1. An unknown whose column has no
/// pivot is set to zero, and the equations left over are dropped, which solves a consistent singular system.
class BandFactors {
 public:
  BandFactors(std::vector<BandEntry> entries, BandOrder order);

  /// Turns the right-hand side into the solution.
  void solve(std::vector<double>& values) const;

 private:
  /// Rows are never exchanged. Each holds its multipliers up to the column of its pivot, and its part of U from there.
  struct Row {
    int first = 0;
    std::vector<double> values;

    [[nodiscard]] int end() const { return first + static_cast<int>(values.size()); }
    [[nodiscard]] double at(int column) const { return column < end() ? values[column - first] : 0; }
    [[nodiscard]] double dot(int from, int to, const std::vector<double>& x) const;
    void subtract(const Row& pivot, int column);
  };

  void store(const std::vector<BandEntry>& entries);
  void factorise();

  BandOrder order_;
  std::vector<double> row_scales_;
  std::vector<double> column_scales_;
  std::vector<Row> rows_;
  /// For each column; -1 if it has none.
  std::vector<int> pivot_rows_;
};

}  // namespace plenum::sparse::detail
