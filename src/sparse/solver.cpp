#include <fmt/format.h>

#include <algorithm>
#include <plenum/core/errors.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/sparse/detail/engine.hpp>
#include <plenum/sparse/detail/matrix_changes.hpp>
#include <plenum/sparse/detail/predictor.hpp>
#include <plenum/sparse/detail/system.hpp>
#include <plenum/sparse/detail/tuner.hpp>
#include <plenum/sparse/solver.hpp>

namespace plenum::sparse {
namespace {

using detail::Recipe;
using detail::System;
using krylov::Outcome;

constexpr Recipe exact_recipe{Method::gmres, Preconditioner::direct};

/// About as many as cost what AMG does with its set-up, which a sequence pays only once.
constexpr int trial_iterations = 120;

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

void check(const Goal& goal) {
  if (!(goal.residual_sum >= 0)) throw InputError("the residual sum to reach must not be negative or NaN");
  if (goal.min_iterations < 0 || goal.max_iterations < 1)
    throw InputError("the iteration limit must be at least 1, and the least number of iterations at least 0");
}

/// Calls solve(b, x) with device copies of host arrays, where the two memories differ.
template <class Solve>
Report through_device(int rows, const double* b, double* x, const Solve& solve) {
  const HostArray<double> solution(x, rows);
  const Array<double> device_x = on_device(solution);
  const Report report = solve(on_device(HostArray<double>(const_cast<double*>(b), rows)).data(), device_x.data());
  Kokkos::deep_copy(solution, device_x);
  return report;
}

}  // namespace

class Solver::Implementation {
 public:
  explicit Implementation(const Settings& settings) : settings(settings) { check(settings); }

  void set_matrix(const Matrix& matrix) {
    const Stopwatch watch;
    const auto pattern = detail::Fingerprint::of_pattern(matrix);
    const auto values = detail::Fingerprint::of_values(matrix);
    const bool familiar = matrix_ && matrix.comm.min(pattern == pattern_);
    // The correctors of one time step usually share their matrix.
    const bool unchanged = familiar && matrix.comm.min(values == values_);
    pattern_ = pattern;
    values_ = values;
    if (familiar) {
      product_->set_values(matrix);
    } else {
      engine_.reset();
      if (!matrix_ || matrix.comm.max(matrix_->rows != matrix.rows)) predictor_ = {};
      product_.emplace(matrix);
      residual_ = {};
    }
    is_sequence_ = familiar;
    matrix_ = matrix;
    matrix_is_new_ = true;
    is_current_ = is_current_ && unchanged;
    if (!unchanged) properties_ = examine(matrix, *product_, residual());
    const std::vector<Recipe> recipes = recipes_for(matrix, properties_, settings);
    if (!familiar || recipes != recipes_) chosen_ = 0;
    recipes_ = recipes;
    setup_seconds_ += watch.seconds();
  }

  [[nodiscard]] int rows() const {
    if (!matrix_) throw InputError("the solver has no matrix yet");
    return matrix_->rows;
  }

  /// With no goal, the settings apply.
  Report solve(const double* b, double* x, const Goal* goal) {
    const Stopwatch watch;
    const double setup_before = setup_seconds_;
    double* r = residual();
    if (goal != nullptr) matrix_->comm.agree([goal] { check(*goal); });
    const krylov::PlainSpace<double> space{matrix_->comm, {rows()}, {}};
    const auto global_rows = static_cast<double>(matrix_->global_rows);
    System system{space, *product_, global_rows, properties_.singular, goal != nullptr, b, x, r};
    report_ = {recipes_[chosen_].method, recipes_[chosen_].preconditioner};
    report_.singular = properties_.singular;
    system.examine_b(matrix_->symmetric);
    if (system.b_norm == 0) {
      system.start_from_zero();
    } else {
      goal == nullptr ? solve_to_tolerance(system) : approximate(system, *goal);
      report_.residual = system.size / system.b_size;
    }
    report_.solve_seconds = watch.seconds() - (setup_seconds_ - setup_before);
    report_.setup_seconds = std::exchange(setup_seconds_, 0);
    return report_;
  }

  Settings settings;

 private:
  double* residual() {
    if (residual_.size() == 0) residual_ = allocate<double>("plenum::sparse::residual", rows());
    return residual_.data();
  }

  void solve_to_tolerance(System& system) {
    system.target = std::max(settings.tolerance * system.b_norm, settings.absolute_tolerance);
    system.max_iterations = settings.max_iterations;
    system.require_consistency();
    const bool has_guess = settings.guess == Guess::given ||
                           (settings.guess == Guess::predicted && predictor_.predict(system.space.shape, system.x));
    if (has_guess) system.find_residual();
    // A smooth guess can be good and yet have the larger residual, but not by this much.
    if (!has_guess || !(system.norm < 100 * system.b_norm)) system.start_from_zero();
    try_recipes(system);
    if (settings.guess == Guess::predicted) predictor_.record(system.space, system.x, residual_);
  }

