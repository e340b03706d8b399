#include <plenum/core/quadrature.hpp>
#include <plenum/sem/coarse_solver.hpp>
#include <plenum/sem/low_order_matrix.hpp>

namespace plenum::sem {
namespace {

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
sparse::Matrix corner_matrix(const Space& space, const Layout& coarse, NodeRows& rows) {
  const Array<double> work = space.make_field("plenum::sem::shape_function", 2);
  for (int corner = 1; corner < coarse.nodes(); ++corner) {
    const std::vector<double> entries = galerkin_column(space, coarse, corner, work);
    for (int element = 0; element < space.selection.size(); ++element) {
      const Index j = coarse.index(element, corner);
      for (int other = 0; other < corner; ++other) {
        const Index i = coarse.index(element, other);
        if (rows.same_node(i, j)) continue;
        rows.put(i, j, entries[i]);
        rows.put(i, i, -entries[i]);
        rows.put(j, j, -entries[i]);
      }
    }
  }
  return rows.assemble(sparse::Mirror::symmetric);
}

// Without a plain level, the cycles cost more and converge better, which repays the work on the levels above.
std::unique_ptr<sparse::Amg> make_amg(const sparse::Matrix& matrix, int degree) {
  sparse::Amg::Options options;
  options.plain_first_level = false;
  options.local_steps = true;
  auto amg = std::make_unique<sparse::Amg>(matrix, options);
  amg->degree = degree;
  return amg;
}

}  // namespace

CoarseSolver::CoarseSolver(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries)
    : layout(space.selection.layout(space.dimension(), 2)),
      gather_scatter(space.selection.connect(space.comm, mesh, 2)),
      rows_(space, layout, gather_scatter, fixed_boundaries),
      amg_(make_amg(corner_matrix(space, layout, rows_), 3)) {}

CoarseSolver::CoarseSolver(const Space& space, const std::vector<bool>& fixed_boundaries)
    : layout(space.layout),
      gather_scatter(space.gather_scatter),
      rows_(space, layout, gather_scatter, fixed_boundaries),
      amg_(make_amg(low_order_matrix(space, rows_), 1)) {}

void CoarseSolver::solve(const float* r, float* x) const {
  rows_.solve(r, x, [&](const double* right_side, double* solution) { amg_->apply(right_side, 1, solution); });
}

}  // namespace plenum::sem
