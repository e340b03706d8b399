#include <algorithm>
#include <plenum/core/quadrature.hpp>
#include <plenum/krylov/chebyshev.hpp>
#include <plenum/sem/multigrid.hpp>
#include <plenum/sem/schwarz.hpp>

namespace plenum::sem {
namespace {

// All smoothing comes before the coarse correction: one polynomial of twice the degree beats two (Phillips and
// Fischer, Optimal Chebyshev smoothers and one-sided V-cycles, 2022).
constexpr int smoothing_degree = 6;

// Stiffness factors on fewer points. Straight-line interpolation keeps them positive definite, unlike a polynomial.
Array<double> coarsened_stiffness(const Layout& fine, const Array<double>& stiffness, const Layout& coarse) {
  const std::vector<double> from = lobatto_rule(fine.n).points;
  const std::vector<double> to = lobatto_rule(coarse.n).points;
  std::vector<double> matrix(coarse.n * fine.n);
  for (int i = 0; i < coarse.n; ++i) {
    const auto above = std::upper_bound(from.begin(), from.end() - 1, to[i]) - from.begin();
    const double fraction = (to[i] - from[above - 1]) / (from[above] - from[above - 1]);
    matrix[i * fine.n + above - 1] = 1 - fraction;
    matrix[i * fine.n + above] = fraction;
  }
  const Array<double> folded = kernels::fold<double>(matrix, coarse.n, fine.n);
  const int count = kernels::symmetric_count(fine.dimension);
  auto result = allocate<double>("plenum::sem::coarse_stiffness", count * coarse.points());
  for (int k = 0; k < count; ++k) {
    apply(kernels::Interpolation<double>{fine, coarse.n, folded.data(), stiffness.data() + k * fine.points(),
                                         result.data() + k * coarse.points()},
          fine.all());
  }
  Kokkos::fence();
  return result;
}

// Rough values that do not depend on how the elements are divided between ranks.
Array<float> noise(const Layout& layout, const std::vector<GlobalIndex>& element_numbers) {
  std::vector<float> values(layout.points());
  for (int element = 0; element < static_cast<int>(element_numbers.size()); ++element) {
    auto state = static_cast<std::uint64_t>(element_numbers[element]);
    for (int node = 0; node < layout.nodes(); ++node) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      values[layout.index(element, node)] = static_cast<float>(state >> 40) / (1 << 24) - 0.5F;
    }
  }
  return to_device("plenum::sem::noise", values);
}

void subtract(Shape shape, const float* from, const float* amount, float* result) {
  for_each(
      "plenum::sem::subtract", shape, KOKKOS_LAMBDA(At at) { result[at.i] = from[at.i] - amount[at.i]; });
}

}  // namespace

class Multigrid::Level {
 public:
  Level(const Space& space, const kernels::Geometry<float>& geometry, const GatherScatter& gather_scatter,
        const std::vector<bool>& fixed_boundaries, const std::vector<Box>& boxes)
      : layout(geometry.elements().layout),
        gather_scatter(gather_scatter),
        constraints(layout, gather_scatter, space.boundary_faces, fixed_boundaries),
        coarser{layout.dimension, kernels::coarser_points(layout.n), layout.elements},
        coarser_residual(allocate<float>("plenum::sem::coarser_residual", coarser.points())),
        coarser_solution(allocate<float>("plenum::sem::coarser_solution", coarser.points())),
        geometry_(geometry),
        eigensystems_(box_eigensystems(layout, boxes)),
        weights_(allocate<float>("plenum::sem::schwarz_weights", layout.points())),
        residual_(allocate<float>("plenum::sem::level_residual", layout.points())),
        direction_(allocate<float>("plenum::sem::level_direction", layout.points())),
        scratch_(allocate<float>("plenum::sem::level_scratch", layout.points())) {
    const auto matrix = interpolation_matrix(lobatto_rule(coarser.n).points, lobatto_rule(layout.n).points);
    prolongation_ = kernels::fold<float>(matrix, layout.n, coarser.n);
    restriction_ = kernels::fold<float>(kernels::transpose(matrix, layout.n, coarser.n), coarser.n, layout.n);
    assign(layout.shape(), 1, gather_scatter.shares(), weights_.data());
    constraints.apply(layout.shape(), weights_.data());
    estimate_spectrum(space);
  }

