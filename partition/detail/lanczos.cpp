// The recurrence runs twice, first for its coefficients and then to sum the vector, so that no basis is stored.
#include <cmath>
#include <plenum/partition/detail/lanczos.hpp>
#include <plenum/partition/detail/matching.hpp>
#include <plenum/partition/detail/threads.hpp>

namespace plenum::partition::detail {
namespace {

using Vector = std::vector<double>;

/// Relative to the largest eigenvalue, what cannot be told from zero.
constexpr double round_off = 1e-12;

struct Tridiagonal {
  Vector diagonal;
  /// Entry i joins rows i and i + 1.
  Vector beside;
  double norm = 0;

  /// Factorises T - shift, and returns whether that is positive definite.
  bool factorise(double shift, Vector& pivots) const {
    for (std::size_t i = 0; i < diagonal.size(); ++i) {
      pivots[i] = diagonal[i] - shift - (i > 0 ? beside[i - 1] * beside[i - 1] / pivots[i - 1] : 0);
      if (!(pivots[i] > 0)) return false;
    }
    return true;
  }

  /// By bisection, then inverse iteration from just below the value.
  [[nodiscard]] Eigenpair lowest() const {
    const int size = static_cast<int>(diagonal.size());
    Eigenpair pair{diagonal[0], Vector(size)};
    Vector& x = pair.vector;
    x[0] = 1;
    if (size == 1) return pair;
    Vector pivots(size);
    double below = -1e-6 * norm;
    for (int halving = 0; halving < 44; ++halving) {
      const double middle = (below + pair.value) / 2;
      (factorise(middle, pivots) ? below : pair.value) = middle;
    }
    factorise(below - round_off * norm, pivots);
    for (int iteration = 0; iteration < 3; ++iteration) {
      for (int i = 1; i < size; ++i) x[i] -= beside[i - 1] / pivots[i - 1] * x[i - 1];
      double squares = 0;
      for (int i = size - 1; i >= 0; --i) {
        x[i] = (x[i] - (i + 1 < size ? beside[i] * x[i + 1] : 0)) / pivots[i];
        squares += x[i] * x[i];
      }
      for (double& entry : x) entry /= std::sqrt(squares);
    }
    return pair;
  }
};

class Recurrence {
 public:
  Recurrence(const LocalGraph& graph, const Team& team, const Vector* lower)
      : graph_(graph), team_(team), lower_(lower), size_(graph.size()), mass_(size_), ones_(size_, 1) {
    for (int v = 0; v < size_; ++v) mass_[v] = graph.mass(v);
    total_mass_ = dot(ones_, ones_);
  }

  /// Returns false if nothing of the guess is orthogonal to the known vectors.
  bool start(const Vector& guess) {
    current_ = guess;
    previous_.assign(size_, 0);
    beta_ = 0;
    const double before = std::sqrt(dot(current_, current_));
    return orthonormalise(current_) > 1e-8 * before;
  }

  /// Moves to the next basis vector, and returns the new entries of the tridiagonal matrix.
  std::pair<double, double> step() {
    team_.append_ghosts(current_);
    const std::function<void(int, int)> rows = [this](int begin, int end) { multiply(begin, end); };
    team_.threaded ? for_each_run(size_, rows) : rows(0, size_);
    current_.resize(size_);
    const double alpha = dot(previous_, current_);
    subtract(alpha, current_, previous_);
    beta_ = orthonormalise(previous_);
    std::swap(previous_, current_);
    return {alpha, beta_};
  }

  [[nodiscard]] const Vector& current() const { return current_; }

  void subtract(double factor, const Vector& x, Vector& from) const {
    for (int v = 0; v < size_; ++v) from[v] -= factor * x[v];
  }

 private:
  void multiply(int begin, int end) {
    for (int v = begin; v < end; ++v) {
      double sum = 0;
      for (const Edge& edge : graph_.row(v)) sum += edge.weight * (current_[v] - current_[edge.to]);
      previous_[v] = sum / mass_[v] - beta_ * previous_[v];
    }
  }

