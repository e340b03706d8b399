// The second difference along one axis, and the steps that take lines of values to its eigenvectors and back.
#pragma once
#include <plenum/poisson/chain.hpp>
#include <plenum/poisson/detail/block.hpp>

namespace plenum::poisson::detail {

bool is_uniform(const Chain& chain);
bool is_mirrored(const Chain& chain);

/// One row of a matrix with at most two entries in each. Around a Fourier transform the entries are complex, and each
/// two neighbouring lines are the real and imaginary part of one.
struct MixRow {
  int from[2] = {};
  double real[2] = {};
  double imaginary[2] = {};
};

struct Mix {
  /// None if the step is left out.
  std::vector<MixRow> rows;
  bool complex = false;
};

/// A square block on the diagonal of a matrix, row by row.
struct DenseBlock {
  Range rows;
  std::vector<double> entries;
};

/// One direction of a transform: `before`, then the blocks or else a Fourier transform, then `after`.
struct Steps {
  Mix before;
  std::vector<DenseBlock> blocks;
  Mix after;
};

/// Mode 0 of a singular chain is the line's mean, and its eigenvalue is exactly 0.
struct Eigenbasis {
  /// Of M^-1 K.
  std::vector<double> eigenvalues;
  /// By Direction.
  std::array<Steps, 2> steps;
  /// The length of the complex transform, which has the sign -1 in both directions; 0 for dense blocks.
  int fourier_length = 0;

  [[nodiscard]] int size() const { return static_cast<int>(eigenvalues.size()); }
  /// The most rows between two steps.
  [[nodiscard]] int rows() const { return std::max(size(), fourier_length); }
};

/// For any chain. A mirrored one is split into even and odd modes, which halves the products.
Eigenbasis dense_basis(const Chain& chain);
/// For a uniform chain: its DFT, DCT or DST.
Eigenbasis fourier_basis(const Chain& chain);
int fourier_length(const Chain& chain);

}  // namespace plenum::poisson::detail
