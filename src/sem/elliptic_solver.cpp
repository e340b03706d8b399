#include <plenum/core/timers.hpp>
#include <plenum/krylov/gmres.hpp>
#include <plenum/sem/cg_product.hpp>
#include <plenum/sem/elliptic_solver.hpp>

namespace plenum::sem {
namespace {

// The reduction that one float solve is trusted to deliver.
constexpr double float_reach = 3e-5;
constexpr double round_off = 2e-16;

bool fixes_any(const Space& space, const std::vector<bool>& fixed_boundaries) {
  const auto is_fixed = [&](const BoundaryFace& face) { return fixed_boundaries[face.boundary]; };
  return space.comm.max(std::any_of(space.boundary_faces.begin(), space.boundary_faces.end(), is_fixed));
}

void set_diagonal(const Space& space, Coefficients coefficients, float* inverse_diagonal, float* norm_weights) {
  const float* stiffness = space.stiffness_diagonal.data();
  const double* inverse_mass = space.inverse_mass.data();
  const float* shares = space.gather_scatter.shares();
  for_each(
      "plenum::sem::diagonal", space.scalar(), KOKKOS_LAMBDA(At at) {
        const double per_mass = coefficients.diffusion * stiffness[at.i] * inverse_mass[at.i] + coefficients.reaction;
        inverse_diagonal[at.i] = shares[at.i] > 0 ? static_cast<float>(inverse_mass[at.i] / per_mass) : 0;
        norm_weights[at.i] = inverse_diagonal[at.i] * shares[at.i];
      });
}

// Where materials meet, each element counts with its share of the summed stiffness.
void set_variable_diagonal(const Space& space, Coefficient diffusion, Coefficient reaction, float* inverse_diagonal,
                           float* norm_weights) {
  const float* stiffness = space.stiffness_diagonal.data();
  const double* mass = space.mass.data();
  const float* shares = space.gather_scatter.shares();
  for_each(
      "plenum::sem::own_diagonal", space.scalar(), KOKKOS_LAMBDA(At at) {
        inverse_diagonal[at.i] =
            static_cast<float>(diffusion[at.i] * stiffness[at.i] * shares[at.i] + reaction[at.i] * mass[at.i]);
      });
  space.gather_scatter.sum(1, inverse_diagonal);
  for_each(
      "plenum::sem::invert_diagonal", space.scalar(), KOKKOS_LAMBDA(At at) {
        inverse_diagonal[at.i] = 1 / (shares[at.i] > 0 ? inverse_diagonal[at.i] : HUGE_VALF);
        norm_weights[at.i] = inverse_diagonal[at.i] * shares[at.i];
      });
}

// Projection costs about three CG iterations, and large steps of a turbulent flow do not repay them. The residual
// was 1 before it.
void judge_projection(const krylov::Result& result, SolutionHistory& history) {
  constexpr double cost_in_iterations = 3;
  constexpr int patience = 2;
  constexpr int rest = 60;
  const double saved =
      result.iterations * std::log(result.first_residual) / std::log(result.residual / result.first_residual);
  history.losses = result.iterations == 0 || saved > cost_in_iterations ? 0 : history.losses + 1;
  if (history.losses < patience) return;
  history.projection.clear();
  history.losses = 0;
  history.rest = rest;
}

// Takes the constant off the right-hand side of a singular problem.
void remove_constant(const Communicator& comm, Shape shape, const float* shares, double* field) {
  double sums[2];
  sum_each(
      "plenum::sem::constant", shape, 2,
      KOKKOS_LAMBDA(At at) { return shares[at.i] * (at.pass == 0 ? field[at.i] : 1); }, sums);
  comm.reduce(Reduction::sum, sums, 2);
  const double mean = sums[0] / sums[1];
  for_each(
      "plenum::sem::remove_constant", shape, KOKKOS_LAMBDA(At at) { field[at.i] -= shares[at.i] > 0 ? mean : 0; });
}

struct Norms {
  double residual;
  double solution;
};

Norms norms_of(const Space& space, Shape shape, const float* inverse_diagonal, const double* r, const double* x) {
  const float* shares = space.gather_scatter.shares();
  double sums[2];
  sum_each(
      "plenum::sem::norms", shape, 2,
      KOKKOS_LAMBDA(At at) {
        const float inverse = inverse_diagonal[at.point];
        if (at.pass == 0) return r[at.i] * r[at.i] * (shares[at.point] * inverse);
        return x[at.i] * x[at.i] * (shares[at.point] / (inverse > 0 ? inverse : HUGE_VALF));
      },
      sums);
  space.comm.reduce(Reduction::sum, sums, 2);
  return {std::sqrt(sums[0]), std::sqrt(sums[1])};
}

}  // namespace

int EllipticSolver::work_floats() {
  return std::max(krylov::gmres_vectors(gmres_restart), 3 * (1 + krylov::cg_work_vectors));
}

EllipticSolver::EllipticSolver(const Space& space, int components, Constraints constraints)
    : space_(space),
      shape_(space.layout.shape(components)),
      constraints_(std::move(constraints)),
      inverse_diagonal_(allocate<float>("plenum::sem::inverse_diagonal", space.points())),
      norm_weights_(allocate<float>("plenum::sem::norm_weights", space.points())) {}

EllipticSolver::EllipticSolver(const Space& space, const mesh::Mesh& mesh, const std::vector<bool>& fixed_boundaries)
    : EllipticSolver(space, 1,
                     Constraints(space.layout, space.gather_scatter, space.boundary_faces, fixed_boundaries)) {
  singular_ = !fixes_any(space, fixed_boundaries);
  multigrid_ = std::make_unique<Multigrid>(space, mesh, fixed_boundaries);
}

void EllipticSolver::Factor::set(Shape shape, const double* field) {
  precise = field;
  if (field == nullptr) return;
  if (rounded.size() == 0) rounded = allocate<float>("plenum::sem::coefficient", std::max<Index>(shape.points, 1));
  assign(shape, 1, field, rounded.data());
}

void EllipticSolver::set_fields(const double* diffusion, const double* reaction) {
  diffusion_field_.set(space_.scalar(), diffusion);
  reaction_field_.set(space_.scalar(), reaction);
  coefficients_ = {0, 0};
}

void EllipticSolver::set_coefficients(Coefficients coefficients) {
  if (!(std::exchange(coefficients_, coefficients) != coefficients)) return;
  if (diffusion_field_.precise == nullptr && reaction_field_.precise == nullptr) {
    set_diagonal(space_, coefficients, inverse_diagonal_.data(), norm_weights_.data());
  } else {
    set_variable_diagonal(space_, {coefficients.diffusion, diffusion_field_.precise},
                          {coefficients.reaction, reaction_field_.precise}, inverse_diagonal_.data(),
                          norm_weights_.data());
  }
  // CG then ignores whatever gathers at fixed nodes.
  constraints_.apply_fixed(space_.scalar(), inverse_diagonal_.data());
}

template <class T>
kernels::Helmholtz<T> EllipticSolver::helmholtz(double sign, const T* in, const T* base, T* out) const {
  return {space_.elements<T>(),
          static_cast<T>(sign * coefficients_.diffusion),
          static_cast<T>(sign * coefficients_.reaction),
          shape_.components,
          in,
          out,
          base,
          diffusion_field_.values<T>(),
          reaction_field_.values<T>()};
}

template <class T>
void EllipticSolver::multiply_by_operator(double sign, const T* in, const T* base, T* out) const {
  const kernels::Helmholtz<T> product = helmholtz(sign, in, base, out);
  space_.sum_vector_after([&](ElementRange range) { apply(product, range); }, shape_.components, out);
  constraints_.apply(shape_, out);
}

void EllipticSolver::find_residual(const double* b, const double* x, double* residual) const {
  multiply_by_operator(-1, x, b, residual);
  if (singular_) remove_constant(space_.comm, shape_, space_.gather_scatter.shares(), residual);
}

// The residual is the first vector of `floats`.
krylov::Result EllipticSolver::iterate(float* floats, float* x, const krylov::Stopping& stop,
                                       const std::function<void()>& before_cycle) const {
  const float* shares = space_.gather_scatter.shares();
  if (!multigrid_) {
    const auto A = [&](const auto& direction) {
      const double curvature = cg_product(space_, helmholtz<float>(1, direction.p, nullptr, direction.Ap), direction);
      constraints_.apply_slip(shape_, direction.Ap);
      return curvature;
    };
    return krylov::cg(krylov::VectorSpace<float>{space_.comm, shape_, shares}, A, inverse_diagonal_.data(), floats, x,
                      floats + shape_.size(), stop);
  }
  const auto A = [&](const float* in, float* out) { multiply_by_operator<float>(1, in, nullptr, out); };
  const auto M = [&](const float* in, float* out) {
    if (before_cycle) before_cycle();
    (*multigrid_)(in, out);
  };
  const krylov::Result result = krylov::flexible_gmres<float, const float*>({space_.comm, shape_, norm_weights_.data()},
                                                                            A, M, gmres_restart, floats, x, stop);
  // No later solve would remove a difference between the copies of a node.
  multiply(shape_, shares, x);
  space_.gather_scatter.sum(1, x);
  return result;
}

// An iteration ends in a reduction, so the clock needs no fence. The median is little disturbed by other
// programs, and counts that GMRES slows as its basis grows.
Trial EllipticSolver::try_plan(const float* source, const krylov::Stopping& stop, const EllipticWork& work) const {
  assign(shape_, 1, source, work.floats);
  std::optional<Stopwatch> watch;
  std::vector<double> laps;
  const auto lap = [&] {
    if (watch) laps.push_back(watch->seconds());
    watch.emplace();
  };
  const krylov::Result result = iterate(work.floats, reinterpret_cast<float*>(work.residual), stop, lap);
  lap();
  std::sort(laps.begin(), laps.end());
  const double seconds = laps.empty() ? 0 : laps[(laps.size() - 1) / 2];
  const bool fell = result.residual < result.first_residual;
  return {fell ? result.iterations * std::log(stop.target / result.first_residual) /
                     std::log(result.residual / result.first_residual)
               : HUGE_VAL,
          space_.comm.max(seconds)};
}

// The trial's source is what the solver leaves of white noise. A step's is as hard, once projection has had its part.
void EllipticSolver::choose_plan(const mesh::Mesh& mesh, const std::optional<MultigridPlan>& pinned, double tolerance,
                                 const EllipticWork& work) {
  if (pinned) return multigrid_->follow(*pinned);
  if (space_.layout.n == 2) return;
  set_coefficients({1, 0});
  const Array<float> source = noise(space_.layout, space_.element_numbers);
  assign(shape_, 1, source.data(), work.residual);
  multiply(shape_, space_.mass.data(), work.residual);
  space_.gather_scatter.sum(1, work.residual);
  constraints_.apply(shape_, work.residual);
  if (singular_) remove_constant(space_.comm, shape_, space_.gather_scatter.shares(), work.residual);
  const double norm = norms_of(space_, shape_, inverse_diagonal_.data(), work.residual, work.residual).residual;
  if (!(norm > 0)) return;
  assign(shape_, 1 / norm, work.residual, source.data());
  // Steps tighten their tolerance, and one that float cannot reach takes several passes.
  const double target = std::max(0.3 * tolerance, 3 * float_reach);
  // With several passes, most iterations go to the later ones, whose source is harder still.
  const krylov::Stopping hardening =
      tolerance < float_reach ? krylov::Stopping{10 * target, 10} : krylov::Stopping{target, 2};
  auto* x = reinterpret_cast<float*>(work.residual);
  assign(shape_, 1, source.data(), work.floats);
  const double left = iterate(work.floats, x, hardening).residual;
  multiply_by_operator<float>(1, x, nullptr, work.floats);
  add(shape_, -1, work.floats, source.data());
  assign(shape_, 1 / std::max(left, float_reach), source.data(), source.data());
  multigrid_->follow(PlanSearch::for_mesh(space_.comm, mesh).best([&](const MultigridPlan& plan, int iterations) {
    multigrid_->follow(plan);
    return try_plan(source.data(), {target, iterations}, work);
  }));
}

// The residual is divided by `scale`, its norm, so that float neither overflows nor underflows in any units.
krylov::Result EllipticSolver::correct(double scale, const krylov::Stopping& stop, bool project,
                                       SolutionHistory& history, double* x, const EllipticWork& work) const {
  assign(shape_, 1 / scale, work.residual, work.floats);
  krylov::Projection<float>& projection = history.projection;
  if (!project) {
    const krylov::Result result = iterate(work.floats, projection.correction(), stop);
    add(shape_, scale, projection.correction(), x);
    return result;
  }
  const auto A = [&](const float* in, float* out) { multiply_by_operator<float>(1, in, nullptr, out); };
  const krylov::VectorSpace<float> vectors{space_.comm, shape_, space_.gather_scatter.shares()};
  float* scratch = work.floats + shape_.size();
  if (std::exchange(history.coefficients, coefficients_) != coefficients_) projection.adapt(vectors, A, scratch);
  const bool on_trial = !multigrid_ && projection.full();
  projection.guess(vectors, A, work.floats, scratch);
  const krylov::Result result = iterate(work.floats, projection.correction(), stop);
  const double size = projection.absorb(vectors, A, result.iterations > 0, scratch);
  add(shape_, scale * size, projection.latest(), x);
  if (on_trial) judge_projection(result, history);
  return result;
}

SolveReport EllipticSolver::solve(Coefficients coefficients, const double* b, double b_scale, double* x,
                                  krylov::Stopping stop, SolutionHistory& history, const EllipticWork& work) {
  set_coefficients(coefficients);
  const bool project = history.rest == 0 && history.projection.capacity() > 0;
  if (history.rest > 0) --history.rest;
  SolveReport report;
  double first = 0;
  double target = 0;
  double previous = HUGE_VAL;
  for (int pass = 0;; ++pass) {
    find_residual(b, x, work.residual);
    const Norms norms = norms_of(space_, shape_, inverse_diagonal_.data(), work.residual, x);
    if (!std::isfinite(norms.residual + norms.solution)) {
      report.outcome = krylov::Outcome::breakdown;
      return report;
    }
    if (pass == 0) {
      first = norms.residual;
      report.guess_error = first > 0 ? first / std::max(first, norms.solution) : 0;
      target = std::max(stop.target * first, round_off * (b_scale + norms.solution));
    }
    // A pass that gains nothing has met round-off.
    if (norms.residual <= target || norms.residual > 0.5 * std::exchange(previous, norms.residual)) return report;
    const double wanted = target / norms.residual;
    const bool last = wanted >= float_reach;
    // Two equal passes take fewer iterations than a long one and a restart for the rest.
    const double reduction = last ? wanted : std::max(float_reach, 0.5 * std::sqrt(wanted));
    const krylov::Result result = correct(norms.residual, {reduction, stop.max_iterations - report.iterations},
                                          project && pass == 0, history, x, work);
    report.outcome = result.outcome;
    report.iterations += result.iterations;
    report.reduction = result.residual * norms.residual / first;
    if (last || result.outcome != krylov::Outcome::converged) return report;
  }
}

}  // namespace plenum::sem
