// One direct solve on the grids of the standard DNS cases, in place on an array with a halo; and its dense transform
// alone, beside one plain DGEMM.
#include <cmath>
#include <plenum/bench/benchmarks.hpp>
#include <plenum/bench/measure.hpp>
#include <plenum/bench/openblas.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/core/loops.hpp>
#include <plenum/poisson/detail/transforms.hpp>
#include <plenum/poisson/solver.hpp>

namespace plenum::bench {
namespace poisson_cases {

using poisson::Method;

struct Case {
  const char* name;
  std::array<int, 3> cells;
  std::array<double, 3> alpha;
  const char* boundaries;
};

bool transforms(Method method) { return method != Method::thomas && method != Method::cyclic_reduction; }

// Every axis here is mirrored, so a product is two of half the size.
double flops_per_cell(const Case& grid, const poisson::Plan& plan) {
  double flops = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double n = grid.cells[axis];
    flops += plan.methods[axis] == Method::fft ? 5 * std::log2(n) : transforms(plan.methods[axis]) ? 2 * n : 12;
  }
  return flops;
}

void fill_source(const Array<double>& values) {
  double* to = values.data();
  for_each(
      "plenum::bench::source", Shape{static_cast<Index>(values.size())},
      KOKKOS_LAMBDA(At at) { to[at.i] = static_cast<double>(at.i * 7919 % 1021) / 510 - 1; });
}

// The same plan with each dense product left to BLAS, where there is one and the comparison is fair.
std::optional<poisson::Solver> solver_by_blas(const Communicator& ranks, const Machine& machine,
                                              const poisson::Problem& problem, const poisson::Plan& plan) {
  poisson::Settings settings;
  settings.plan = plan;
  std::replace(settings.plan.methods.begin(), settings.plan.methods.end(), Method::product, Method::gemm);
  if (on_gpu || machine.threads > 1 || !OpenBlas().available() || settings.plan.methods == plan.methods) return {};
  try {
    return poisson::Solver(ranks, problem, settings);
  } catch (const InputError&) {
    return {};  // built without Kokkos Kernels
  }
}

Row row_of(const Communicator& ranks, const Machine& machine, const Case& grid) {
  poisson::Problem problem;
  for (int axis = 0; axis < 3; ++axis) problem[axis].faces = poisson::tanh_faces(grid.cells[axis], 1, grid.alpha[axis]);
  set_boundaries(problem, grid.boundaries);
  poisson::Solver solver(ranks, problem);
  std::optional<poisson::Solver> by_blas = solver_by_blas(ranks, machine, problem, solver.plan());

  const std::array<int, 3> own = solver.pencil().box.count;
  const Index stride_y = own[0] + 2;
  const Index stride_z = stride_y * (own[1] + 2);
  const Array<double> values = allocate<double>("plenum::bench::phi", stride_z * (own[2] + 2));
  fill_source(values);
  const poisson::Field field{values.data() + 1 + stride_y + stride_z, stride_y, stride_z};
  const double cells = 1.0 * grid.cells[0] * grid.cells[1] * grid.cells[2] / ranks.size();

  Comparison comparison;
  comparison.group = "poisson";
  comparison.variant = grid.name;
  comparison.size = *std::max_element(grid.cells.begin(), grid.cells.end());
  comparison.work = {16 * cells, flops_per_cell(grid, solver.plan()) * cells, cells};
  comparison.plenum = [&] { solver.solve_in_place(field); };
  if (by_blas) comparison.openblas = [&] { by_blas->solve_in_place(field); };
  return measure(ranks, machine, comparison, 8);
}

// Each rank transforms a block of its own, there and back. An axis refined at one end takes DGEMM's flops, and a
// mirrored one half as many.
Row transform_row(const Communicator& ranks, const Machine& machine, int n, int axis, bool mirrored) {
  namespace inner = poisson::detail;
  poisson::Axis stretched{poisson::tanh_faces(mirrored ? n : 2 * n, 1, 2)};
  stretched.faces.resize(n + 1);
  const int cells = on_gpu ? 1 << 25 : 1 << 20;
  const inner::Storage field("plenum::bench::phi", {n, n, cells / (n * n)});
  fill_source(field.values);
  const inner::Product dgemm = inner::library_product();
  inner::Transforms transforms(2);
  transforms.add(axis, inner::dense_basis(poisson::chain_of(stretched)),
                 on_gpu && dgemm != nullptr ? Method::gemm : Method::product, false, cells / n);

  Comparison comparison;
  comparison.group = "transform";
  comparison.variant = std::string(mirrored ? "mirrored " : "one-sided ") + inner::axis_names[axis];
  comparison.size = n;
  comparison.work = {2 * 16.0 * cells, 2 * (mirrored ? 1.0 : 2.0) * n * cells, 2.0 * cells};
  comparison.plenum = [&] {
    for (const inner::Direction direction : {inner::forward, inner::backward}) transforms.apply(direction, field.block);
  };
  const Array<double> matrix = allocate<double>("plenum::bench::matrix", n * n);
  const Array<double> product = allocate<double>("plenum::bench::product", cells);
  fill_source(matrix);
  // BLAS may have threads of its own, or none.
  if (dgemm != nullptr && (on_gpu || (machine.threads == 1 && OpenBlas().available()))) {
    comparison.yardstick_name = "DGEMM";
    comparison.yardstick = [&] {
      for (int call = 0; call < 2; ++call) dgemm(n, cells / n, matrix.data(), field.values.data(), product.data());
    };
  }
  return measure(ranks, machine, comparison, 4);
}

}  // namespace poisson_cases

std::vector<Row> transform_rows(const Communicator& ranks, const Machine& machine) {
  std::vector<Row> rows;
  for (const int n : {256, 512}) {
    for (const bool mirrored : {true, false}) {
      for (const int axis : {0, 1}) rows.push_back(poisson_cases::transform_row(ranks, machine, n, axis, mirrored));
    }
  }
  return rows;
}

std::vector<Row> poisson_rows(const Communicator& ranks, const Machine& machine) {
  const std::array<poisson_cases::Case, 5> cases{{{"uniform cavity", {128, 128, 128}, {0, 0, 0}, "NN,NN,NN"},
                                                  {"stretched cavity", {100, 100, 100}, {1, 1, 1}, "NN,NN,NN"},
                                                  {"channel", {256, 128, 128}, {0, 0, 3}, "PP,PP,NN"},
                                                  {"duct", {512, 100, 100}, {0, 2, 2}, "PP,NN,NN"},
                                                  {"thin cells", {64, 1024, 64}, {6, 6, 6}, "NN,NN,NN"}}};
  std::vector<Row> rows;
  rows.reserve(cases.size());
  for (const poisson_cases::Case& grid : cases) rows.push_back(poisson_cases::row_of(ranks, machine, grid));
  return rows;
}

}  // namespace plenum::bench
