#include <fmt/format.h>

#include <algorithm>
#include <plenum/core/errors.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/sparse/detail/engine.hpp>
#include <plenum/sparse/detail/predictor.hpp>
#include <plenum/sparse/detail/tuner.hpp>
#include <plenum/sparse/solver.hpp>

namespace plenum::sparse {
namespace {

using detail::Recipe;
using krylov::Outcome;

constexpr Recipe exact_recipe{Method::gmres, Preconditioner::direct};

// The iteration met its target again and again, and the true residual did not follow.
constexpr const char* stalled = "was stopped by round-off";

void check(const Settings& settings) {
  const bool in_range = settings.tolerance >= 0 && settings.absolute_tolerance >= 0 &&
                        std::isfinite(settings.tolerance + settings.absolute_tolerance);
  if (!in_range || settings.tolerance + settings.absolute_tolerance == 0) {
    throw InputError("tolerances must be finite and not negative, and one of them must be positive");
  }
  if (settings.max_iterations < 1) throw InputError("the iteration limit must be at least 1");
  if (settings.degree < 0 || settings.degree > 100)
    throw InputError("the degree must be from 1 to 100, or 0 to have it tuned");
}

template <class T>
bool same(const HostArray<T>& a, const HostArray<T>& b) {
  return a.size() == b.size() && (a.data() == b.data() || std::equal(a.data(), a.data() + a.size(), b.data()));
}

bool same_pattern(const Matrix& a, const Matrix& b) {
  const auto same_interface = [](const Interface& p, const Interface& q) {
    return p.rank == q.rank && p.first_row == q.first_row && p.rows == q.rows && p.columns == q.columns;
  };
  return b.comm.min(
      a.comm.size() == b.comm.size() && a.first_row == b.first_row && same(a.face_starts, b.face_starts) &&
      same(a.neighbours, b.neighbours) &&
      std::equal(a.interfaces.begin(), a.interfaces.end(), b.interfaces.begin(), b.interfaces.end(), same_interface));
}

/// Every so many rows' diagonal, to see at little cost whether a matrix has changed much.
class DiagonalSample {
 public:
  void take(const Matrix& matrix) {
    values_.clear();
    for (int row = 0; row < matrix.rows; row += stride) values_.push_back(matrix.diagonal(row));
  }

  /// A common factor does not count, since Krylov methods make up for it.
  [[nodiscard]] bool is_far_from(const Matrix& matrix) const {
    constexpr double tolerated_spread = 2.5;
    double extremes[2] = {0, -HUGE_VAL};
    for (std::size_t k = 0; k < values_.size(); ++k) {
      const double ratio = matrix.diagonal(k * stride) / values_[k];
      extremes[0] = std::max(extremes[0], ratio);
      extremes[1] = std::max(extremes[1], -ratio);
    }
    matrix.comm.reduce(Reduction::max, extremes, 2);
    return !(extremes[0] < -tolerated_spread * extremes[1]);
  }

 private:
  static constexpr int stride = 7;
  std::vector<double> values_;
};

void subtract_from(Shape shape, const double* b, double* r) {
  for_each(
      "plenum::sparse::residual", shape, KOKKOS_LAMBDA(At at) { r[at.i] = b[at.i] - r[at.i]; });
}

double sum_of(const krylov::PlainSpace<double>& space, const double* values) {
  return space.comm.sum(sum_each(
      "plenum::sparse::sum", space.shape, KOKKOS_LAMBDA(At at) { return values[at.i]; }));
}

bool is_zero(const krylov::PlainSpace<double>& space, const double* values) {
  return !(space.comm.max(max_each(
               "plenum::sparse::largest", space.shape, KOKKOS_LAMBDA(At at) { return fabs(values[at.i]); })) > 0);
}

}  // namespace

class Solver::Implementation {
 public:
  explicit Implementation(const Settings& settings) : settings(settings) { check(settings); }

