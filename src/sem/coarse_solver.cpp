#include <plenum/core/quadrature.hpp>
#include <plenum/krylov/cg.hpp>
#include <plenum/sem/coarse_solver.hpp>

namespace plenum::sem {
namespace {

// Column by column: the fine operator applied to each corner's shape function, tested against all of them.
std::vector<float> galerkin_matrices(const Space& space, const Layout& coarse) {
  const int n = space.layout.n;
  const int corners = coarse.nodes();
  const std::vector<double> shapes = interpolation_matrix({-1, 1}, lobatto_rule(n).points);
  const Array<double> refine = kernels::fold<double>(shapes, n, 2);
  const Array<double> test = kernels::fold<double>(kernels::transpose(shapes, n, 2), 2, n);
  const Array<double> fine = space.make_field("plenum::sem::shape_function", 2);
  double* product = fine.data() + space.points();
  std::vector<float> matrices(coarse.points() * corners);
  for (int column = 0; column < corners; ++column) {
    std::vector<double> unit(coarse.points());
    for (int element = 0; element < coarse.elements; ++element) unit[coarse.index(element, column)] = 1;
    const Array<double> values = to_device("plenum::sem::corner", unit);
    apply(kernels::Interpolation<double>{coarse, n, refine.data(), values.data(), fine.data()}, coarse.all());
    apply(kernels::Helmholtz<double>{space.elements<double>(), 1, 0, 1, fine.data(), product}, coarse.all());
    apply(kernels::Interpolation<double>{space.layout, 2, test.data(), product, values.data()}, coarse.all());
    const std::vector<double> entries = to_host(values);
    for (Index i = 0; i < coarse.points(); ++i) {
      const int k = coarse.node_of(i) * corners + column;
      matrices[kernels::pack_by_group<float>(coarse.element_of(i), corners * corners, k)] =
          static_cast<float>(entries[i]);
    }
  }
  return matrices;
}

}  // namespace

template <class T>
void remove_constant(const Communicator& comm, Shape shape, const float* shares, T* field) {
  double sums[2];
  sum_each(
      "plenum::sem::constant", shape, 2,
      KOKKOS_LAMBDA(At at) { return shares[at.i] * (at.pass == 0 ? field[at.i] : T{1}); }, sums);
  comm.reduce(Reduction::sum, sums, 2);
  const auto mean = static_cast<T>(sums[0] / sums[1]);
  for_each(
      "plenum::sem::remove_constant", shape, KOKKOS_LAMBDA(At at) { field[at.i] -= shares[at.i] > 0 ? mean : 0; });
}

template void remove_constant(const Communicator&, Shape, const float*, float*);
template void remove_constant(const Communicator&, Shape, const float*, double*);

CoarseSolver::CoarseSolver(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries,
                           bool singular)
    : layout(space.selection.layout(space.dimension(), 2)),
      gather_scatter(space.selection.connect(space.comm, mesh, 2)),
      constraints(layout, gather_scatter, space.boundary_faces, fixed_boundaries),
      vectors_{space.comm, layout.shape(), gather_scatter.shares()},
      singular_(singular),
      work_(allocate<float>("plenum::sem::coarse_work", krylov::cg_work_vectors * layout.points())) {
  const std::vector<float> matrices = galerkin_matrices(space, layout);
  matrices_ = to_device("plenum::sem::coarse_matrices", matrices);
  const int corners = layout.nodes();
  std::vector<double> diagonal(layout.points());
  for (Index i = 0; i < layout.points(); ++i) {
    diagonal[i] = matrices[kernels::pack_by_group<float>(layout.element_of(i), corners * corners,
                                                         layout.node_of(i) * (corners + 1))];
  }
  std::vector<float> inverse;
  for (const double sum : gather_scatter.sums(diagonal)) inverse.push_back(static_cast<float>(1 / sum));
  inverse_diagonal_ = to_device("plenum::sem::coarse_diagonal", inverse);
}

void CoarseSolver::solve(float* r, float* x) const {
  constexpr double reduction = 0.05;
  constexpr int max_iterations = 500;
  const Shape shape = layout.shape();
  const auto multiply_by_matrix = [&](const float* in, float* out) {
    const kernels::ElementMatrices<float> product{layout, matrices_.data(), in, out};
    gather_scatter.sum_after([&](ElementRange range) { apply(product, range); }, 1, out);
    constraints.apply(shape, out);
  };
  const double start = krylov::diagonal_norm(vectors_, inverse_diagonal_.data(), r);
  if (singular_) remove_constant(vectors_.comm, shape, gather_scatter.shares(), r);
  // Whatever the outcome, x is the best so far, and the outer iteration judges it.
  krylov::cg(vectors_, multiply_by_matrix, inverse_diagonal_.data(), r, x, work_.data(),
             {reduction * start, max_iterations});
  if (singular_) remove_constant(vectors_.comm, shape, gather_scatter.shares(), x);
}

}  // namespace plenum::sem
