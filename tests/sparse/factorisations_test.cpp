// Incomplete factorisations against dense ones from the textbook, and the solvers by their true residuals.
#include <gmock/gmock.h>

#include <plenum/core/errors.hpp>
#include <plenum/krylov/bicgstab.hpp>
#include <plenum/sparse/detail/engine.hpp>
#include <plenum/sparse/detail/factorisations.hpp>
#include <plenum/sparse/detail/triangular_factors.hpp>

// No source file sees both kinds of slice. A name that they shared would link, and take one value for both.
#ifndef PLENUM_COLOURED_SWEEPS
#include <plenum/sparse/detail/sliced_matrix.hpp>
#include <plenum/sparse/detail/triangular_slices.hpp>
#endif

#include "systems.hpp"

namespace plenum::sparse::detail {
namespace {

using namespace systems;
using Dense = std::vector<Vector>;
using testing::DoubleNear;
using testing::Pointwise;

constexpr std::array all_updates{Updates::none, Updates::diagonal, Updates::pattern};
constexpr std::array all_schedules{Schedule::parts, Schedule::colours};

Vector applied(Approximation& approximation, const Vector& r) {
  const auto z = allocate<double>("z", r.size());
  approximation.apply(to_device("r", r).data(), 1, z.data());
  return to_host(z);
}

// Dense enough to be full of triangles. Some faces have only one entry.
System random_graph(int size, unsigned seed, bool symmetric) {
  System system{size, {}, random_vector(size, seed)};
  system.split = seed % 2 == 0 ? Split::even : Split::gap;
  std::mt19937 random(seed);
  for (int i = 0; i < size; ++i) {
    system.terms.push_back({i, i, 0.5});
    for (int j = i + 1; j < size; ++j) {
      const auto weight = static_cast<double>(1 + random() % 4);
      if (random() % 4 == 0) system.join(i, j, weight, symmetric ? weight : static_cast<double>(random() % 3));
    }
  }
  return system;
}

Dense own_block(const System& system, const std::vector<int>& order) {
  std::vector<int> places(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) places[order[k]] = static_cast<int>(k);
  Dense a(order.size(), Vector(order.size()));
  for (const systems::Term& term : system.terms) {
    if (system.holds(term.row) && system.holds(term.column))
      a[places[term.row - system.first_row()]][places[term.column - system.first_row()]] += term.value;
  }
  return a;
}

// Saad, Iterative Methods, 2nd ed., algorithm 10.4.
Vector textbook_solve(const Dense& given, Updates updates, Vector x) {
  Dense a = given;
  const auto size = static_cast<int>(a.size());
  for (int i = 0; i < size; ++i) {
    for (int k = 0; k < i; ++k) {
      a[i][k] /= a[k][k];
      for (int j = k + 1; j < size; ++j) {
        const bool on_face = given[i][j] != 0 || given[j][i] != 0;
        if (i == j ? updates != Updates::none : updates == Updates::pattern && on_face) a[i][j] -= a[i][k] * a[k][j];
      }
      x[i] -= a[i][k] * x[k];
    }
  }
  for (int i = size - 1; i >= 0; --i) {
    for (int j = i + 1; j < size; ++j) x[i] -= a[i][j] * x[j];
    x[i] /= a[i][i];
  }
  return x;
}

Vector picked(const Vector& values, const std::vector<int>& order) {
  Vector result(order.size());
  std::transform(order.begin(), order.end(), result.begin(), [&](int row) { return values[row]; });
  return result;
}

Vector wild_factors(int size) {
  Vector factors = random_vector(size, 7);
  for (int row = 0; row < size; ++row) factors[row] = (row % 3 == 0 ? -1 : 1) * std::pow(10, 60 * factors[row]);
  return factors;
}

TEST(SparseSweeps, MatchTheTextbook) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const System system = random_graph(45, seed, seed < 2);
    const Matrix matrix = system.matrix();
    const Vector r = system.own(system.b);
    for (const Schedule schedule : all_schedules) {
      std::vector<int> order = colour_rows(matrix).rows;
      if (schedule == Schedule::parts) std::sort(order.begin(), order.end());
      for (const Updates updates : all_updates) {
        EXPECT_THAT(picked(applied(*make_sweeps(matrix, updates, schedule), r), order),
                    Pointwise(DoubleNear(1e-13), textbook_solve(own_block(system, order), updates, picked(r, order))));
      }
    }
  }
}

