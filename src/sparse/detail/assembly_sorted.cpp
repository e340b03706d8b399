#include <algorithm>
#include <climits>
#include <cmath>
#include <plenum/sparse/detail/assembly_sorted.hpp>
#include <plenum/sparse/detail/parts.hpp>
#include <utility>

namespace plenum::sparse::detail {
namespace {

struct CsrPart {
  Index first_face = 0;
  Index faces = 0;
  /// Entries below the diagonal, less those that a face has found. They must come to 0 over all parts.
  Index unclaimed = 0;
  /// `lower` is left untouched for as long as it would equal `upper`.
  bool wrote_lower = false;
  std::vector<Entry> remote;
};

/// Each entry above the diagonal makes a face, and looks up its mirror image.
template <class Integer>
class CsrReader {
 public:
  CsrReader(const Matrix& matrix, const CsrArrays<Integer>& arrays)
      : arrays_(arrays),
        shift_(matrix.first_row + arrays.base),
        rows_(matrix.rows),
        entries_(matrix.rows == 0 ? 0 : start(matrix.rows)),
        below_diagonal_(entries_ / std::max(matrix.rows, 1) / 3) {}

  /// The faces of a matrix that has both triangles and a whole diagonal. Any other has more or fewer.
  [[nodiscard]] Index usual_faces() const { return std::max<Index>(0, (entries_ - static_cast<Index>(rows_)) / 2); }

  [[nodiscard]] Index count_faces(int begin, int end) const {
    Index faces = 0;
    for (Index row = begin, k = start(begin); row < end; ++row) {
      for (const Index stop = start(row + 1); k < stop; ++k)
        faces += Index{column(k) > std::uint64_t(row)} & Index{column(k) < rows_};
    }
    return faces;
  }

  bool read(const Matrix& matrix, int begin, int end, CsrPart& part) const {
    int* neighbours = matrix.neighbours.data();
    double* upper = matrix.upper.data();
    double* lower = matrix.lower.data();
    Index face = part.first_face;
    Index unclaimed = 0;
    bool differs = false;
    const Index room = part.first_face + part.faces;
    for (Index row = begin, k = start(begin); row < end; ++row) {
      matrix.face_starts(row) = static_cast<int>(face);
      double diagonal = 0;
      std::uint64_t previous = row;
      for (const Index stop = start(row + 1); k < stop; ++k) {
        const std::uint64_t neighbour = column(k);
        prefetch_image(k);
        if (neighbour < std::uint64_t(row)) {
          ++unclaimed;
          continue;
        }
        const double value = arrays_.values[k];
        if (neighbour == std::uint64_t(row)) {
          diagonal += value;
        } else if (neighbour >= rows_) {
          if (!add_remote(matrix, row, k, part)) return false;
        } else {
          const Index image = find(neighbour, row);
          const double mirrored = image < 0 ? 0 : arrays_.values[image];
          if (neighbour <= previous || face == room || !std::isfinite(value - mirrored)) return false;
          unclaimed -= image < 0 ? 0 : 1;
          if (!differs && mirrored != value) {
            differs = true;
            std::copy(upper + part.first_face, upper + face, lower + part.first_face);
          }
          if (differs) lower[face] = mirrored;
          upper[face] = value;
          neighbours[face++] = static_cast<int>(previous = neighbour);
        }
      }
      if (!std::isfinite(diagonal)) return false;
      matrix.diagonal(row) = diagonal;
    }
    part.faces = face - part.first_face;
    part.unclaimed = unclaimed;
    part.wrote_lower = differs;
    return true;
  }

 private:
  [[nodiscard]] Index start(Index row) const { return arrays_.row_starts[row] - arrays_.base; }
  /// Within this rank. Those of earlier ranks wrap round to large numbers.
  [[nodiscard]] std::uint64_t column(Index k) const { return static_cast<std::uint64_t>(arrays_.columns[k]) - shift_; }

  /// On an unstructured mesh, waiting for mirror images would take most of the time.
  [[gnu::always_inline]] void prefetch_image(Index k) const {
    constexpr Index ahead = 128;
    const Index first = start(static_cast<Index>(std::min(column(std::min(k + ahead, entries_ - 1)), rows_)));
    __builtin_prefetch(arrays_.columns + first);
    __builtin_prefetch(arrays_.values + first);
    if (below_diagonal_ > 3) __builtin_prefetch(arrays_.values + std::min(first + below_diagonal_, entries_));
  }

