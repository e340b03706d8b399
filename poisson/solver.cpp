#include <fmt/core.h>

#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/poisson/detail/stencil.hpp>
#include <plenum/poisson/detail/tuner.hpp>
#include <plenum/poisson/solver.hpp>

namespace plenum::poisson {
namespace {

using namespace detail;

/// Backward errors: refining gains little below the first, and has failed if it stalls above the second.
constexpr double round_off = 2e-15;
constexpr double worst_accepted = 1e-13;
/// A larger mean, against the mean magnitude, is no rounding error.
constexpr double largest_mean = 1e-10;

// Ranks that disagreed would wait for each other for ever.
void require_same(const Communicator& comm, const Problem& problem, const Settings& settings) {
  std::string text =
      fmt::format("{} {} {} {} {} {}", to_string(settings.plan), settings.timed, settings.timing_threshold,
                  settings.mixed_precision, settings.tolerance, settings.remove_mean);
  for (const Axis& axis : problem) {
    text += fmt::format(" {} {} {} {}", axis.cells(), static_cast<int>(axis.boundaries[0]),
                        static_cast<int>(axis.boundaries[1]), static_cast<int>(axis.location));
    text.append(reinterpret_cast<const char*>(axis.faces.data()), axis.faces.size() * sizeof(double));
  }
  const auto hash = static_cast<std::int64_t>(std::hash<std::string>()(text));
  if (comm.min(hash) != comm.max(hash))
    throw InputError("every rank must give the same faces, boundaries and settings");
}

std::vector<Choice> checked_choices(const Communicator& comm, const Problem& problem, const Settings& settings) {
  std::vector<Choice> found;
  comm.agree([&] {
    if (!(settings.tolerance >= 0 && std::isfinite(settings.tolerance))) {
      throw InputError(fmt::format("the tolerance must be zero or positive, not {}", settings.tolerance));
    }
    found = choices(problem, comm.size(), settings.plan);
  });
  require_same(comm, problem, settings);
  return found;
}

void check_shift(double shift) {
  if (!(shift >= 0 && std::isfinite(shift)))
    throw InputError(fmt::format("the shift must be zero or positive, not {}", shift));
}

}  // namespace

class Solver::Implementation {
 public:
  Implementation(const Communicator& comm, const Problem& problem, const Settings& settings,
                 const std::vector<Choice>& choices)
      : plan(choices.front().plan), comm_(comm), problem_(problem), settings_(settings), operators_(problem) {
    const Index unknowns = Index{problem[0].unknowns()} * problem[1].unknowns() * problem[2].unknowns();
    if (unknowns > 0) {
      Operators with_bases = operators_;
      if (settings.timed && unknowns >= settings.timing_threshold) {
        plan = fastest_plan(comm, problem, with_bases, choices, settings.mixed_precision);
      }
      direct_.emplace(comm, problem, with_bases, plan, settings.mixed_precision);
    }
    pencil = pencil_of(problem, plan.ranks, comm.rank());
    own_ = unknowns_of(problem, plan, comm.rank());
  }

  void add_boundary(Field source, int axis, int side, const double* values, double factor) const {
    if (axis < 0 || axis > 2 || side < 0 || side > 1) {
      throw InputError(fmt::format("there is no side {} of axis {}: axes are 0 to 2, and sides 0 and 1", side, axis));
    }
    if (problem_[axis].periodic())
      throw InputError(fmt::format("{} is periodic, so it takes no boundary value", axis_names[axis]));
    if (!direct_ || pencil.neighbours[axis][side] != Pencil::no_neighbour) return;
    const Chain& chain = operators_.chain(axis);
    const double flux = problem_[axis].boundaries[side] == Boundary::dirichlet ? chain.links[side * chain.size()] : 1;
    std::array<int, 3> extent = pencil.box.count;
    extent[axis] = 1;
    accumulate(Block::packed(const_cast<double*>(values), extent),
               block_of(source).part(axis, {side * (own_[axis].count - 1), 1}),
               -factor * flux / chain.masses[side * (chain.size() - 1)]);
  }

  void launch_in_place(Field values, double shift, double scale) {
    check_shift(shift);
    if (direct_) direct_->solve(block_of(values), shift, scale);
  }

  [[nodiscard]] double source_mean(double shift) const { return direct_ ? direct_->source_mean(shift) : 0; }

  Report solve(ConstField source, Field solution, double shift) {
    comm_.agree([&] {
      check_shift(shift);
      check_field(source, "source");
      check_field(solution, "solution");
      if (source.data == solution.data) throw InputError("the source and the solution must be different arrays");
    });
    if (!direct_) return {};
    if (!stencil_) stencil_.emplace(comm_, operators_, own_, pencil);
    return solve_equation(checked_equation(block_of(source), shift), block_of(solution));
  }

  Plan plan;
  Pencil pencil;

 private:
  [[nodiscard]] Block block_of(ConstField field) const {
    return {const_cast<double*>(field.data),
            {own_[0].count, own_[1].count, own_[2].count},
            {1, field.stride_y, field.stride_z}};
  }

  void check_field(ConstField field, const char* name) const {
    const auto [nx, ny, nz] = pencil.box.count;
    if (field.data == nullptr) throw InputError(fmt::format("the {} is null", name));
    if ((ny > 1 && field.stride_y < nx) || (nz > 1 && field.stride_z < (ny - 1) * field.stride_y + nx)) {
      throw InputError(fmt::format("the {}'s strides, {} and {}, are too small for this rank's {} x {} x {} cells",
                                   name, field.stride_y, field.stride_z, nx, ny, nz));
    }
  }

