// Small dense symmetric eigenproblems.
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
Eigensystem symmetric_eigensystem(std::vector<double> stiffness, const std::vector<double>& mass);

}  // namespace plenum