  void approximate(System& system, const Goal& goal) {
    constexpr double round_off = 1e-15;
    // A residual that is all mean has this sum, and one with a little more is as near as is worth coming.
    const double least_sum = system.inconsistency * std::sqrt(system.global_rows);
    system.target = std::max({goal.residual_sum, round_off * system.b_size, 1.5 * least_sum});
    is_sequence_ = true;
    system.min_iterations = goal.min_iterations;
    system.max_iterations = std::max(goal.min_iterations, goal.max_iterations);
    system.start_from_zero();
    try_recipes(system);
    // CG lowers the error in every step, also when it raises the residual.
    const bool was_cut_short = engine_ && report_.method == Method::cg && std::isfinite(system.norm);
    if (!(system.size < system.b_size) && !was_cut_short) system.start_from_zero();
    if (system.size > 0 && system.size < system.b_size) last_spread_ = system.size / system.norm;
  }

  [[nodiscard]] bool is_done(const System& system) const {
    return system.size <= system.target && (report_.iterations >= system.min_iterations || system.size == 0);
  }

  /// What to ask of the iteration, which knows only the 2-norm.
  [[nodiscard]] krylov::Stopping next_stop(const System& system, int iterations_left, bool is_first) const {
    if (!system.sums_magnitudes) return {system.removable(system.target), iterations_left};
    if (system.size <= system.target) return {0, std::min(iterations_left, system.min_iterations - report_.iterations)};
    // Iterating spreads a residual out, so the last solve's end tells more of this one's than its own start does.
    const double spread = is_first && last_spread_ > 0 ? last_spread_ : system.size / system.norm;
    const double now = system.removable(system.norm);
    const double wanted = system.removable(system.target / spread);
    return {std::min(wanted > 0 ? wanted : 0.1 * now, 0.9 * now), iterations_left};
  }

  [[nodiscard]] Setup setup_needed() const {
    if (!engine_ || !(engine_->recipe == recipes_[chosen_])) return Setup::built;
    if (!matrix_is_new_) return Setup::kept;
    if (engine_->amg == nullptr || settings.reuse == Reuse::rebuild) return Setup::built;
    Setup setup = settings.reuse == Reuse::refresh ? Setup::refreshed : tuner_.advice();
    if (setup == Setup::kept && sample_.is_far_from(*matrix_)) setup = Setup::refreshed;
    return setup == Setup::refreshed && !engine_->amg->refreshable() ? Setup::built : setup;
  }

  [[nodiscard]] bool can_iterate_in_float() const {
    const Recipe& recipe = engine_->recipe;
    return recipe.preconditioner == Preconditioner::amg && recipe.method != Method::gmres &&
           !engine_->amg->scales_rows();
  }

  krylov::Result improve(const System& system, const krylov::Stopping& stop, bool in_float, bool resume) {
    if (!in_float) return engine_->iteration->improve(system.r, system.norm, system.x, stop);
    if (engine_->recipe.method == Method::cg)
      return engine_->amg->solve_by_cg(matrix_->comm, system.r, system.norm, system.x, stop, resume);
    return engine_->amg->solve_by_bicgstab(matrix_->comm, system.r, system.norm, system.x, stop);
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
    is_current_ = is_current_ || setup != Setup::kept;
    // From here up, iterating in float saves more than a new float matrix costs.
    constexpr int long_solve = 8;
    if (!is_current_ && can_iterate_in_float() && last_iterations_ >= long_solve && !on_gpu) {
      const double growth = sample_.growth_to(*matrix_);
      is_current_ = std::isnormal(growth);
      if (is_current_) engine_->amg->refresh_finest(*matrix_, growth);
    }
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
    const auto taken = [&] { return report_.iterations - first_iteration; };
    int setbacks = 0;
    bool in_float = is_current_ && can_iterate_in_float();
    while (!is_done(system)) {
      const double before = system.norm;
      if (system.inconsistency > 0) system.remove_mean(system.r);
      krylov::Stopping stop = next_stop(system, budget - taken(), taken() == 0);
      // After a setback, round-off takes up part of the target.
      if (setbacks > 0) stop.target *= 0.2;
      const krylov::Result result = improve(system, stop, in_float, taken() > 0 && setbacks == 0);
      report_.iterations += result.iterations;
      system.find_residual();
      const bool gained =
          system.norm < 0.5 * before ||
          (system.sums_magnitudes && system.removable(system.norm) < 1.1 * stop.target && result.iterations > 0);
      if (is_done(system) || (system.size <= system.target && result.iterations == 0)) break;
      if (taken() >= budget && !(system.sums_magnitudes && report_.iterations >= system.max_iterations))
        return "reached its iteration limit";
      if (taken() >= budget) break;
      if (system.size <= system.target) continue;
      if (!gained && std::isfinite(system.norm) && std::exchange(in_float, false)) continue;
      if (result.outcome == Outcome::breakdown && !gained) return "broke down";
      if (!std::isfinite(system.norm)) return "overflowed";
      if (!gained && ++setbacks == 3) return stalled;
    }
    last_iterations_ = taken();
    tuner_.note_solve(report_.degree, taken(), std::log10(first_norm / system.norm));
    return {};
  }

