#include <plenum/mesh/detail/resample.hpp>

namespace plenum::mesh {
namespace {

/// `from` is [outer][columns][inner] and `to` is [outer][rows][inner].
void interpolate_along(const std::vector<double>& matrix, int rows, int columns, int outer, int inner,
                       const double* from, double* to) {
  for (int block = 0; block < outer; ++block, from += columns * inner) {
    for (int row = 0; row < rows; ++row, to += inner) {
      const double* weights = &matrix[row * columns];
      // Differences from the nearest value keep constants, and values at shared points, exact.
      const double* base = from + (std::max_element(weights, weights + columns) - weights) * inner;
      for (int i = 0; i < inner; ++i) {
        double sum = 0;
        for (int column = 0; column < columns; ++column) sum += weights[column] * (from[column * inner + i] - base[i]);
        to[i] = base[i] + sum;
      }
    }
  }
}

}  // namespace

void Resampler::apply(const Matrices& matrices, const ElementNodes<const double>& from,
                      const ElementNodes<double>& to) {
  for (int axis = 0; axis < from_.dimension; ++axis) apply(matrices, from.component(axis), to.component(axis));
}

void Resampler::apply(const Matrices& matrices, const double* from, double* to) {
  for (std::vector<double>& stage : stages_) stage.resize(std::max(from_.size(), to_.size()));
  int outer = from_.face_size();
  for (int axis = 0; axis < from_.dimension; ++axis, outer /= from_.side) {
    double* result = axis + 1 == from_.dimension ? to : stages_[axis].data();
    interpolate_along(*matrices[axis], to_.side, from_.side, outer, to_.stride(axis), from, result);
    from = result;
  }
}

}  // namespace plenum::mesh
