// y = A x in double, straight from the LDU arrays.
#pragma once
#include <plenum/sparse/detail/halo.hpp>
#include <plenum/sparse/detail/parts.hpp>

namespace plenum::sparse::detail {

struct Term {
  int row;
  int column;
  /// Where its value is.
  int source;
};

/// The lower entries of the faces between two parts, by ascending column.
std::vector<Term> crossing_faces(const Matrix& matrix, const Parts& parts);

/// Entries that are added row by row after the main pass: term k is values[sources[k]] x[columns[k]].
struct RowTerms {
  Array<int> rows;
  Array<int> starts;
  Array<int> columns;
  Array<int> sources;
};

class LduOperator {
 public:
  /// Collective.
  explicit LduOperator(const Matrix& matrix);
  /// For a matrix with the same pattern.
  void set_values(const Matrix& matrix);

  /// Collective.
  void operator()(const double* x, double* y) const;
  void row_sums(double* y) const;

  [[nodiscard]] const double* diagonal() const { return diagonal_.data(); }

  Ghosts ghosts;

 private:
  Parts parts_;
  Array<int> face_starts_;
  Array<int> neighbours_;
  Array<double> diagonal_;
  Array<double> upper_;
  Array<double> lower_;
  /// The lower entries of faces between two parts, which the first part's thread may not write.
  RowTerms crossing_;
  RowTerms remote_;
  Array<double> remote_values_;
  Halo<double> halo_;
  Array<double> ghost_values_;
};

}  // namespace plenum::sparse::detail
