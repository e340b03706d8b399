// Small finite-volume systems. Every rank holds the whole of one as a list of entries, which is the oracle.
#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <plenum/sparse/assembly.hpp>
#include <random>

namespace plenum::sparse::systems {

using Vector = std::vector<double>;

struct Term {
  GlobalIndex row;
  GlobalIndex column;
  double value;
};

/// How rows are dealt to ranks. With `gap`, rank 1 (or rank 0 of two) has none.
enum class Split { even, gap };

struct System {
  int size = 0;
  /// In any order; repeats add.
  std::vector<Term> terms = {};
  /// Over all ranks.
  Vector b = {};
  Split split = Split::even;
  Communicator comm = Communicator::world();

  [[nodiscard]] int first_row(int rank) const {
    if (split == Split::even || comm.size() == 1) return static_cast<int>(GlobalIndex{size} * rank / comm.size());
    const int idle = comm.size() == 2 ? 0 : 1;
    return static_cast<int>(GlobalIndex{size} * (rank > idle ? rank - 1 : rank) / (comm.size() - 1));
  }
  [[nodiscard]] int first_row() const { return first_row(comm.rank()); }
  [[nodiscard]] int rows() const { return first_row(comm.rank() + 1) - first_row(); }
  [[nodiscard]] bool holds(GlobalIndex row) const { return row >= first_row() && row < first_row() + rows(); }

  /// This rank's rows of a whole vector, and the reverse.
  [[nodiscard]] Vector own(const Vector& all) const {
    return {all.begin() + first_row(), all.begin() + first_row() + rows()};
  }
  [[nodiscard]] Vector whole(const Vector& part) const {
    Vector all(size);
    std::copy(part.begin(), part.end(), all.begin() + first_row());
    comm.reduce(Reduction::sum, all.data(), size);
    return all;
  }

  [[nodiscard]] Matrix matrix() const {
    std::vector<GlobalIndex> row_numbers;
    std::vector<GlobalIndex> columns;
    Vector values;
    for (const Term& term : terms) {
      if (!holds(term.row)) continue;
      row_numbers.push_back(term.row);
      columns.push_back(term.column);
      values.push_back(term.value);
    }
    const auto count = static_cast<std::int64_t>(values.size());
    return from_coo(comm, rows(), CooArrays<GlobalIndex>{count, row_numbers.data(), columns.data(), values.data()});
  }

  /// A x, for a whole vector.
  [[nodiscard]] Vector times(const Vector& x) const {
    Vector y(size);
    for (const Term& term : terms) y[term.row] += term.value * x[term.column];
    return y;
  }

  /// |b - A x| / |b|, from this rank's rows of x.
  [[nodiscard]] double residual(const Vector& x) const {
    const Vector y = times(whole(x));
    double left = 0;
    double right = 0;
    for (int row = 0; row < size; ++row) {
      left = std::hypot(left, b[row] - y[row]);
      right = std::hypot(right, b[row]);
    }
    return left / right;
  }