  /// -1 if there is none. It may miss an entry of a long row that is not sorted.
  [[nodiscard]] Index find(Index row, Index wanted) const {
    constexpr Index short_row = 32;
    const Index number = wanted + shift_;
    Index k = start(row);
    Index stop = start(row + 1);
    while (stop - k > short_row) {
      const Index middle = (k + stop) / 2;
      (arrays_.columns[middle] <= number ? k : stop) = middle;
    }
    for (; k < stop; ++k) {
      if (arrays_.columns[k] == number) return k;
    }
    return -1;
  }

  bool add_remote(const Matrix& matrix, Index row, Index k, CsrPart& part) const {
    const GlobalIndex number = arrays_.columns[k];
    if (number < arrays_.base || number - arrays_.base >= matrix.global_rows) return false;
    part.remote.push_back({matrix.first_row + row, number - arrays_.base, arrays_.values[k]});
    return std::isfinite(arrays_.values[k]);
  }

  CsrArrays<Integer> arrays_;
  GlobalIndex shift_;
  std::uint64_t rows_;
  Index entries_;
  /// A place in a row that is usually well into its lower part.
  Index below_diagonal_;
};

void finish_faces(Matrix& matrix, const std::vector<CsrPart>& parts) {
  keep_faces(matrix, parts.empty() ? 0 : static_cast<int>(parts.back().first_face + parts.back().faces));
  if (std::none_of(parts.begin(), parts.end(), [](const CsrPart& part) { return part.wrote_lower; })) {
    matrix.lower = matrix.upper;
    return;
  }
  for (const CsrPart& part : parts) {
    if (!part.wrote_lower)
      std::copy_n(matrix.upper.data() + part.first_face, part.faces, matrix.lower.data() + part.first_face);
  }
}

template <class Integer>
bool read_sorted(Matrix& matrix, const CsrArrays<Integer>& arrays, std::vector<Entry>& remote, bool guesses) {
  const CsrReader<Integer> reader(matrix, arrays);
  const Parts split = host_parts(matrix.rows);
  std::vector<CsrPart> parts(split.count());
  for_each_part("plenum::sparse::csr_count", split, [&](int part, int begin, int end) {
    if (!guesses || end < matrix.rows) parts[part].faces = reader.count_faces(begin, end);
  });
  Index faces = 0;
  for (CsrPart& part : parts) part.first_face = std::exchange(faces, faces + part.faces);
  if (guesses && !parts.empty()) faces += parts.back().faces = std::max<Index>(0, reader.usual_faces() - faces);
  if (faces > INT_MAX) return false;
  allocate_faces(matrix, static_cast<int>(faces), false);
  const auto read = [&](int part, int begin, int end) {
    return CsrReader<Integer>(reader).read(matrix, begin, end, parts[part]);
  };
  if (!holds_in_all_parts("plenum::sparse::csr_read", split, read)) return false;
  Index unclaimed = 0;
  for (const CsrPart& part : parts) unclaimed += part.unclaimed;
  if (unclaimed != 0) return false;
  finish_faces(matrix, parts);
  for (const CsrPart& part : parts) remote.insert(remote.end(), part.remote.begin(), part.remote.end());
  return true;
}

}  // namespace

void allocate_faces(Matrix& matrix, int faces, bool one_triangle) {
  matrix.diagonal = allocate_host<double>("plenum::sparse::diagonal", matrix.rows);
  matrix.face_starts = allocate_host<int>("plenum::sparse::face_starts", matrix.rows + std::size_t{1});
  matrix.face_starts(matrix.rows) = faces;
  matrix.neighbours = allocate_host<int>("plenum::sparse::neighbours", faces);
  matrix.upper = allocate_host<double>("plenum::sparse::upper", faces);
  matrix.lower = one_triangle ? matrix.upper : allocate_host<double>("plenum::sparse::lower", faces);
}

void keep_faces(Matrix& matrix, int faces) {
  const std::pair<int, int> used(0, faces);
  matrix.face_starts(matrix.rows) = faces;
  matrix.neighbours = Kokkos::subview(matrix.neighbours, used);
  matrix.upper = Kokkos::subview(matrix.upper, used);
  matrix.lower = Kokkos::subview(matrix.lower, used);
}

template <class Integer>
bool assemble_sorted(Matrix& matrix, const CsrArrays<Integer>& arrays, std::vector<Entry>& remote) {
  // A guess at the faces saves a pass. A mere bound would too, but the heap loses what it lends and nobody uses.
  return read_sorted(matrix, arrays, remote, true) || read_sorted(matrix, arrays, remote, false);
}

template bool assemble_sorted(Matrix&, const CsrArrays<std::int32_t>&, std::vector<Entry>&);
template bool assemble_sorted(Matrix&, const CsrArrays<std::int64_t>&, std::vector<Entry>&);

}  // namespace plenum::sparse::detail