  /// The iterations that the present recipe gets before the next is tried.
  [[nodiscard]] int patience(const System& system) const {
    const int left = system.max_iterations - report_.iterations;
    const Recipe& recipe = recipes_[chosen_];
    if (recipe.is_trial) return std::min(left, is_sequence_ ? trial_iterations / 2 : trial_iterations);
    if (recipe == exact_recipe) return std::min(left, 20);
    if (chosen_ + 1 == recipes_.size() && is_fresh_) return left;
    if (matrix_->global_rows <= detail::cheap_to_factorise && recipes_.back().preconditioner != recipe.preconditioner)
      return std::min(left, 80);
    // On a large definite system, nothing further down the list would beat AMG.
    return recipe == Recipe{Method::cg, Preconditioner::amg} && is_fresh_ ? left : std::min(left, 250);
  }

  /// An approximation makes do with what it has.
  void give_up(const System& system, const std::string& failures) {
    chosen_ = 0;
    if (system.sums_magnitudes) return;
    throw ComputationError(
        fmt::format("no convergence to a relative residual of {:.2e} in {} iterations:{}{}",
                    system.target / system.b_norm, report_.iterations, failures,
                    properties_.singular ? "\nThe matrix is singular, so the system may be inconsistent" : ""));
  }

  void try_recipes(System& system) {
    std::string failures;
    // A failed trial must not use up what the next recipe would have needed.
    if (recipes_[chosen_].is_trial && system.max_iterations < 4 * trial_iterations) ++chosen_;
    while (!is_done(system)) {
      const Recipe recipe = recipes_[chosen_];
      std::string failure;
      try {
        prepare();
        failure = converge(system, patience(system));
        if (failure.empty()) return;
      } catch (const ComputationError& error) {
        failure = fmt::format("could not be set up ({})", error.what());
      }
      const bool was_set_up = engine_.has_value();
      const bool was_stale = was_set_up && !is_fresh_;
      const bool came_close = !recipe.is_trial && system.norm < 1e-5 * system.b_norm;
      if (system.sums_magnitudes && failure == stalled && came_close) return;
      engine_.reset();
      failures += fmt::format("\n  {} with {} {}", name(recipe.method), name(recipe.preconditioner), failure);
      if (was_set_up && std::isfinite(system.norm))
        failures += fmt::format(" at a relative residual of {:.2e}", system.norm / system.b_norm);
      if (was_set_up && recipe == exact_recipe && !came_close && report_.iterations < system.max_iterations) {
        if (system.sums_magnitudes) return give_up(system, failures);
        chosen_ = 0;
        throw InputError(
            "the matrix is singular to working precision and the system is inconsistent: even a direct solve leaves a "
            "large residual. Look for a region with a net source and no fixed value, or for repeated rows");
      }
      const bool is_last = chosen_ + 1 == recipes_.size() && !was_stale;
      if (is_last || (failure == stalled && came_close) || report_.iterations >= system.max_iterations)
        return give_up(system, failures);
      if (!was_stale) ++chosen_;
      if (!(system.norm < system.b_norm)) system.start_from_zero();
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
  /// Whether at least its finest level has this matrix's values.
  bool is_current_ = false;
  detail::Fingerprint pattern_;
  detail::Fingerprint values_;
  int last_iterations_ = 0;
  detail::DiagonalSample sample_;
  /// The 1-norm over the 2-norm of the last approximation's residual.
  double last_spread_ = 0;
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

Report Solver::solve_on_device(const double* b, double* x) { return implementation_->solve(b, x, nullptr); }

Report Solver::solve(const double* b, double* x) {
  return through_device(implementation_->rows(), b, x, [this](auto... arrays) { return solve_on_device(arrays...); });
}

Report Solver::approximate(const double* b, double* x, const Goal& goal) {
  return through_device(implementation_->rows(), b, x,
                        [&](auto... arrays) { return implementation_->solve(arrays..., &goal); });
}

}  // namespace plenum::sparse