  /// Adds a flux between two cells, which leaves the row sums as they were.
  void join(int i, int j, double upper, double lower) {
    terms.insert(terms.end(), {{i, i, upper}, {i, j, -upper}, {j, j, lower}, {j, i, -lower}});
  }
};

/// Between -1 and 1, and the same on every rank.
inline Vector random_vector(int size, unsigned seed = 1) {
  std::mt19937 random(seed);
  Vector values(size);
  for (double& value : values) value = static_cast<double>(random()) / 2147483648.0 - 1;
  return values;
}

using Point = std::array<double, 3>;

/// Diffusion and upwind convection on n^3 cells of the unit cube, stretched in y and z, with x numbered fastest.
/// `outlet` holds the value at x = 1 to zero, and `inertia` is one over the time step.
template <class Conductivity, class Velocity>
System transport(int n, const Conductivity& conductivity, const Velocity& velocity, bool outlet, double inertia) {
  const std::array strides{1, n, n * n};
  const auto edge = [n](int axis, int k) {
    return axis == 0 ? 1.0 * k / n : 0.5 + 0.5 * std::tanh(3 * (1.0 * k / n - 0.5)) / std::tanh(1.5);
  };
  std::vector<Point> centres(n * n * n);
  std::vector<Point> widths(n * n * n);
  for (int cell = 0; cell < n * n * n; ++cell) {
    for (int axis = 0; axis < 3; ++axis) {
      const int k = cell / strides[axis] % n;
      centres[cell][axis] = (edge(axis, k) + edge(axis, k + 1)) / 2;
      widths[cell][axis] = edge(axis, k + 1) - edge(axis, k);
    }
  }
  const auto resistance = [&](int cell, int axis) { return widths[cell][axis] / 2 / conductivity(centres[cell]); };
  System system{n * n * n, {}, random_vector(n * n * n)};
  for (int cell = 0; cell < system.size; ++cell) {
    const double volume = widths[cell][0] * widths[cell][1] * widths[cell][2];
    system.b[cell] = volume * (std::sin(5 * centres[cell][0] + 3 * centres[cell][1]) + 0.2 * system.b[cell]);
    system.terms.push_back({cell, cell, inertia * volume});
    for (int axis = 0; axis < 3; ++axis) {
      const double area = volume / widths[cell][axis];
      if (cell / strides[axis] % n + 1 < n) {
        const double conductance = area / (resistance(cell, axis) + resistance(cell + strides[axis], axis));
        const double flux = area * velocity(centres[cell])[axis];
        system.join(cell, cell + strides[axis], conductance + std::max(-flux, 0.0), conductance + std::max(flux, 0.0));
      } else if (outlet && axis == 0) {
        system.terms.push_back({cell, cell, area / resistance(cell, axis)});
      }
    }
  }
  return system;
}

inline Point at_rest(const Point& /*point*/) { return {}; }
/// `phase` moves the coefficients smoothly, as time does.
inline double wave(const Point& p, double phase) { return std::sin(7 * p[0] - 4 * p[1] + 5 * p[2] + phase); }

/// Symmetric and positive definite.
inline System pressure(int n, double phase = 0, bool outlet = true) {
  return transport(
      n, [=](const Point& p) { return std::pow(3, wave(p, phase)); }, at_rest, outlet, 0);
}

/// Singular, with a right-hand side that sums to zero.
inline System closed(int n, double phase = 0) {
  System system = pressure(n, phase, false);
  const double mean = std::accumulate(system.b.begin(), system.b.end(), 0.0) / system.size;
  for (double& value : system.b) value -= mean;
  return system;
}

/// Four rods that conduct `ratio` times as well as what is round them, and stop short of the outlet.
inline System jumps(int n, double ratio = 1e4) {
  const auto conductivity = [=](const Point& p) {
    return p[0] < 0.8 && std::hypot(std::fmod(2 * p[1], 1) - 0.5, std::fmod(2 * p[2], 1) - 0.5) < 0.3 ? ratio : 1;
  };
  return transport(n, conductivity, at_rest, true, 0);
}

/// Swirling duct flow at a CFL number near 5: not symmetric, and diagonally dominant.
inline System momentum(int n, double phase = 0) {
  const auto velocity = [](const Point& p) {
    return Point{16 * p[1] * (1 - p[1]) * p[2] * (1 - p[2]), 0.6 * (0.5 - p[2]), 0.6 * (p[1] - 0.5)};
  };
  return transport(
      n, [=](const Point& p) { return 1e-2 * std::pow(2, wave(p, phase)); }, velocity, true, n / 5.0);
}

/// The same system with its cells numbered at random.
inline System shuffled(System system, unsigned seed = 1) {
  std::vector<int> number(system.size);
  std::iota(number.begin(), number.end(), 0);
  std::shuffle(number.begin(), number.end(), std::mt19937(seed));
  for (Term& term : system.terms) term = {number[term.row], number[term.column], term.value};
  const Vector b = system.b;
  for (int row = 0; row < system.size; ++row) system.b[number[row]] = b[row];
  return system;
}

/// The same equations, each multiplied by its factor.
inline System scaled(System system, const Vector& factors) {
  for (Term& term : system.terms) term.value *= factors[term.row];
  for (int row = 0; row < system.size; ++row) system.b[row] *= factors[row];
  return system;
}

}  // namespace plenum::sparse::systems
