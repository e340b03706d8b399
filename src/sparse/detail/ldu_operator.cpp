#include <algorithm>
#include <plenum/sparse/detail/ldu_operator.hpp>

namespace plenum::sparse::detail {
namespace {

RowTerms by_row(std::vector<Term> terms) {
  std::stable_sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) { return a.row < b.row; });
  std::vector<int> rows;
  std::vector<int> starts;
  std::vector<int> columns;
  std::vector<int> sources;
  for (const Term& term : terms) {
    if (rows.empty() || rows.back() != term.row) {
      rows.push_back(term.row);
      starts.push_back(static_cast<int>(columns.size()));
    }
    columns.push_back(term.column);
    sources.push_back(term.source);
  }
  starts.push_back(static_cast<int>(columns.size()));
  const std::string label = "plenum::sparse::row_terms";
  return {to_device(label, rows), to_device(label, starts), to_device(label, columns), to_device(label, sources)};
}

RowTerms remote_terms(const Matrix& matrix, const Ghosts& ghosts) {
  std::vector<Term> terms;
  ghosts.for_each_entry(matrix, [&](int row, int ghost, double /*value*/) {
    terms.push_back({row, ghost, static_cast<int>(terms.size())});
  });
  return by_row(std::move(terms));
}

struct Ones {
  KOKKOS_FUNCTION double operator[](Index /*row*/) const { return 1; }
};

template <class Vector>
void add_terms(const RowTerms& terms, const double* values, Vector x, double* y) {
  const int* rows = terms.rows.data();
  const int* starts = terms.starts.data();
  const int* columns = terms.columns.data();
  const int* sources = terms.sources.data();
  for_each_index(
      "plenum::sparse::row_terms", static_cast<Index>(terms.rows.size()), KOKKOS_LAMBDA(Index k) {
        double sum = y[rows[k]];
        for (int term = starts[k]; term < starts[k + 1]; ++term) sum += values[sources[term]] * x[columns[term]];
        y[rows[k]] = sum;
      });
}

// From the last row up, so that each row is set before the rows above add to it.
template <class Vector>
void multiply_parts(Parts parts, const int* starts, const int* neighbours, const double* diagonal, const double* upper,
                    const double* lower, Vector x, double* y) {
  for_each_index(
      "plenum::sparse::ldu_product", parts.count(), KOKKOS_LAMBDA(Index part) {
        const int begin = parts.begin(part);
        const int end = parts.end(part);
        Index face = starts[end];
        for (Index row = end - 1; row >= begin; --row) {
          const double own = x[row];
          double sum = diagonal[row] * own;
          for (const Index first = starts[row]; face > first;) {
            const int neighbour = neighbours[--face];
            sum += upper[face] * x[neighbour];
            if (neighbour < end) y[neighbour] += lower[face] * own;
          }
          y[row] = sum;
        }
      });
}

}  // namespace

std::vector<Term> crossing_faces(const Matrix& matrix, const Parts& parts) {
  std::vector<Term> terms;
  for (int part = 0; part + 1 < parts.count(); ++part) {
    const int end = parts.end(part);
    for (int row = parts.begin(part); row < end; ++row) {
      for (int face = matrix.face_starts(row + 1) - 1;
           face >= matrix.face_starts(row) && matrix.neighbours(face) >= end; --face) {
        terms.push_back({matrix.neighbours(face), row, face});
      }
    }
  }
  return terms;
}

LduOperator::LduOperator(const Matrix& matrix)
    : ghosts(matrix),
      parts_(on_gpu ? Parts{matrix.rows, 1} : host_parts(matrix.rows)),
      face_starts_(on_device(matrix.face_starts)),
      neighbours_(on_device(matrix.neighbours)),
      crossing_(by_row(crossing_faces(matrix, parts_))),
      remote_(remote_terms(matrix, ghosts)),
      halo_(ghosts),
      ghost_values_("plenum::sparse::ghost_values", ghosts.size()) {
  set_values(matrix);
}

void LduOperator::set_values(const Matrix& matrix) {
  if (!on_gpu) {
    // Holding the new matrix's equal arrays lets the old ones go.
    face_starts_ = on_device(matrix.face_starts);
    neighbours_ = on_device(matrix.neighbours);
  }
  diagonal_ = on_device(matrix.diagonal);
  upper_ = on_device(matrix.upper);
  lower_ = matrix.stores_one_triangle() ? upper_ : on_device(matrix.lower);
  std::vector<double> remote;
  for (const Interface& interface : matrix.interfaces)
    remote.insert(remote.end(), interface.values.begin(), interface.values.end());
  remote_values_ = to_device("plenum::sparse::remote_values", remote);
}

void LduOperator::operator()(const double* x, double* y) const {
  halo_.start(x, ghost_values_.data());
  multiply_parts(parts_, face_starts_.data(), neighbours_.data(), diagonal_.data(), upper_.data(), lower_.data(), x, y);
  add_terms(crossing_, lower_.data(), x, y);
  halo_.finish();
  add_terms(remote_, remote_values_.data(), ghost_values_.data(), y);
}

void LduOperator::row_sums(double* y) const {
  multiply_parts(parts_, face_starts_.data(), neighbours_.data(), diagonal_.data(), upper_.data(), lower_.data(),
                 Ones{}, y);
  add_terms(crossing_, lower_.data(), Ones{}, y);
  add_terms(remote_, remote_values_.data(), Ones{}, y);
}

}  // namespace plenum::sparse::detail
