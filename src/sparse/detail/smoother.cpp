#include <plenum/krylov/chebyshev.hpp>
#include <plenum/sparse/detail/smoother.hpp>

namespace plenum::sparse::detail {
namespace {

// Below this, a weight would overflow.
constexpr double least_magnitude = 1e-36;

struct Residual {
  const float* b;
  const float* row_sums;
  const float* x;

  KOKKOS_FUNCTION float operator()(Index row, float couplings) const {
    return b[row] - row_sums[row] * x[row] - couplings;
  }
};

struct StoreResidual {
  Residual residual;
  float* out;

  KOKKOS_FUNCTION void operator()(Index row, float couplings) const { out[row] = residual(row, couplings); }
};

struct StoreProduct {
  const float* row_sums;
  const float* x;
  float* out;

  KOKKOS_FUNCTION void operator()(Index row, float couplings) const { out[row] = row_sums[row] * x[row] + couplings; }
};

/// Overwrites the iterate before x with the one after it.
struct Step {
  Residual residual;
  const float* weights;
  float keep;
  float take;
  /// 0 where the iterate before is zero or does not count, and so may hold anything.
  float has_previous;
  float* previous;

  KOKKOS_FUNCTION void operator()(Index row, float couplings) const {
    const float x = residual.x[row];
    previous[row] =
        x + keep * (x - (has_previous != 0 ? previous[row] : 0)) + take * weights[row] * residual(row, couplings);
  }
};

void first_step(int rows, float take, const float* weights, const float* b, float* x) {
  for_each(
      "plenum::sparse::first_step", {rows}, KOKKOS_LAMBDA(At at) { x[at.i] = take * weights[at.i] * b[at.i]; });
}

}  // namespace

FloatRows::FloatRows(const RowSource& matrix, const Room& room)
    : rows(matrix.rows),
      row_sums(reused(room.row_sums, "plenum::sparse::row_sums", padded(rows))),
      weights(reused(room.weights, "plenum::sparse::weights", padded(rows))) {
  HostSlices::Source source{matrix, rows, rows};
  source.without_diagonal = true;
  source.room = room.slices;
  couplings = HostSlices(source, [this](const RowWindow& window) {
    for (int lane = 0; lane < window.count; ++lane) {
      double sum = 0;
      double magnitude = 0;
      for (Index k = window.starts[lane]; k < window.starts[lane + 1]; ++k) {
        sum += window.values[k];
        magnitude += std::abs(window.values[k]);
      }
      row_sums(window.first + lane) = static_cast<float>(sum);
      weights(window.first + lane) = magnitude > least_magnitude ? static_cast<float>(1 / magnitude) : 0;
    }
  });
  for (int row = rows; row < padded(rows); ++row) row_sums(row) = weights(row) = 0;
}

Smoother::Smoother(const FloatRows& matrix, const Ghosts& ghosts, int spare)
    : rows_(matrix.rows), vector_size_(padded(rows_) + padded(std::max(spare, ghosts.size()) + 1)), halo_(ghosts) {
  take_values(matrix);
}

void Smoother::allocate_vectors() {
  for (Array<float>* vector : {&b_, &x_, &previous_})
    *vector = allocate<float>("plenum::sparse::level_vector", vector_size_);
}

FloatRows Smoother::set_values(const RowSource& matrix) {
  couplings_ = {};
  FloatRows values(matrix, room_);
  take_values(values);
  return values;
}

void Smoother::take_values(const FloatRows& matrix) {
  if (!on_gpu) room_ = {{matrix.couplings.columns, matrix.couplings.values}, matrix.row_sums, matrix.weights};
  couplings_ = SlicedMatrix(matrix.couplings);
  row_sums_ = on_device(matrix.row_sums);
  weights_ = on_device(matrix.weights);
}

template <class Finish>
void Smoother::sweep(float* x, const Finish& finish) const {
  float* ghosts = x + padded(rows_);
  halo_.start(x, ghosts);
  couplings_.sweep<true>(SlicedMatrix::Region::inner, x, finish);
  halo_.finish();
  couplings_.sweep<true>(SlicedMatrix::Region::outer, x, finish);
}

void Smoother::multiply(float* x, float* y) const { sweep(x, StoreProduct{row_sums_.data(), x, y}); }

void Smoother::smooth_from_zero(int degree) {
  first_step(rows_, static_cast<float>(krylov::chebyshev_step(0, 1).take), weights_.data(), b(), x());
  smooth(degree, 1);
}

void Smoother::smooth(int degree, int first_step) {
  for (int step = first_step; step < degree; ++step) {
    const auto [keep, take] = krylov::chebyshev_step(step, 1);
    sweep(x(), Step{{b(), row_sums_.data(), x()},
                    weights_.data(),
                    static_cast<float>(keep),
                    static_cast<float>(take),
                    step > first_step ? 1.0F : 0.0F,
                    previous_.data()});
    std::swap(x_, previous_);
  }
}

const float* Smoother::residual() {
  sweep(x(), StoreResidual{{b(), row_sums_.data(), x()}, previous_.data()});
  return previous_.data();
}

}  // namespace plenum::sparse::detail