  // Throws for the first value that is not finite.
  void refuse_non_finite(const Block& source) const {
    comm_.agree([&] {
      for (int k = 0; k < source.extent[2]; ++k) {
        for (int j = 0; j < source.extent[1]; ++j) {
          const std::vector<double> row = to_host(source.row(j, k), source.extent[0]);
          const auto bad = std::find_if(row.begin(), row.end(), [](double value) { return !std::isfinite(value); });
          if (bad == row.end()) continue;
          throw InputError(fmt::format("the source is not finite: it is {} in cell i = {}, j = {}, k = {}",
                                       std::isnan(*bad) ? "NaN" : "infinite", bad - row.begin(), own_[1].first + j,
                                       own_[2].first + k));
        }
      }
    });
  }

  [[nodiscard]] Equation checked_equation(const Block& source, double shift) const {
    const SourceSummary summary = stencil_->summarise(source);
    if (!std::isfinite(summary.largest)) refuse_non_finite(source);
    const double mean = operators_.singular() && shift == 0 ? summary.mean : 0;
    if (!settings_.remove_mean && std::abs(mean) > largest_mean * summary.mean_magnitude) {
      throw InputError(
          fmt::format("with no Dirichlet side the source must sum to zero over the volume, boundary fluxes included, "
                      "but its mean is "
                      "{:.3g}, against a mean magnitude of {:.3g}: correct it, or ask for the mean to be removed",
                      mean, summary.mean_magnitude));
    }
    return {source, mean, shift, std::ldexp(1.0, -std::ilogb(std::max(summary.largest, 1e-300)))};
  }

  Report solve_equation(const Equation& equation, const Block& phi) {
    // Float needs the source scaled into its range.
    const bool scaled = settings_.mixed_precision;
    if (scaled) reserve_correction(phi);
    const Block& first = scaled ? correction_.block : phi;
    copy(equation.source, first, scaled ? equation.scale : 1);
    if (settings_.remove_mean && equation.mean != 0)
      accumulate({}, first, -equation.mean * (scaled ? equation.scale : 1));
    direct_->solve(first, equation.shift, 1);
    if (scaled) copy(first, phi, 1 / equation.scale);

    double last_error = std::numeric_limits<double>::infinity();
    for (int refinements = 0;; ++refinements) {
      const Misfit misfit = stencil_->misfit(equation, phi, correction_.block);
      const Report report{misfit.residual, misfit.backward_error, equation.mean, refinements};
      if (is_final(report, !(report.backward_error < last_error / 2))) return report;
      last_error = report.backward_error;
      if (reserve_correction(phi)) static_cast<void>(stencil_->misfit(equation, phi, correction_.block));
      direct_->solve(correction_.block, equation.shift, 1);
      accumulate(correction_.block, phi, 1 / equation.scale);
    }
  }

  // Returns whether it is new. Most solves in double need none.
  bool reserve_correction(const Block& phi) {
    if (correction_.block.data != nullptr) return false;
    correction_ = Storage("plenum::poisson::correction", phi.shape());
    return true;
  }

  [[nodiscard]] bool is_final(const Report& report, bool stalled) const {
    if (!std::isfinite(report.residual)) throw ComputationError("the solution is too large for floating point");
    if (settings_.tolerance > 0 ? report.residual <= settings_.tolerance
                                : report.backward_error <= (stalled ? worst_accepted : round_off)) {
      return true;
    }
    if (!stalled) return false;
    const char* cause = report.backward_error <= worst_accepted ? "that is round-off on this grid, so ask for no less"
                        : settings_.mixed_precision             ? "float transforms are too coarse for this grid"
                                                                : "the grid is too strongly stretched";
    throw ComputationError(fmt::format("the residual stalled at {:.2g}: {}", report.residual, cause));
  }

  Communicator comm_;
  Problem problem_;
  Settings settings_;
  Operators operators_;
  std::array<Range, 3> own_;
  /// Absent if there are no unknowns.
  std::optional<Direct> direct_;
  std::optional<Stencil> stencil_;
  Storage correction_;
};

Solver::Solver(const Communicator& comm, const Problem& problem, const Settings& settings)
    : implementation_(
          std::make_unique<Implementation>(comm, problem, settings, checked_choices(comm, problem, settings))) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

const Plan& Solver::plan() const { return implementation_->plan; }
const Pencil& Solver::pencil() const { return implementation_->pencil; }

void Solver::add_boundary_value(Field source, int axis, int side, double value) const {
  implementation_->add_boundary(source, axis, side, nullptr, value);
}

void Solver::add_boundary_values(Field source, int axis, int side, const double* values, double factor) const {
  implementation_->add_boundary(source, axis, side, values, factor);
}

double Solver::solve_in_place(Field values, double shift, double scale) {
  launch_in_place(values, shift, scale);
  const double mean = scale * implementation_->source_mean(shift);
  if (on_gpu) wait_for_kernels("plenum::poisson::solve");
  return mean;
}

void Solver::launch_in_place(Field values, double shift, double scale) {
  implementation_->launch_in_place(values, shift, scale);
}

Report Solver::solve(ConstField source, Field solution, double shift) {
  return implementation_->solve(source, solution, shift);
}

}  // namespace plenum::poisson