TEST(SparseSweeps, AreSymmetricOnThreads) {
  System system = pressure(21);
  for (int row = 0; row + 22 < system.size; ++row) system.join(row, row + 22, 0.01, 0.01);
  const Vector u = system.own(random_vector(system.size, 1));
  const Vector v = system.own(random_vector(system.size, 2));
  const auto dot = [](const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  const Matrix matrix = system.matrix();
  for (const auto make : {make_gauss_seidel, make_dilu, make_ilu0}) {
    const auto sweeps = make(matrix);
    const double energy = dot(u, applied(*sweeps, u));
    EXPECT_GT(energy, 0);
    EXPECT_NEAR(dot(u, applied(*sweeps, v)), dot(v, applied(*sweeps, u)), 1e-13 * energy);
  }
}

TEST(SparseSweeps, IgnoreTheScaleAndSignOfRows) {
  const System plain = random_graph(40, 2, true);
  const System wild = scaled(plain, wild_factors(plain.size));
  for (const auto make : {make_gauss_seidel, make_dilu, make_ilu0}) {
    EXPECT_THAT(applied(*make(wild.matrix()), wild.own(wild.b)),
                Pointwise(DoubleNear(1e-13), applied(*make(plain.matrix()), plain.own(plain.b))));
  }
}

TEST(SparseSweeps, NameAZeroPivot) {
  const Matrix matrix = System{4, {{0, 0, 1}, {1, 1, 1}, {0, 1, 1}, {3, 3, 1}}}.matrix();
  for (const Schedule schedule : all_schedules) {
    EXPECT_THAT([&] { make_sweeps(matrix, Updates::pattern, schedule); },
                testing::ThrowsMessage<ComputationError>(testing::HasSubstr("row 2 ")));
  }
}

TEST(SparseSweeps, SurviveASingularChain) {
  System system{3, {}, {1, 0, -1}, Split::even, Communicator::self()};
  system.join(0, 1, 1, 1);
  system.join(1, 2, 1, 1);
  EXPECT_LT(system.residual(applied(*make_sweeps(system.matrix(), Updates::diagonal, Schedule::parts), system.b)),
            1e-15);
}

Vector direct_solution(const System& system) { return applied(*make_direct(system.matrix()), system.own(system.b)); }

TEST(SparseDirect, SolvesWithoutADiagonal) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    System system{60, {}, random_vector(60, seed), seed % 2 == 0 ? Split::even : Split::gap};
    for (int row = 0; row < system.size; ++row) {
      system.terms.push_back({row, (row + 1 + seed) % system.size, 3});
      system.terms.push_back({row, (row + 20 + row % 7) % system.size, system.b[row]});
    }
    EXPECT_LT(system.residual(direct_solution(system)), 1e-14);
    EXPECT_LT(system.residual(direct_solution(scaled(system, wild_factors(system.size)))), 1e-14);
  }
}

TEST(SparseDirect, SolvesFiniteVolumeSystems) {
  for (const System& system : {shuffled(momentum(9)), jumps(9), shuffled(closed(9))})
    EXPECT_LT(system.residual(direct_solution(system)), 1e-9);
}

TEST(SparseDirect, SolvesConsistentSingularSystems) {
  // Separate closed regions, an empty row, and a null column whose row is needed.
  System regions{42, {{40, 41, 1}}};
  for (int row = 0; row + 3 < 39; ++row) regions.join(row, row + 3, 0.1 * (row + 1), 0.3);
  regions.b = regions.times(random_vector(regions.size));
  EXPECT_LT(regions.residual(direct_solution(regions)), 1e-13);
}

TEST(SparseDirect, RefusesWhatWouldTakeLong) {
  EXPECT_NO_THROW(make_direct(shuffled(pressure(16)).matrix()));
  const Matrix large = pressure(36).matrix();

  EXPECT_THROW(make_direct(large), ComputationError);
}

struct Refined {
  Vector x;
  int iterations = 0;
  int calls = 0;
};

template <class Improve>
Refined refine(const System& system, double tolerance, const Improve& improve) {
  const auto norm = [](const Vector& v) {
    return std::accumulate(v.begin(), v.end(), 0.0, [](double a, double b) { return std::hypot(a, b); });
  };
  const auto x = allocate<double>("x", system.rows());
  Refined refined{to_host(x)};
  for (; refined.calls < 8 && system.residual(refined.x) > tolerance; ++refined.calls) {
    Vector r = system.times(system.whole(refined.x));
    std::transform(system.b.begin(), system.b.end(), r.begin(), r.begin(), std::minus());
    const krylov::Result result =
        improve(to_device("r", system.own(r)).data(), norm(r), x.data(), {tolerance * norm(system.b), 500});
    EXPECT_EQ(result.outcome, krylov::Outcome::converged);
    refined.iterations += result.iterations;
    refined.x = to_host(x);
  }
  EXPECT_LE(system.residual(refined.x), tolerance);
  return refined;
}

Refined solve_fast(const System& system, double tolerance) {
  const Matrix matrix = system.matrix();
  const LduOperator product(matrix);
  const Engine engine(matrix, product, {Method::bicgstab, Preconditioner::dilu}, false);
  return refine(system, tolerance, [&](double* r, double size, double* x, krylov::Stopping stop) {
    return engine.iteration->improve(r, size, x, stop);
  });
}

Refined solve_plainly(const System& system, double tolerance) {
  const Matrix matrix = system.matrix();
  const LduOperator product(matrix);
  const auto dilu = make_dilu(matrix);
  const krylov::PlainSpace<double> space{system.comm, {matrix.rows}, {}};
  const auto work = allocate<double>("work", krylov::bicgstab_work_vectors * space.size());
  return refine(system, tolerance, [&](double* r, double size, double* x, krylov::Stopping stop) {
    const auto M = [&](const double* in, double* out) { dilu->apply(in, size, out); };
    return krylov::bicgstab(space, product, M, r, x, work.data(), stop);
  });
}

TEST(SparseFastBicgstab, ConvergesAsPlainDiluDoes) {
  System patched = momentum(19);
  for (int row = 0; row + 900 < patched.size; row += 37) patched.join(row, row + 2 + row % 800, 1e-3, 2e-3);
  patched.split = Split::gap;
  for (const System& system :
       {momentum(23), momentum(5), shuffled(momentum(21)), patched, random_graph(50, 3, false)}) {
    const Refined plain = solve_plainly(system, 1e-8);
    const Refined fast = solve_fast(system, 1e-8);
    EXPECT_EQ(plain.calls, 1);
    EXPECT_LE(fast.calls, 3);
    EXPECT_LE(fast.iterations, 1.3 * plain.iterations + 2);
  }
}

TEST(SparseFastBicgstab, WorksBeyondTheRangeAndPrecisionOfFloat) {
  System system = momentum(17);
  solve_fast(system, 1e-13);
  solve_fast(scaled(system, wild_factors(system.size)), 1e-8);
  for (double& value : system.b) value *= 1e-80;
  solve_fast(system, 1e-8);
}

}  // namespace
}  // namespace plenum::sparse::detail
