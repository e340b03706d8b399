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

// Makes A x + outward (x - start) = b of A x = b, where whole.x is the start, or null for zero.
void add_outward(int rows, const float* outward, Residual whole, float* row_sums, float* b) {
  for_each(
      "plenum::sparse::local_problem", {rows}, KOKKOS_LAMBDA(At at) {
        row_sums[at.i] = whole.row_sums[at.i] + outward[at.i];
        b[at.i] = whole.b[at.i] + (whole.x != nullptr ? outward[at.i] * whole.x[at.i] : 0);
      });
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
void Smoother::sweep(float* x, const Finish& finish, bool exchanges) const {
  float* ghosts = x + padded(rows_);
  if (exchanges) halo_.start(x, ghosts);
  couplings_.sweep<true>(SlicedMatrix::Region::inner, x, finish);
  if (exchanges) halo_.finish();
  couplings_.sweep<true>(SlicedMatrix::Region::outer, x, finish);
}

void Smoother::multiply(float* x, float* y) const { sweep(x, StoreProduct{row_sums_.data(), x, y}); }

void Smoother::smooth_from_zero(int degree) {
  first_step(rows_, static_cast<float>(krylov::chebyshev_step(0, 1).take), weights_.data(), b(), x());
  smooth(degree, 1);
}

void Smoother::keep_steps_local(const Operator& matrix) {
  const Csr& csr = matrix.csr;
  std::vector<float> outward(padded(rows_));
  for (int row = 0; row < rows_; ++row) {
    for (Index k = csr.starts(row); k < csr.starts(row + 1); ++k)
      outward[row] += csr.columns(k) < rows_ ? 0 : static_cast<float>(std::abs(csr.values(k)));
  }
  local_ = {matrix.ghosts.size(), to_device("plenum::sparse::outward", outward),
            allocate<float>("plenum::sparse::local_row_sums", outward.size()),
            allocate<float>("plenum::sparse::local_b", outward.size())};
}

// Steps go back and forth between two vectors, and both need the ghosts.
void Smoother::begin_local_steps(bool from_zero) {
  float* ghosts = x() + padded(rows_);
  from_zero ? fill({local_->ghosts}, 0.0F, ghosts) : halo_.start(x(), ghosts);
  add_outward(padded(rows_), local_->outward.data(), {b(), row_sums_.data(), from_zero ? nullptr : x()},
              local_->row_sums.data(), local_->b.data());
  if (!from_zero) halo_.finish();
  assign({local_->ghosts}, 1, ghosts, previous_.data() + padded(rows_));
}

void Smoother::smooth(int degree, int first_step) {
  if (local_) begin_local_steps(first_step > 0);
  const float* right_side = local_ ? local_->b.data() : b();
  const float* row_sums = (local_ ? local_->row_sums : row_sums_).data();
  for (int step = first_step; step < degree; ++step) {
    const auto [keep, take] = krylov::chebyshev_step(step, 1);
    sweep(x(),
          Step{{right_side, row_sums, x()},
               weights_.data(),
               static_cast<float>(keep),
               static_cast<float>(take),
               step > first_step ? 1.0F : 0.0F,
               previous_.data()},
          !local_);
    std::swap(x_, previous_);
  }
}

const float* Smoother::residual() {
  sweep(x(), StoreResidual{{b(), row_sums_.data(), x()}, previous_.data()});
  return previous_.data();
}

}  // namespace plenum::sparse::detail
