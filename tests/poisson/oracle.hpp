// The discrete problem written a second time, with ghost cells and whole arrays, and the means to hold a solver to it.
#pragma once
#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/core/kokkos.hpp>
#include <plenum/poisson/solver.hpp>
#include <random>

namespace plenum::poisson::test {

using Cell = std::array<int, 3>;
/// Every cell of the grid, x fastest.
using Whole = std::vector<double>;
using Wide = long double;

inline const std::array<std::string, 5> boundary_pairs{"PP", "NN", "DD", "ND", "DN"};

inline Problem tanh_problem(const Cell& cells, const std::array<double, 3>& alpha, const std::string& boundaries) {
  Problem problem;
  for (int a = 0; a < 3; ++a) problem[a].faces = tanh_faces(cells[a], 1 + 0.5 * a, alpha[a]);
  set_boundaries(problem, boundaries);
  return problem;
}

template <class Visit>
void each_cell(const Cell& count, const Visit& visit) {
  for (int k = 0; k < count[2]; ++k) {
    for (int j = 0; j < count[1]; ++j) {
      for (int i = 0; i < count[0]; ++i) visit(Cell{i, j, k});
    }
  }
}

class Oracle {
 public:
  explicit Oracle(Problem given) : problem(std::move(given)) {}

  Problem problem;
  double shift = 0;
  /// The value on a side is this times 1 + the sum of the cell's numbers along the other two axes.
  std::array<std::array<double, 2>, 3> boundary{};

  [[nodiscard]] Cell cells() const { return {problem[0].cells(), problem[1].cells(), problem[2].cells()}; }
  [[nodiscard]] Cell unknowns() const { return {problem[0].unknowns(), problem[1].unknowns(), problem[2].unknowns()}; }
  [[nodiscard]] std::size_t index(const Cell& c) const {
    return c[0] + problem[0].cells() * (c[1] + std::size_t{1} * problem[1].cells() * c[2]);
  }
  [[nodiscard]] Whole zeros() const { return Whole(index({0, 0, problem[2].cells()})); }

  [[nodiscard]] Whole noise(unsigned seed) const {
    std::mt19937 random(seed);
    Whole values = zeros();
    each_cell(unknowns(), [&](const Cell& c) { values[index(c)] = std::uniform_real_distribution(-1.0, 1.0)(random); });
    return values;
  }

  [[nodiscard]] double boundary_value(int a, int side, const Cell& c) const {
    return boundary[a][side] * (1 + c[0] + c[1] + c[2] - c[a]);
  }

  [[nodiscard]] double mean(const Whole& values) const {
    Wide sum = 0, volume = 0;
    each_cell(unknowns(), [&](const Cell& c) {
      const Wide own = extent(0, c[0]) * extent(1, c[1]) * extent(2, c[2]);
      sum += own * values[index(c)];
      volume += own;
    });
    return volume == 0 ? 0 : static_cast<double>(sum / volume);
  }

  [[nodiscard]] Whole apply(const Whole& phi) const {
    Whole f = zeros();
    each_cell(unknowns(), [&](const Cell& c) { f[index(c)] = static_cast<double>(row(phi, c).value); });
    return f;
  }

  /// The largest residual of a row, over the size of the row's terms.
  [[nodiscard]] double backward_error(const Whole& phi, const Whole& f) const {
    double largest = 0, worst = 0;
    each_cell(unknowns(), [&](const Cell& c) { largest = std::max(largest, std::abs(phi[index(c)])); });
    each_cell(unknowns(), [&](const Cell& c) {
      const Row terms = row(phi, c);
      const Wide size = terms.weight * largest + terms.given + std::abs(f[index(c)]);
      const auto error = static_cast<double>(size == 0 ? 0 : std::abs(terms.value - f[index(c)]) / size);
      if (std::isnan(error) || error > worst) worst = error;
    });
    return worst;
  }

 private:
  struct Row {
    Wide value, weight, given;
  };

  // Beyond a wall, the mirror image of the cell within.
  [[nodiscard]] Wide width(int a, int i) const {
    const int n = problem[a].cells();
    const int cell = problem[a].periodic() ? (i + n) % n : std::clamp(i, 0, n - 1);
    return Wide{problem[a].faces[cell + 1]} - problem[a].faces[cell];
  }
  [[nodiscard]] bool centred(int a) const { return problem[a].location == Location::centres; }
  [[nodiscard]] Wide extent(int a, int i) const {
    return centred(a) ? width(a, i) : (width(a, i) + width(a, i + 1)) / 2;
  }

