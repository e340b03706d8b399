// Complex DFTs down the rows of a tile, in which each two neighbouring lanes are one complex line. Any length takes
// O(n log n) operations, all in SIMD.
#pragma once
#include <cstddef>
#include <memory>
#include <vector>

namespace plenum::poisson::detail {

template <class T>
class TileFft {
 public:
  explicit TileFft(int length);

  /// In rows of a tile.
  [[nodiscard]] std::size_t scratch_rows() const;
  /// With the sign -1. It overwrites both tiles, and returns the one that holds the result. Threads may call it
  /// together.
  T* apply(T* values, T* spare, T* scratch) const;

  struct Stage;

 private:
  std::vector<std::shared_ptr<const Stage>> stages_;
};

/// For each value, in the time of a multiply-add in a dense product.
double tile_fft_cost(int length);

}  // namespace plenum::poisson::detail