  void set_matrix(const Matrix& matrix) {
    const Stopwatch watch;
    const bool familiar = matrix_ && same_pattern(*matrix_, matrix);
    if (familiar) {
      product_->set_values(matrix);
    } else {
      engine_.reset();
      if (!matrix_ || matrix.comm.max(matrix_->rows != matrix.rows)) predictor_ = {};
      product_.emplace(matrix);
      residual_ = allocate<double>("plenum::sparse::residual", matrix.rows);
    }
    is_sequence_ = familiar;
    matrix_ = matrix;
    matrix_is_new_ = true;
    properties_ =
        examine(matrix, *product_, allocate<double>("plenum::sparse::ones", matrix.rows).data(), residual_.data());
    const std::vector<Recipe> recipes = recipes_for(matrix, properties_, settings);
    if (!familiar || recipes != recipes_) chosen_ = 0;
    recipes_ = recipes;
    setup_seconds_ += watch.seconds();
  }

  [[nodiscard]] int rows() const {
    if (!matrix_) throw InputError("the solver has no matrix yet");
    return matrix_->rows;
  }

  Report solve(const double* b, double* x) {
    const Stopwatch watch;
    const double setup_before = setup_seconds_;
    const Shape shape{rows()};
    System system{{matrix_->comm, shape, {}}, b, x};
    report_ = {recipes_[chosen_].method, recipes_[chosen_].preconditioner};
    report_.singular = properties_.singular;
    if (start(system)) {
      try_recipes(system);
      report_.residual = system.norm / system.b_norm;
      if (settings.guess == Guess::predicted) predictor_.record(system.space, x, residual_.data());
    }
    report_.solve_seconds = watch.seconds() - (setup_seconds_ - setup_before);
    report_.setup_seconds = std::exchange(setup_seconds_, 0);
    return report_;
  }

  Settings settings;

 private:
  struct System {
    krylov::PlainSpace<double> space;
    const double* b;
    double* x;
    double b_norm = 0;
    double target = 0;
    /// The part of the norm of any residual that no solution can remove.
    double inconsistency = 0;
    /// Of the true residual of x, which residual_ holds.
    double norm = 0;
  };

  void remove_mean(const System& system, double* values) const {
    add_constant(system.space.shape, -sum_of(system.space, values) / static_cast<double>(matrix_->global_rows), values);
  }

  void start_from_zero(System& system) const {
    fill(system.space.shape, 0.0, system.x);
    assign(system.space.shape, 1, system.b, residual_.data());
    system.norm = system.b_norm;
  }

  void find_residual(System& system) const {
    if (properties_.singular) remove_mean(system, system.x);
    (*product_)(system.x, residual_.data());
    subtract_from(system.space.shape, system.b, residual_.data());
    system.norm = system.space.norm(residual_.data());
  }

  /// Returns false if b, and so x, is zero.
  bool start(System& system) const {
    system.b_norm = system.space.norm(system.b);
    if (!std::isfinite(system.b_norm))
      throw InputError("the right-hand side holds a value that is not finite, or too large to square");
    if (system.b_norm < 1e-140 && !is_zero(system.space, system.b))
      throw InputError("the right-hand side is too small to square: scale it up");
    system.target = std::max(settings.tolerance * system.b_norm, settings.absolute_tolerance);
    if (properties_.singular && matrix_->symmetric && system.b_norm > 0) {
      system.inconsistency =
          std::abs(sum_of(system.space, system.b)) / std::sqrt(static_cast<double>(matrix_->global_rows));
      if (system.inconsistency >= system.target) {
        throw InputError(fmt::format(
            "the system is singular and inconsistent: the matrix's rows sum to zero, but the right-hand side does not, "
            "so no relative residual below {:.2e} is possible. Subtract its mean, or fix a value somewhere",
            system.inconsistency / system.b_norm));
      }
    }
    const bool has_guess =
        system.b_norm > 0 && (settings.guess == Guess::given ||
                              (settings.guess == Guess::predicted && predictor_.predict(system.space.shape, system.x)));
    if (has_guess) find_residual(system);
    // A smooth guess can be good and yet have the larger residual, but not by this much.
    if (!has_guess || !(system.norm < 100 * system.b_norm)) start_from_zero(system);
    return system.b_norm > 0;
  }

