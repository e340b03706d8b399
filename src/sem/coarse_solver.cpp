#include <numeric>
#include <plenum/core/quadrature.hpp>
#include <plenum/sem/coarse_solver.hpp>
#include <plenum/sparse/assembly.hpp>

namespace plenum::sem {
namespace {

constexpr double no_row = -1;

// Of all copies of each free corner, the last.
std::vector<LocalIndex> representatives(const Space& space, const Layout& layout, const GatherScatter& gather_scatter,
                                        const std::vector<bool>& fixed_boundaries) {
  const auto fixed =
      rank_nodes(layout, gather_scatter, space.boundary_faces, {fixed_boundaries.begin(), fixed_boundaries.end()});
  std::vector<double> copies(layout.points());
  std::iota(copies.begin(), copies.end(), static_cast<double>(space.comm.sum_before(layout.points())));
  const std::vector<double> last = gather_scatter.maxima(copies);
  std::vector<LocalIndex> places;
  for (Index i = 0; i < layout.points(); ++i) {
    if (last[i] == copies[i] && fixed[i] == 0 && layout.element_of(i) < space.selection.size()) places.push_back(i);
  }
  return places;
}

// The fine operator applied to one corner's shape function, tested against those of all corners.
std::vector<double> galerkin_column(const Space& space, const Layout& coarse, int corner, const Array<double>& work) {
  const int n = space.layout.n;
  const std::vector<double> shapes = interpolation_matrix({-1, 1}, lobatto_rule(n).points);
  const Array<double> refine = kernels::fold<double>(shapes, n, 2);
  const Array<double> test = kernels::fold<double>(kernels::transpose(shapes, n, 2), 2, n);
  double* product = work.data() + space.points();
  std::vector<double> unit(coarse.points());
  for (int element = 0; element < coarse.elements; ++element) unit[coarse.index(element, corner)] = 1;
  const Array<double> values = to_device("plenum::sem::corner", unit);
  apply(kernels::Interpolation<double>{coarse, n, refine.data(), values.data(), work.data()}, coarse.all());
  apply(kernels::Helmholtz<double>{space.elements<double>(), 1, 0, 1, work.data(), product}, coarse.all());
  apply(kernels::Interpolation<double>{space.layout, 2, test.data(), product, values.data()}, coarse.all());
  return to_host(values);
}

// Each coupling is given with its share of the diagonal, so that constants are in the null space exactly.
sparse::Matrix corner_matrix(const Space& space, const Layout& coarse, int own_rows,
                             const std::vector<double>& numbers) {
  std::vector<GlobalIndex> rows;
  std::vector<GlobalIndex> columns;
  std::vector<double> values;
  const auto put = [&](double row, double column, double value) {
    if (row == no_row || column == no_row) return;
    rows.push_back(static_cast<GlobalIndex>(row));
    columns.push_back(static_cast<GlobalIndex>(column));
    values.push_back(value);
  };
  const Array<double> work = space.make_field("plenum::sem::shape_function", 2);
  for (int corner = 1; corner < coarse.nodes(); ++corner) {
    const std::vector<double> entries = galerkin_column(space, coarse, corner, work);
    for (int element = 0; element < space.selection.size(); ++element) {
      const double column = numbers[coarse.index(element, corner)];
      for (int other = 0; other < corner; ++other) {
        const Index i = coarse.index(element, other);
        if (numbers[i] == column) continue;
        put(numbers[i], column, entries[i]);
        put(numbers[i], numbers[i], -entries[i]);
        put(column, column, -entries[i]);
      }
    }
  }
  return sparse::from_coo(space.comm, own_rows,
                          sparse::CooArrays<GlobalIndex>{static_cast<std::int64_t>(values.size()), rows.data(),
                                                         columns.data(), values.data(), 0, sparse::Mirror::symmetric});
}

}  // namespace

CoarseSolver::CoarseSolver(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries)
    : layout(space.selection.layout(space.dimension(), 2)),
      gather_scatter(space.selection.connect(space.comm, mesh, 2)) {
  const std::vector<LocalIndex> places = representatives(space, layout, gather_scatter, fixed_boundaries);
  const auto rows = static_cast<int>(places.size());
  std::vector<double> numbers(layout.points(), no_row);
  GlobalIndex next = space.comm.sum_before(rows);
  for (const LocalIndex place : places) numbers[place] = static_cast<double>(next++);
  // Its cycles are cheap beside the fine levels', so it can afford the better convergence without a plain level.
  sparse::Amg::Options options;
  options.plain_first_level = false;
  amg_ = std::make_unique<sparse::Amg>(corner_matrix(space, layout, rows, gather_scatter.maxima(numbers)), options);
  amg_->degree = 3;
  places_ = to_device("plenum::sem::coarse_places", places);
  residual_ = allocate<double>("plenum::sem::coarse_residual", rows);
  solution_ = allocate<double>("plenum::sem::coarse_solution", rows);
}

void CoarseSolver::solve(const float* r, float* x) const {
  const Shape rows{static_cast<Index>(places_.size())};
  const LocalIndex* places = places_.data();
  double* residual = residual_.data();
  double* solution = solution_.data();
  for_each(
      "plenum::sem::coarse_rows", rows, KOKKOS_LAMBDA(At at) { residual[at.i] = r[places[at.i]]; });
  amg_->apply(residual, 1, solution);
  fill(layout.shape(), 0.0F, x);
  for_each(
      "plenum::sem::coarse_copies", rows,
      KOKKOS_LAMBDA(At at) { x[places[at.i]] = static_cast<float>(solution[at.i]); });
  gather_scatter.sum(1, x);
}

}  // namespace plenum::sem
