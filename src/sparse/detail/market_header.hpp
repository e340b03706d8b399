// The banner and the size line of a Matrix Market file.
#pragma once
#include <filesystem>
#include <plenum/core/communicator.hpp>

namespace plenum::sparse::detail {

enum class Symmetry { general, symmetric, skew };

struct MarketHeader {
  /// Whether every value is listed, column by column, without indices.
  bool array = false;
  bool has_values = true;
  /// False if the banner says `vector`.
  bool has_columns = true;
  Symmetry symmetry = Symmetry::general;
  GlobalIndex rows = 0;
  GlobalIndex columns = 1;
  /// How many the file claims to list.
  GlobalIndex entries = 0;
  /// The number of the line that gives the sizes, counted from 1.
  std::int64_t size_line = 0;
  /// The bytes that follow that line.
  std::int64_t body_begin = 0;
  std::int64_t body_end = 0;

  /// The first row that an array lists in a column.
  [[nodiscard]] GlobalIndex top_row(GlobalIndex column) const {
    if (symmetry == Symmetry::general) return 0;
    return symmetry == Symmetry::skew ? column + 1 : column;
  }
  /// How many values an array lists before a column.
  [[nodiscard]] GlobalIndex values_before(GlobalIndex column) const {
    return column * rows - column * (top_row(0) + top_row(column - 1)) / 2;
  }
};

/// Collective.
MarketHeader read_market_header(const Communicator& comm, const std::filesystem::path& path);

}  // namespace plenum::sparse::detail
