// The body of a Matrix Market file. Each thread of each rank parses its own stretch of bytes.
#pragma once
#include <plenum/core/kokkos.hpp>
#include <plenum/sparse/detail/market_header.hpp>

namespace plenum::sparse::detail {

/// What this rank's stretch of the file lists, whichever rank holds those rows. Indices start at 0.
template <class Integer>
struct MarketEntries {
  std::int64_t count = 0;
  HostArray<Integer> rows;
  HostArray<Integer> columns;
  HostArray<double> values;
};

/// Collective. Integer is std::int32_t or std::int64_t. Memory follows what the file holds, not what it claims.
template <class Integer>
MarketEntries<Integer> read_market_entries(const Communicator& comm, const std::filesystem::path& path,
                                           const MarketHeader& header);

}  // namespace plenum::sparse::detail
