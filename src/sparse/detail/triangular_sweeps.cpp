// z = (E + U)^-1 E (E + L)^-1 r, by one sweep down the rows and one up.
#include <plenum/sparse/detail/factorisations.hpp>
#include <plenum/sparse/detail/triangular_factors.hpp>
#include <utility>

namespace plenum::sparse::detail {
namespace {

constexpr Schedule usual_schedule = sweeps_by_colours ? Schedule::colours : Schedule::parts;

/// By rows, with columns ascending.
struct Triangle {
  Array<int> starts;
  Array<int> columns;
  Array<double> values;
};

/// Leaves out the faces between parts.
Triangle lower_by_rows(const Matrix& matrix, const Parts& parts) {
  const auto starts = allocate_host<int>("plenum::sparse::lower_starts", matrix.rows + std::size_t{1});
  const auto columns = allocate_host<int>("plenum::sparse::lower_columns", matrix.faces());
  const auto values = allocate_host<double>("plenum::sparse::lower_values", matrix.faces());
  const auto for_each_face = [&](const auto& visit) {
    for_each_part("plenum::sparse::transpose", parts, [&](int, int begin, int end) {
      for (int row = begin; row < end; ++row) {
        const int stop = matrix.face_starts(row + 1);
        for (int face = matrix.face_starts(row); face < stop && matrix.neighbours(face) < end; ++face)
          visit(row, face, starts(matrix.neighbours(face) + 1));
      }
    });
  };
  std::fill_n(starts.data(), starts.size(), 0);
  for_each_face([](int, int, int& count) { ++count; });
  for (int row = 0, total = 0; row < matrix.rows; ++row) total += std::exchange(starts(row + 1), total);
  for_each_face([&](int row, int face, int& place) {
    columns(place) = row;
    values(place++) = matrix.lower(face);
  });
  return {on_device(starts), on_device(columns), on_device(values)};
}

HostArray<double> copy_of(const HostArray<double>& values) {
  auto copy = allocate_host<double>("plenum::sparse::factors", values.size());
  Kokkos::deep_copy(copy, values);
  return copy;
}

/// Runs of rows, counted from `first`, that do not depend on each other.
struct Stage {
  int first;
  Parts runs;
};

struct Sweep {
  Triangle triangle;
  Array<double> inverse_pivots;
  /// The matrix's row in each place; empty if they keep their order.
  Array<int> rows;
};

void sweep_down(const Sweep& sweep, Stage stage, const double* r, double* y) {
  const int* starts = sweep.triangle.starts.data();
  const int* columns = sweep.triangle.columns.data();
  const double* values = sweep.triangle.values.data();
  const double* inverses = sweep.inverse_pivots.data();
  const int* rows = sweep.rows.size() == 0 ? nullptr : sweep.rows.data();
  for_each_index(
      "plenum::sparse::sweep_down", stage.runs.count(), KOKKOS_LAMBDA(Index run) {
        const Index end = stage.first + stage.runs.end(run);
        for (Index place = stage.first + stage.runs.begin(run), k = starts[place]; place < end; ++place) {
          double sum = r[rows == nullptr ? place : rows[place]];
          for (; k < starts[place + 1]; ++k) sum -= values[k] * y[columns[k]];
          y[place] = sum * inverses[place];
        }
      });
}

// The nearest column comes last, so that the others need not wait for the row before.
void sweep_up(const Sweep& sweep, Stage stage, double* y, double* z) {
  const int* starts = sweep.triangle.starts.data();
  const int* columns = sweep.triangle.columns.data();
  const double* values = sweep.triangle.values.data();
  const double* inverses = sweep.inverse_pivots.data();
  const int* rows = sweep.rows.size() == 0 ? nullptr : sweep.rows.data();
  for_each_index(
      "plenum::sparse::sweep_up", stage.runs.count(), KOKKOS_LAMBDA(Index run) {
        const Index begin = stage.first + stage.runs.begin(run);
        const Index end = stage.first + stage.runs.end(run);
        for (Index place = end - 1, k = starts[end] - 1; place >= begin; --place) {
          double sum = 0;
          for (; k >= starts[place]; --k) {
            if (rows != nullptr || columns[k] < end) sum += values[k] * y[columns[k]];
          }
          y[place] -= sum * inverses[place];
          if (rows != nullptr) z[rows[place]] = y[place];
        }
      });
}

class Sweeps final : public Approximation {
 public:
  Sweeps(const Matrix& matrix, Updates updates, Schedule schedule) {
    if (schedule == Schedule::parts) {
      stages_ = {{0, host_parts(matrix.rows)}};
      factorise(updates == Updates::pattern ? with_own_triangles(matrix) : matrix, stages_[0].runs, updates, nullptr);
      return;
    }
    const auto [rows, starts] = colour_rows(matrix);
    for (std::size_t k = 0; k + 1 < starts.size(); ++k) stages_.push_back({starts[k], {starts[k + 1] - starts[k], 1}});
    down_.rows = up_.rows = to_device("plenum::sparse::coloured_rows", rows);
    in_order_ = allocate<double>("plenum::sparse::coloured_values", matrix.rows);
    factorise(reordered(matrix, rows), {matrix.rows, std::max(1, matrix.rows)}, updates, rows.data());
  }

  void apply(const double* r, double /*size*/, double* z) override {
    double* y = in_order_.size() == 0 ? z : in_order_.data();
    for (const Stage& stage : stages_) sweep_down(down_, stage, r, y);
    for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) sweep_up(up_, *stage, y, z);
  }

 private:
  static Matrix with_own_triangles(const Matrix& matrix) {
    Matrix copy = matrix;
    copy.upper = copy_of(matrix.upper);
    copy.lower = matrix.stores_one_triangle() ? copy.upper : copy_of(matrix.lower);
    return copy;
  }

  void factorise(const Matrix& matrix, const Parts& parts, Updates updates, const int* rows) {
    down_.inverse_pivots = up_.inverse_pivots = on_device(eliminate(matrix, parts, updates, rows));
    down_.triangle = lower_by_rows(matrix, parts);
    up_.triangle = {on_device(matrix.face_starts), on_device(matrix.neighbours), on_device(matrix.upper)};
  }

  std::vector<Stage> stages_;
  Sweep down_;
  Sweep up_;
  Array<double> in_order_;
};

}  // namespace

std::unique_ptr<Approximation> make_sweeps(const Matrix& matrix, Updates updates, Schedule schedule) {
  return std::make_unique<Sweeps>(matrix, updates, schedule);
}

std::unique_ptr<Approximation> make_gauss_seidel(const Matrix& matrix) {
  return make_sweeps(matrix, Updates::none, usual_schedule);
}

std::unique_ptr<Approximation> make_dilu(const Matrix& matrix) {
  return make_sweeps(matrix, Updates::diagonal, usual_schedule);
}

std::unique_ptr<Approximation> make_ilu0(const Matrix& matrix) {
  return make_sweeps(matrix, Updates::pattern, usual_schedule);
}

}  // namespace plenum::sparse::detail
