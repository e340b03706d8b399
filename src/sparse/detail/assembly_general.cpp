#include <fmt/format.h>

#include <climits>
#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/sparse/detail/assembly_general.hpp>
#include <plenum/sparse/detail/assembly_sorted.hpp>
#include <plenum/sparse/detail/parts.hpp>

namespace plenum::sparse::detail {

void set_pattern(Matrix& matrix, const Links& links, bool one_triangle) {
  const Parts parts = host_parts(matrix.rows);
  const auto links_of = [&](int row) { return links.neighbours.data() + (row == 0 ? 0 : links.ends(row - 1)); };
  const auto counts = allocate_host<int>("plenum::sparse::face_counts", matrix.rows);
  std::vector<Index> first_faces(parts.count());
  for_each_part("plenum::sparse::sort_links", parts, [&](int part, int begin, int end) {
    Index faces = 0;
    for (int row = begin; row < end; ++row) {
      std::sort(links_of(row), links_of(row + 1));
      faces += counts(row) = static_cast<int>(std::unique(links_of(row), links_of(row + 1)) - links_of(row));
    }
    first_faces[part] = faces;
  });
  Index faces = 0;
  for (Index& first : first_faces) faces += std::exchange(first, faces);
  if (faces > INT_MAX) throw InputError(fmt::format("{} faces are too many for one rank: use more ranks", faces));

  allocate_faces(matrix, static_cast<int>(faces), one_triangle);
  for_each_part("plenum::sparse::set_pattern", parts, [&](int part, int begin, int end) {
    const auto first = static_cast<int>(first_faces[part]);
    int face = first;
    for (int row = begin; row < end; ++row) {
      matrix.face_starts(row) = face;
      for (int k = 0; k < counts(row); ++k) matrix.neighbours(face++) = links_of(row)[k];
    }
    std::fill(matrix.diagonal.data() + begin, matrix.diagonal.data() + end, 0);
    std::fill(matrix.upper.data() + first, matrix.upper.data() + face, 0);
    if (!one_triangle) std::fill(matrix.lower.data() + first, matrix.lower.data() + face, 0);
  });
}

void finish_values(Matrix& matrix) {
  for_each_own_entry(matrix, [first = matrix.first_row](int row, int column, double sum) {
    if (!std::isfinite(sum)) report_overflow(first + row, first + column);
  });
  const double* upper = matrix.upper.data();
  if (!matrix.stores_one_triangle() && std::equal(upper, upper + matrix.faces(), matrix.lower.data()))
    matrix.lower = matrix.upper;
}

}  // namespace plenum::sparse::detail
