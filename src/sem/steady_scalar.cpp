// Flexible GMRES round a rough solve of the upwind scheme. Properties that depend on temperature lag by one pass.
#include <fmt/core.h>

#include <plenum/core/errors.hpp>
#include <plenum/krylov/gmres.hpp>
#include <plenum/sem/measures.hpp>
#include <plenum/sem/steady_scalar.hpp>
#include <plenum/sem/upwind_matrix.hpp>
#include <plenum/sparse/solver.hpp>

namespace plenum::sem {
namespace {

constexpr int restart = 30;
constexpr double tolerance = 1e-10;
constexpr double round_off = 1e-14;

void multiply_by(Shape shape, Coefficient factor, double* field) {
  for_each(
      "plenum::sem::steady::multiply", shape, KOKKOS_LAMBDA(At at) { field[at.i] *= factor[at.i]; });
}

struct Net {
  double sum;
  double magnitude;
};

Net net_of(const Space& space, const double* integrals) {
  double sums[2];
  sum_each(
      "plenum::sem::steady::net", space.scalar(), 2,
      KOKKOS_LAMBDA(At at) { return at.pass == 0 ? integrals[at.i] : fabs(integrals[at.i]); }, sums);
  space.comm.reduce(Reduction::sum, sums, 2);
  return {sums[0], sums[1]};
}

// Weights for the norm of a residual, and a reaction just large enough to make the upwind matrix regular.
void set_scales(const Space& space, Coefficient conductivity, double shift, double* weights, double* reaction) {
  const float* shares = space.gather_scatter.shares();
  const float* stiffness = space.stiffness_diagonal.data();
  for_each(
      "plenum::sem::steady::scales", space.scalar(), KOKKOS_LAMBDA(At at) {
        weights[at.i] = shares[at.i] / (shares[at.i] > 0 ? conductivity[at.i] * stiffness[at.i] : 1);
        reaction[at.i] += shift * conductivity[at.i];
      });
}

double size_of(const Space& space, const double* weights, const double* values) {
  return std::sqrt(space.comm.sum(sum_each(
      "plenum::sem::steady::size", space.scalar(),
      KOKKOS_LAMBDA(At at) { return values[at.i] * values[at.i] / (weights[at.i] > 0 ? weights[at.i] : HUGE_VAL); })));
}

class SteadyProblem {
 public:
  SteadyProblem(ScalarEquation& equation, const Surroundings& around, const OpenBoundary& open)
      : equation_(equation),
        around_(around),
        open_(open),
        space_(equation.space),
        constraints_(space_.layout, space_.gather_scatter, space_.boundary_faces, equation.boundaries.fixed()),
        rows_(space_, space_.layout, space_.gather_scatter, equation.boundaries.fixed()),
        transfer_(make_coefficient_field(space_, "plenum::sem::steady::transfer")),
        weights_(space_.make_field("plenum::sem::steady::weights", 1)),
        krylov_(space_.make_field("plenum::sem::steady::krylov", krylov::gmres_vectors(restart))) {
    equation.boundaries.add_transfer(around.time, 1, transfer_.data());
  }

  /// For the properties as they are. `work` is a scalar field.
  void prepare(double* work) {
    const Vector3 extent = extent_of(space_);
    const double shift =
        equation_.boundaries.anchored() ? 0 : 10 / std::pow(std::hypot(extent[0], extent[1], extent[2]), 2);
    const ScalarFields fields = equation_.fields(nullptr);
    assign(space_.scalar(), 1, transfer_.data(), work);
    set_scales(space_, fields.conductivity, shift, weights_.data(), work);
    sparse::Settings rough;
    rough.tolerance = 0.1;
    rough.guess = sparse::Guess::zero;
    upwind_ = sparse::Solver(rough);
    upwind_.set_matrix(upwind_matrix(fields, work, equation_.fluid, around_.velocity, rows_));
  }

  /// Returns its norm.
  double find_residual(const double* values) const {
    apply_operator(-1, values, equation_.right_side.data(), krylov_.data());
    return vectors().norm(krylov_.data());
  }

  [[nodiscard]] double noise(const double* values) const {
    return round_off * size_of(space_, weights_.data(), values);
  }