  [[nodiscard]] Row row(const Whole& phi, const Cell& c) const {
    const Wide own = phi[index(c)];
    Row terms{-shift * own, shift, 0};
    for (int a = 0; a < 3; ++a) {
      for (const int side : {0, 1}) {
        const int n = problem[a].unknowns();
        const int next = c[a] + 2 * side - 1;
        const Wide distance = centred(a) ? (width(a, c[a]) + width(a, next)) / 2 : width(a, c[a] + side);
        Cell beyond = c;
        beyond[a] = (next + n) % n;
        Wide ghost = phi[index(beyond)];
        const Wide weight = 1 / distance / extent(a, c[a]);
        if (beyond[a] != next && !problem[a].periodic()) {
          const Wide value = boundary_value(a, side, c);
          ghost = problem[a].boundaries[side] == Boundary::neumann ? own + value * distance
                  : centred(a)                                     ? 2 * value - own
                                                                   : value;
          terms.given += weight * std::abs(ghost);
        }
        terms.value += weight * (ghost - own);
        terms.weight += 2 * weight;
      }
    }
    return terms;
  }
};

/// A rank's box of a whole array, in kernel memory, inside a halo of NaN that must survive.
class Padded {
 public:
  Padded(const Oracle& oracle, const Box& box, const Whole& whole)
      : oracle_(oracle), box_(box), stride_y_(box.count[0] + 3), stride_z_(stride_y_ * (box.count[1] + 2)) {
    std::vector<double> values(stride_z_ * (box.count[2] + 2), std::nan(""));
    each_unknown([&](std::size_t here, std::size_t there) { values[here] = whole[there]; });
    values_ = to_device("padded", values);
  }

  [[nodiscard]] Field field() const { return {values_.data() + 1 + stride_y_ + stride_z_, stride_y_, stride_z_}; }

  [[nodiscard]] Whole whole(const Communicator& comm) const {
    std::vector<double> values = to_host(values_);
    Whole whole = oracle_.zeros();
    each_unknown(
        [&](std::size_t here, std::size_t there) { whole[there] = std::exchange(values[here], std::nan("")); });
    const bool intact = std::all_of(values.begin(), values.end(), [](double value) { return std::isnan(value); });
    if (comm.min(intact ? 1 : 0) == 0) throw std::logic_error("the solver wrote outside its unknowns");
    comm.reduce(Reduction::sum, whole.data(), static_cast<int>(whole.size()));
    return whole;
  }

 private:
  template <class Visit>
  void each_unknown(const Visit& visit) const {
    Cell count{};
    for (int a = 0; a < 3; ++a) count[a] = std::min(box_.count[a], oracle_.unknowns()[a] - box_.first[a]);
    each_cell(count, [&](const Cell& c) {
      visit(c[0] + 1 + (c[1] + 1) * stride_y_ + (c[2] + 1) * stride_z_,
            oracle_.index({c[0], box_.first[1] + c[1], box_.first[2] + c[2]}));
    });
  }

  const Oracle& oracle_;
  Box box_;
  std::int64_t stride_y_;
  std::int64_t stride_z_;
  Array<double> values_;
};

inline void add_boundaries(const Oracle& oracle, const Solver& solver, Field source) {
  const Box box = solver.pencil().box;
  for (int a = 0; a < 3; ++a) {
    for (const int side : {0, 1}) {
      if (oracle.problem[a].periodic() || oracle.boundary[a][side] == 0) continue;
      Cell count = box.count;
      count[a] = 1;
      std::vector<double> values;
      each_cell(count, [&](const Cell& c) {
        values.push_back(oracle.boundary_value(a, side, {c[0], box.first[1] + c[1], box.first[2] + c[2]}));
      });
      solver.add_boundary_values(source, a, side, to_device("side", values).data());
    }
  }
}

/// One direct solve, with no refinement to hide a fault.
inline Whole solve_once(const Communicator& comm, const Oracle& oracle, Solver& solver, const Whole& f) {
  const Padded values(oracle, solver.pencil().box, f);
  add_boundaries(oracle, solver, values.field());
  solver.solve_in_place(values.field(), oracle.shift);
  return values.whole(comm);
}

struct Solved {
  Whole phi;
  Report report;
};

inline Solved solve_checked(const Communicator& comm, const Oracle& oracle, Solver& solver, const Whole& f) {
  const Padded source(oracle, solver.pencil().box, f);
  const Padded phi(oracle, solver.pencil().box, oracle.zeros());
  add_boundaries(oracle, solver, source.field());
  const Report report = solver.solve(source.field(), phi.field(), oracle.shift);
  return {phi.whole(comm), report};
}

/// Whether the plan suits the problem, the ranks and this build.
inline bool possible(const Problem& problem, int ranks, const Plan& plan) {
  try {
    complete_plan(problem, ranks, plan);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace plenum::poisson::test
