// The steps of assembly that involve other ranks.
#pragma once
#include <plenum/sparse/matrix.hpp>

namespace plenum::sparse::detail {

/// Numbered over all ranks, from 0.
struct Entry {
  GlobalIndex row;
  GlobalIndex column;
  double value;
};

inline bool holds(const Matrix& matrix, GlobalIndex row) {
  return row >= matrix.first_row && row < matrix.first_row + matrix.rows;
}

/// In order of rank.
template <class T>
std::vector<T> joined(const Mail<T>& mail) {
  std::vector<T> all;
  for (const auto& [rank, records] : mail) all.insert(all.end(), records.begin(), records.end());
  return all;
}

[[noreturn]] void report_overflow(GlobalIndex row, GlobalIndex column);

// The rest are collective.

/// A matrix that knows its rows, and has no entries yet.
Matrix with_rows(const Communicator& comm, int rows);

/// Sends each entry to the rank that holds its row, and returns those that arrive.
std::vector<Entry> send_to_owners(const Matrix& matrix, const std::vector<Entry>& entries);

/// Sets `interfaces` from the entries in other ranks' columns, and then `symmetric`.
void connect(Matrix& matrix, std::vector<Entry> remote);

}  // namespace plenum::sparse::detail