  [[nodiscard]] Setup setup_needed() const {
    if (!engine_ || !(engine_->recipe == recipes_[chosen_])) return Setup::built;
    if (!matrix_is_new_) return Setup::kept;
    if (engine_->amg == nullptr || settings.reuse == Reuse::rebuild) return Setup::built;
    Setup setup = settings.reuse == Reuse::refresh ? Setup::refreshed : tuner_.advice();
    if (setup == Setup::kept && sample_.is_far_from(*matrix_)) setup = Setup::refreshed;
    return setup == Setup::refreshed && !engine_->amg->refreshable() ? Setup::built : setup;
  }

  void prepare() {
    const Stopwatch watch;
    const Setup setup = setup_needed();
    if (setup == Setup::built) {
      engine_.reset();
      // A single solve does not pay for the memory that a refresh needs.
      engine_.emplace(*matrix_, *product_, recipes_[chosen_],
                      settings.reuse == Reuse::refresh || (is_sequence_ && settings.reuse == Reuse::automatic));
    }
    if (setup == Setup::refreshed) engine_->amg->refresh(*matrix_);
    if (setup != Setup::kept) sample_.take(*matrix_);
    is_fresh_ = setup == Setup::built || (is_fresh_ && !matrix_is_new_);
    is_current_ = setup != Setup::kept || (is_current_ && !matrix_is_new_);
    matrix_is_new_ = false;
    tuner_.note_setup(setup);
    if (engine_->amg != nullptr) engine_->amg->degree = settings.degree > 0 ? settings.degree : tuner_.degree();
    report_.method = engine_->recipe.method;
    report_.preconditioner = engine_->recipe.preconditioner;
    report_.setup = setup;
    report_.degree = engine_->amg != nullptr ? engine_->amg->degree : 0;
    report_.levels = report_.preconditioner == Preconditioner::amg ? engine_->amg->levels() : 0;
    setup_seconds_ += watch.seconds();
  }

  /// Iterates until the true residual meets the target. Returns what went wrong, or nothing.
  std::string converge(System& system, int budget) {
    const double first_norm = system.norm;
    const int first_iteration = report_.iterations;
    const double reachable = system.target * std::sqrt(1 - std::pow(system.inconsistency / system.target, 2));
    int setbacks = 0;
    bool in_float =
        engine_->recipe == Recipe{Method::cg, Preconditioner::amg} && is_current_ && !engine_->amg->scales_rows();
    while (system.norm > system.target) {
      const double before = system.norm;
      if (system.inconsistency > 0) remove_mean(system, residual_.data());
      // After a setback, round-off takes up part of the target.
      const krylov::Stopping stop{reachable * (setbacks == 0 ? 1 : 0.2),
                                  budget - (report_.iterations - first_iteration)};
      const krylov::Result result =
          in_float ? engine_->amg->solve_by_cg(matrix_->comm, residual_.data(), system.norm, system.x, stop,
                                               report_.iterations > first_iteration && setbacks == 0)
                   : engine_->iteration->improve(residual_.data(), system.norm, system.x, stop);
      report_.iterations += result.iterations;
      find_residual(system);
      if (system.norm <= system.target) break;
      if (result.outcome == Outcome::iteration_limit || report_.iterations - first_iteration >= budget)
        return "reached its iteration limit";
      const bool gained = system.norm < 0.5 * before;
      if (!gained && std::isfinite(system.norm) && std::exchange(in_float, false)) continue;
      if (result.outcome == Outcome::breakdown && !gained) return "broke down";
      if (!std::isfinite(system.norm)) return "overflowed";
      if (!gained && ++setbacks == 3) return stalled;
    }
    tuner_.note_solve(report_.degree, report_.iterations - first_iteration, std::log10(first_norm / system.norm));
    return {};
  }

  /// The iterations that the present recipe gets before the next is tried.
  [[nodiscard]] int patience() const {
    constexpr GlobalIndex cheap_to_factorise = 5000;
    const int left = settings.max_iterations - report_.iterations;
    const Recipe& recipe = recipes_[chosen_];
    if (recipe == exact_recipe) return std::min(left, 20);
    if (chosen_ + 1 == recipes_.size() && is_fresh_) return left;
    if (matrix_->global_rows <= cheap_to_factorise && recipes_.back().preconditioner != recipe.preconditioner)
      return std::min(left, 80);
    // On a large definite system, nothing further down the list would beat AMG.
    return recipe == Recipe{Method::cg, Preconditioner::amg} && is_fresh_ ? left : std::min(left, 250);
  }

