#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/sparse/detail/assembly_general.hpp>
#include <plenum/sparse/detail/triangular_factors.hpp>

namespace plenum::sparse::detail {
namespace {

/// Takes `row` off each of its neighbours below `end`, where they have faces to its other neighbours.
void update_faces(const Matrix& matrix, int row, int end, double inverse_pivot) {
  const int* neighbours = matrix.neighbours.data();
  const int* last = neighbours + matrix.face_starts(row + 1);
  for (int near = matrix.face_starts(row); neighbours + near + 1 < last && neighbours[near] < end; ++near) {
    const int* match = neighbours + near + 1;
    const int stop = matrix.face_starts(neighbours[near] + 1);
    for (int face = matrix.face_starts(neighbours[near]); face < stop; ++face) {
      match = std::lower_bound(match, last, neighbours[face]);
      if (match == last) break;
      if (*match != neighbours[face]) continue;
      const auto far = match - neighbours;
      matrix.upper(face) -= matrix.lower(near) * (matrix.upper(far) * inverse_pivot);
      if (!matrix.stores_one_triangle()) matrix.lower(face) -= matrix.lower(far) * (matrix.upper(near) * inverse_pivot);
    }
  }
}

/// Returns the first row with no pivot, or -1.
int eliminate_part(const Matrix& matrix, int begin, int end, Updates updates, double* pivots) {
  // Where elimination is exact, a singular matrix loses its last pivot. The diagonal serves in its place.
  constexpr double least_pivot = 1e-10;
  const int* starts = matrix.face_starts.data();
  const int* neighbours = matrix.neighbours.data();
  const double* diagonal = matrix.diagonal.data();
  const double* upper = matrix.upper.data();
  const double* lower = matrix.lower.data();
  std::copy(diagonal + begin, diagonal + end, pivots + begin);
  for (int row = begin; row < end; ++row) {
    double inverse = 1 / pivots[row];
    if (!(std::abs(pivots[row]) > least_pivot * std::abs(diagonal[row]))) inverse = 1 / diagonal[row];
    if (!std::isfinite(inverse) || !std::isfinite(pivots[row])) return row;
    pivots[row] = inverse;
    if (updates == Updates::none) continue;
    for (int face = starts[row]; face < starts[row + 1] && neighbours[face] < end; ++face)
      pivots[neighbours[face]] -= lower[face] * (upper[face] * inverse);
    if (updates == Updates::pattern) update_faces(matrix, row, end, inverse);
  }
  return -1;
}

}  // namespace

// From the last row up, each takes the first colour that its higher-numbered neighbours lack.
Colouring colour_rows(const Matrix& matrix) {
  std::vector<int> colours(matrix.rows);
  std::vector<int> barred_for;
  for (int row = matrix.rows - 1; row >= 0; --row) {
    for (int face = matrix.face_starts(row); face < matrix.face_starts(row + 1); ++face)
      barred_for[colours[matrix.neighbours(face)]] = row;
    const auto open = std::find_if(barred_for.begin(), barred_for.end(), [row](int barred) { return barred != row; });
    colours[row] = static_cast<int>(open - barred_for.begin());
    if (open == barred_for.end()) barred_for.push_back(-1);
  }
  Colouring colouring{std::vector<int>(matrix.rows), std::vector<int>(barred_for.size() + 1)};
  for (const int colour : colours) ++colouring.starts[colour];
  std::partial_sum(colouring.starts.begin(), colouring.starts.end(), colouring.starts.begin());
  for (int row = matrix.rows - 1; row >= 0; --row) colouring.rows[--colouring.starts[colours[row]]] = row;
  return colouring;
}

Matrix reordered(const Matrix& matrix, const std::vector<int>& rows) {
  std::vector<GlobalIndex> places(matrix.rows);
  for (int place = 0; place < matrix.rows; ++place) places[rows[place]] = matrix.first_row + place;
  Matrix result = matrix;
  result.interfaces.clear();
  assemble_any_order(result, matrix.stores_one_triangle(), [&](const auto& visit) {
    for_each_own_entry(matrix, [&](int row, int column, double value) { visit(places[row], places[column], value); });
  });
  return result;
}

HostArray<double> eliminate(const Matrix& matrix, const Parts& parts, Updates updates, const int* rows) {
  auto inverses = allocate_host<double>("plenum::sparse::inverse_pivots", matrix.rows);
  std::vector<int> failures(parts.count());
  for_each_part("plenum::sparse::eliminate", parts, [&](int part, int begin, int end) {
    failures[part] = eliminate_part(matrix, begin, end, updates, inverses.data());
  });
  matrix.comm.agree([&] {
    for (const int row : failures) {
      if (row < 0) continue;
      throw ComputationError(fmt::format("The pivot of row {} (counting from 0) is zero or not finite",
                                         matrix.first_row + (rows == nullptr ? row : rows[row])));
    }
  });
  return inverses;
}

}  // namespace plenum::sparse::detail
