// The generalised symmetric eigenproblems of one-dimensional operators.
#pragma once
#include <vector>

namespace plenum {

struct Eigensystem {
  /// Ascending.
  std::vector<double> values;
  /// Entry [i * n + k] is component i of vector k.
  std::vector<double> vectors;
};

/// Solves K v = lambda M v for a symmetric n x n matrix K and a positive diagonal M, with V^T M V = I.
/// For n up to some tens.
Eigensystem symmetric_eigensystem(std::vector<double> stiffness, const std::vector<double>& mass);

/// A three-point operator, given by positive numbers that fix even its smallest eigenvalue to full relative accuracy:
/// (K v)[i] = links[i] (v[i] - v[i - 1]) + links[i + 1] (v[i] - v[i + 1]).
struct Chain {
  std::vector<double> masses;
  /// One more than masses. Beyond the ends v is zero, and a free end has a link of zero.
  std::vector<double> links;
  /// The ends are joined instead, by links.front(), which equals links.back().
  bool ring = false;

  [[nodiscard]] int size() const { return static_cast<int>(masses.size()); }
  /// Whether K takes constants to zero.
  [[nodiscard]] bool singular() const { return ring || (links.front() == 0 && links.back() == 0); }
};

/// The same problem for a chain, in O(n^2) operations. A singular chain's first pair is exactly zero and constant.
Eigensystem symmetric_eigensystem(const Chain& chain);

}  // namespace plenum
