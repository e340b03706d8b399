// Evaluates an expression at every combination of some x, y and z. A part of it that depends on x and t alone is
// computed once for all rows, and one that does not depend on x or T once for each row.
#pragma once
#include <plenum/core/loops.hpp>
#include <plenum/expression/expression.hpp>

namespace plenum::expression {

/// Arrays in device memory.
struct Lattice {
  int count[3];
  const double* positions[3];
  /// Point (i, j, k) has its value at values[i + j * stride_y + k * stride_z].
  double* values;
  Index stride_y;
  Index stride_z;
  /// Packed, with x running fastest. Null reads as zeros.
  const double* temperature;
};

class LatticeEvaluator {
 public:
  explicit LatticeEvaluator(const Expression& expression);

  /// Returns whether all values are finite. Allocates only for rows that are longer than any before.
  [[nodiscard]] bool evaluate(const Lattice& lattice, double time) const;

 private:
  struct Parts;
  std::shared_ptr<Parts> parts_;
};

}  // namespace plenum::expression