  /// Smooths from a zero guess, and keeps the residual.
  void smooth(const float* r, float* x) const {
    const auto update_residual = [&] {
      multiply_by_stiffness(direction_.data(), scratch_.data());
      subtract(layout.shape(), std::exchange(r, residual_.data()), scratch_.data(), residual_.data());
    };
    const auto step = [&](int k, float* out) {
      if (k > 0) update_residual();
      solve_locally(r, out);
    };
    krylov::chebyshev<float>({layout.shape(), weights_.data(), spectral_bound_, direction_.data(), scratch_.data()},
                             step, smoothing_degree, x);
    update_residual();
  }

  /// Each element's part of the coarser residual.
  void restrict_residual(ElementRange range) const {
    apply(kernels::Interpolation<float>{layout, coarser.n, restriction_.data(), residual_.data(),
                                        coarser_residual.data(), nullptr, gather_scatter.shares()},
          range);
  }

  void add_coarser_solution(float* x) const {
    apply(kernels::Interpolation<float>{coarser, layout.n, prolongation_.data(), coarser_solution.data(), x, x},
          layout.all());
  }

  Layout layout;
  GatherScatter gather_scatter;
  Constraints constraints;
  Layout coarser;
  Array<float> coarser_residual;
  Array<float> coarser_solution;

 private:
  void multiply_by_stiffness(const float* in, float* out) const {
    const kernels::Helmholtz<float> stiffness{geometry_.elements(), 1, 0, 1, in, out};
    gather_scatter.sum_after([&](ElementRange range) { apply(stiffness, range); }, 1, out);
    constraints.apply(layout.shape(), out);
  }

  void solve_locally(const float* in, float* out) const {
    const kernels::FastDiagonalisation<float> solve{layout, eigensystems_.data(), in, out};
    gather_scatter.sum_after([&](ElementRange range) { apply(solve, range); }, 1, out);
  }

  void estimate_spectrum(const Space& space) {
    constexpr int iterations = 12;
    constexpr double margin = 1.1;
    const Array<float> x = noise(layout, space.element_numbers);
    gather_scatter.sum(1, x.data());
    const auto smoothed_operator = [&](const float* in, float* out) {
      multiply_by_stiffness(in, scratch_.data());
      solve_locally(scratch_.data(), out);
      multiply(layout.shape(), weights_.data(), out);
    };
    const krylov::VectorSpace<float> vectors{space.comm, layout.shape(), gather_scatter.shares()};
    spectral_bound_ = margin * std::max(1.0, krylov::largest_eigenvalue(vectors, smoothed_operator, iterations,
                                                                        x.data(), direction_.data()));
  }

  kernels::Geometry<float> geometry_;
  Array<float> eigensystems_;
  Array<float> weights_;
  Array<float> prolongation_;
  Array<float> restriction_;
  Array<float> residual_;
  Array<float> direction_;
  Array<float> scratch_;
  double spectral_bound_ = 1;
};

Multigrid::Multigrid(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries)
    : coarse_(space, mesh, fixed_boundaries) {
  if (space.layout.n == 2) return;
  Array<double> stiffness = space.double_geometry->nodal_stiffness();
  const std::vector<Box> boxes = element_boxes(space, stiffness.data(), fixed_boundaries);
  levels_.emplace_back(space, *space.float_geometry, space.gather_scatter, fixed_boundaries, boxes);
  while (levels_.back().coarser.n > 2) {
    const Layout layout = levels_.back().coarser;
    stiffness = coarsened_stiffness(levels_.back().layout, stiffness, layout);
    levels_.emplace_back(space, kernels::Geometry<float>(layout, stiffness.data(), space.float_variation),
                         space.selection.connect(space.comm, mesh, layout.n), fixed_boundaries, boxes);
  }
}

Multigrid::~Multigrid() = default;

void Multigrid::cycle(std::size_t depth, const float* r, float* x) const {
  if (depth == levels_.size()) return coarse_.solve(r, x);
  const Level& level = levels_[depth];
  const bool last = depth + 1 == levels_.size();
  float* coarser_residual = level.coarser_residual.data();
  level.smooth(r, x);
  (last ? coarse_.gather_scatter : levels_[depth + 1].gather_scatter)
      .sum_after([&](ElementRange range) { level.restrict_residual(range); }, 1, coarser_residual);
  if (!last) levels_[depth + 1].constraints.apply(level.coarser.shape(), coarser_residual);
  cycle(depth + 1, coarser_residual, level.coarser_solution.data());
  level.add_coarser_solution(x);
}

}  // namespace plenum::sem