  // On one thread, so that the order of the sum is fixed.
  [[nodiscard]] double dot(const Vector& a, const Vector& b) const {
    double sum = 0;
    for (int v = 0; v < size_; ++v) sum += mass_[v] * a[v] * b[v];
    return team_.sum(sum);
  }

  double orthonormalise(Vector& x) const {
    subtract(dot(x, ones_) / total_mass_, ones_, x);
    if (lower_ != nullptr) subtract(dot(x, *lower_), *lower_, x);
    const double length = std::sqrt(dot(x, x));
    const double scale = length > 0 ? 1 / length : 0;
    for (double& entry : x) entry *= scale;
    return length;
  }

  const LocalGraph& graph_;
  const Team& team_;
  const Vector* lower_;
  int size_;
  Vector mass_;
  Vector ones_;
  Vector current_;
  Vector previous_;
  double total_mass_ = 0;
  double beta_ = 0;
};

Eigenpair converge(Recurrence& recurrence, Accuracy accuracy) {
  Tridiagonal matrix;
  for (int steps = 1, next_check = 12;; ++steps) {
    const auto [alpha, beta] = recurrence.step();
    matrix.diagonal.push_back(alpha);
    matrix.beside.push_back(beta);
    matrix.norm = std::max(matrix.norm, alpha + beta);
    const bool last = steps == accuracy.max_steps || beta <= 1e-8 * matrix.norm;
    if (!last && steps < next_check) continue;
    Eigenpair ritz = matrix.lowest();
    const double residual = beta * std::abs(ritz.vector.back());
    if (last || residual <= std::max(accuracy.tolerance * ritz.value, round_off * matrix.norm)) return ritz;
    next_check += 8 + steps / 16;
  }
}

}  // namespace

std::vector<double> random_vector(int size, std::uint64_t seed) {
  Vector values(size);
  for (int v = 0; v < size; ++v) values[v] = static_cast<double>(scramble(scramble(seed) + v) >> 11) * 0x1p-52 - 1;
  return values;
}

Eigenpair lowest_pair(const LocalGraph& graph, const Team& team, std::vector<double> guess, Accuracy accuracy,
                      const std::vector<double>* lower) {
  // A guess from a coarser graph may be orthogonal to the wanted vector, by symmetry.
  const double size = team.sum(graph.size());
  double squares = 0;
  for (const double entry : guess) squares += entry * entry;
  squares = team.sum(squares);
  const double noise = squares > 0 ? 1e-2 * std::sqrt(squares / size) : 1;
  Recurrence recurrence(graph, team, lower);
  recurrence.subtract(noise, random_vector(graph.size(), graph.edges.size()), guess);

  Eigenpair pair{0, Vector(graph.size())};
  if (!recurrence.start(guess)) return pair;
  const Eigenpair ritz = converge(recurrence, accuracy);
  pair.value = ritz.value;
  recurrence.start(guess);
  for (std::size_t k = 0; k < ritz.vector.size(); ++k) {
    if (k > 0) recurrence.step();
    recurrence.subtract(-ritz.vector[k], recurrence.current(), pair.vector);
  }
  recurrence.start(pair.vector);
  pair.vector = recurrence.current();
  return pair;
}

Eigenpair multilevel_fiedler(const LocalGraph& graph, bool threaded, Accuracy accuracy) {
  constexpr int coarsest = 200;
  Vector guess(graph.size());
  if (graph.size() > coarsest) {
    const Grouping groups = coarse_groups(graph, 0);
    guess = project(multilevel_fiedler(contract(graph, groups), threaded, median_accuracy).vector, groups.of);
  }
  Team team;
  team.threaded = threaded;
  return lowest_pair(graph, team, std::move(guess), accuracy);
}

}  // namespace plenum::partition::detail
