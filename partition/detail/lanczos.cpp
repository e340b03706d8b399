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
  Recurrence(const LocalGraph& graph, const Team& team, const std::vector<Vector>& lower)
      : graph_(graph), team_(team), size_(graph.size()), mass_(size_), known_(size_) {
    const double total_mass = sums<1>([&](int v, auto& sum) { sum[0] += mass_[v] = graph.mass(v); })[0];
    for_each_row(size_, [&, constant = 1 / std::sqrt(total_mass)](int v) {
      known_[v][0] = constant;
      for (std::size_t k = 0; k < lower.size(); ++k) known_[v][k + 1] = lower[k][v];
    });
  }

  /// Returns false if nothing of the guess is orthogonal to the known vectors.
  bool start(const Vector& guess) {
    previous_ = guess;
    current_.assign(size_, 0);
    const double before = std::sqrt(sums<1>([&](int v, auto& sum) { sum[0] += mass_[v] * guess[v] * guess[v]; })[0]);
    advance([&](int v) { return previous_[v]; });
    const bool some_left = beta_ > 1e-8 * before;
    beta_ = 0;
    return some_left;
  }

  /// Moves to the next basis vector, and returns the new entries of the tridiagonal matrix.
  std::pair<double, double> step() {
    team_.append_ghosts(current_);
    const double alpha = advance([&, beta = beta_](int v) {
      double sum = 0;
      for (const Edge& edge : graph_.row(v)) sum += edge.weight * (current_[v] - current_[edge.to]);
      return sum / mass_[v] - beta * previous_[v];
    });
    return {alpha, beta_};
  }

  [[nodiscard]] const Vector& current() const { return current_; }

  void subtract(double factor, const Vector& x, Vector& from) const {
    for_each_row(size_, [&](int v) { from[v] -= factor * x[v]; });
  }

 private:
  static constexpr int most_known = 3;

  /// Calls add_terms(v, sums) for each vertex. The blocks are fixed, so the threads have no effect on the rounding.
  template <int count, class AddTerms>
  std::array<double, count> sums(const AddTerms& add_terms) {
    constexpr int block = 512;
    const int blocks = (size_ + block - 1) / block;
    of_blocks_.resize(count * blocks);
    Runs::for_threads(size_).for_each([&](int /*run*/, int begin, int end) {
      for (int b = (begin + block - 1) / block; b * block < end; ++b) {
        std::array<double, count> sum{};
        for (int v = b * block; v < std::min(size_, (b + 1) * block); ++v) add_terms(v, sum);
        std::copy(sum.begin(), sum.end(), &of_blocks_[count * b]);
      }
    });
    std::array<double, count> total{};
    for (int k = 0; k < count * blocks; ++k) total[k % count] += of_blocks_[k];
    team_.add_up(total.data(), count);
    return total;
  }

  /// Makes entry(v) the current vector, less its parts along the present one and the known ones, and of unit length.
  /// Returns the first of those parts, and leaves the length in beta_.
  template <class Entry>
  double advance(const Entry& entry) {
    auto along = sums<most_known + 1>([&](int v, auto& sum) {
      const double weighted = mass_[v] * (previous_[v] = entry(v));
      for (int k = 0; k < most_known; ++k) sum[k] += weighted * known_[v][k];
      sum.back() += weighted * current_[v];
    });
    current_.resize(size_);
    // Rounding leaves a trace of the known vectors in the present one, which would grow if it were taken along.
    for (int k = 0; k < most_known; ++k) along[k] -= along.back() * traces_[k];
    const auto left = sums<most_known + 1>([&](int v, auto& sum) {
      double x = previous_[v] - along.back() * current_[v];
      for (int k = 0; k < most_known; ++k) x -= along[k] * known_[v][k];
      for (int k = 0; k < most_known; ++k) sum[k] += mass_[v] * x * known_[v][k];
      sum.back() += mass_[v] * x * x;
      previous_[v] = x;
    });
    beta_ = std::sqrt(left.back());
    const double scale = beta_ > 0 ? 1 / beta_ : 0;
    for (int k = 0; k < most_known; ++k) traces_[k] = scale * left[k];
    for_each_row(size_, [&](int v) { previous_[v] *= scale; });
    std::swap(previous_, current_);
    return along.back();
  }

  const LocalGraph& graph_;
  const Team& team_;
  int size_;
  Vector mass_;
  /// The constant and the lower eigenvectors, of unit length. Those that are not given are zero.
  std::vector<std::array<double, most_known>> known_;
  Vector current_;
  Vector previous_;
  Vector of_blocks_;
  /// The products of the current vector with the known ones.
  std::array<double, most_known> traces_{};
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
                      const std::vector<std::vector<double>>& lower) {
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

Eigenpair multilevel_fiedler(const LocalGraph& graph, Accuracy accuracy) {
  constexpr int coarsest = 200;
  Vector guess(graph.size());
  if (graph.size() > coarsest) {
    const Grouping groups = coarse_groups(graph, 0);
    guess = project(multilevel_fiedler(contract(graph, groups), median_accuracy).vector, groups.of);
  }
  return lowest_pair(graph, {}, std::move(guess), accuracy);
}

}  // namespace plenum::partition::detail