  [[noreturn]] void give_up(const System& system, const std::string& failures) {
    chosen_ = 0;
    throw ComputationError(
        fmt::format("no convergence to a relative residual of {:.2e} in {} iterations:{}{}",
                    system.target / system.b_norm, report_.iterations, failures,
                    properties_.singular ? "\nThe matrix is singular, so the system may be inconsistent" : ""));
  }

  void try_recipes(System& system) {
    std::string failures;
    while (system.norm > system.target) {
      const Recipe recipe = recipes_[chosen_];
      std::string failure;
      try {
        prepare();
        failure = converge(system, patience());
        if (failure.empty()) return;
      } catch (const ComputationError& error) {
        failure = fmt::format("could not be set up ({})", error.what());
      }
      const bool was_set_up = engine_.has_value();
      const bool was_stale = was_set_up && !is_fresh_;
      const bool came_close = system.norm < 1e-5 * system.b_norm;
      engine_.reset();
      failures += fmt::format("\n  {} with {} {}", name(recipe.method), name(recipe.preconditioner), failure);
      if (was_set_up && std::isfinite(system.norm))
        failures += fmt::format(" at a relative residual of {:.2e}", system.norm / system.b_norm);
      if (was_set_up && recipe == exact_recipe && !came_close && report_.iterations < settings.max_iterations) {
        chosen_ = 0;
        throw InputError(
            "the matrix is singular to working precision and the system is inconsistent: even a direct solve leaves a "
            "large residual. Look for a region with a net source and no fixed value, or for repeated rows");
      }
      const bool is_last = chosen_ + 1 == recipes_.size() && !was_stale;
      if (is_last || (failure == stalled && came_close) || report_.iterations >= settings.max_iterations)
        give_up(system, failures);
      if (!was_stale) ++chosen_;
      if (!(system.norm < system.b_norm)) start_from_zero(system);
    }
  }

  std::optional<Matrix> matrix_;
  std::optional<detail::LduOperator> product_;
  detail::Properties properties_;
  std::vector<Recipe> recipes_;
  /// The recipe that last worked.
  std::size_t chosen_ = 0;
  std::optional<detail::Engine> engine_;
  bool is_sequence_ = false;
  /// Since the engine was last prepared.
  bool matrix_is_new_ = true;
  /// Whether the engine was built for this very matrix.
  bool is_fresh_ = false;
  /// Whether it was at least refreshed for it.
  bool is_current_ = false;
  DiagonalSample sample_;
  detail::Tuner tuner_;
  detail::Predictor predictor_;
  Array<double> residual_;
  Report report_;
  double setup_seconds_ = 0;
};

Solver::Solver(const Settings& settings) : implementation_(std::make_unique<Implementation>(settings)) {}
Solver::Solver(Solver&&) noexcept = default;
Solver& Solver::operator=(Solver&&) noexcept = default;
Solver::~Solver() = default;

void Solver::set_tolerances(double relative, double absolute) {
  Settings settings = implementation_->settings;
  settings.tolerance = relative;
  settings.absolute_tolerance = absolute;
  check(settings);
  implementation_->settings = settings;
}

void Solver::set_matrix(const Matrix& matrix) { implementation_->set_matrix(matrix); }

Report Solver::solve_on_device(const double* b, double* x) { return implementation_->solve(b, x); }

Report Solver::solve(const double* b, double* x) {
  const int rows = implementation_->rows();
  const HostArray<double> solution(x, rows);
  const Array<double> device_x = on_device(solution);
  const Report report =
      solve_on_device(on_device(HostArray<double>(const_cast<double*>(b), rows)).data(), device_x.data());
  Kokkos::deep_copy(solution, device_x);
  return report;
}

}  // namespace plenum::sparse