  krylov::Result find_correction(const krylov::Stopping& stop, double* correction) {
    const auto A = [&](const double* in, double* out) { apply_operator(1, in, nullptr, out); };
    const auto M = [&](const double* r, double* x) {
      rows_.solve(r, x, [&](const double* b, double* solution) { upwind_.solve_on_device(b, solution); });
      if (!equation_.boundaries.anchored()) add_constant(space_.scalar(), -space_.mean(x), x);
    };
    return krylov::flexible_gmres<double, const double*>(vectors(), A, M, restart, krylov_.data(), correction, stop);
  }

 private:
  [[nodiscard]] krylov::VectorSpace<double> vectors() const { return {space_.comm, space_.scalar(), weights_.data()}; }

  // out = base + sign A in. With no anchor, a uniform source takes up what advection's quadrature does not conserve.
  void apply_operator(double sign, const double* in, const double* base, double* out) const {
    const Space& fluid = equation_.fluid;
    const ScalarFields fields = equation_.fields(nullptr);
    fill(space_.scalar(), 0.0, out);
    apply(kernels::Advection<double>{fluid.elements<double>(), around_.velocity, 1, in, out}, fluid.layout.all());
    open_.hold_backflow(around_.velocity, out);
    multiply_by(fluid.scalar(), {sign * fields.capacity.constant, fields.capacity.field}, out);
    if (base != nullptr) add(space_.scalar(), 1, base, out);
    apply(kernels::Helmholtz<double>{space_.elements<double>(), sign * fields.conductivity.constant, sign, 1, in, out,
                                     out, fields.conductivity.field, transfer_.data()},
          space_.layout.all());
    if (!equation_.boundaries.anchored())
      add(space_.scalar(), -net_of(space_, out).sum / space_.volume, space_.mass.data(), out);
    space_.gather_scatter.sum(1, out);
    constraints_.apply(space_.scalar(), out);
  }

  ScalarEquation& equation_;
  const Surroundings& around_;
  const OpenBoundary& open_;
  const Space& space_;
  Constraints constraints_;
  NodeRows rows_;
  sparse::Solver upwind_;
  Array<double> transfer_;
  Array<double> weights_;
  Array<double> krylov_;
};

void require_balance(const ScalarEquation& equation) {
  if (equation.boundaries.anchored() || equation.settings.periodic_heating) return;
  const auto [net, magnitude] = net_of(equation.space, equation.right_side.data());
  if (std::abs(net) <= 1e-4 * magnitude) return;
  throw ComputationError(fmt::format(
      "{} has no steady state: its sources and fluxes add up to {:.4g}, and no boundary gives it a value to approach",
      equation.settings.name, net));
}

}  // namespace

int settle(ScalarEquation& equation, const Surroundings& around, const OpenBoundary& open, int max_iterations,
           const FlowWork& work, double* values) {
  const Shape shape = equation.space.scalar();
  const bool nonlinear = equation.depends_on_temperature();
  SteadyProblem problem(equation, around, open);
  equation.boundaries.impose(around.time, values);
  int iterations = 0;
  double first = 0;
  struct {
    double residual;
    int iterations;
  } halved{HUGE_VAL, 0};

  for (int pass = 0;; ++pass) {
    equation.update(around, values, work);
    fill(shape, 0.0, equation.right_side.data());
    equation.complete_right_side(around, work);
    require_balance(equation);
    // The first pass takes the temperature, and so the properties, most of the way.
    if (pass == 0 || (nonlinear && pass == 1)) problem.prepare(work.tail());
    const double residual = problem.find_residual(values);
    if (pass == 0) first = residual;
    const double target = std::max(tolerance * first, problem.noise(values));
    if (residual <= target) return iterations;
    // Fast flow on a coarse mesh takes many iterations, so only a solve that has stalled is given up.
    const bool is_overdue = iterations - halved.iterations >= max_iterations;
    if (residual < halved.residual / 2) {
      halved = {residual, iterations};
    } else if (is_overdue || !std::isfinite(residual)) {
      throw ComputationError(
          fmt::format("the steady solve for {} reduced its residual only to {:.1e} of the start in {} iterations. "
                      "Try a finer mesh where it changes fast, or a higher iteration limit",
                      equation.settings.name, residual / first, iterations));
    }
    const double goal = std::max(target / 2, nonlinear ? 0.03 * residual : 0);
    iterations += problem.find_correction({goal, max_iterations}, work.tail()).iterations;
    add(shape, 1, work.tail(), values);
  }
}

}  // namespace plenum::sem
