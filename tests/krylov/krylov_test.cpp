// The Krylov methods on tridiagonal systems. Each rank has a block of its own, so only the reductions couple them.
#include <gtest/gtest.h>

#include <plenum/krylov/cg.hpp>
#include <plenum/krylov/chebyshev.hpp>
#include <plenum/krylov/gmres.hpp>
#include <plenum/krylov/projection.hpp>

namespace plenum::krylov {
namespace {

constexpr int size = 700;
const double pi = std::acos(-1.0);

struct Tridiagonal {
  double below;
  double centre;
  double above;

  void operator()(const double* in, double* out) const {
    const Tridiagonal row = *this;
    for_each_index(
        "tridiagonal", size, KOKKOS_LAMBDA(Index i) {
          out[i] =
              (i > 0 ? row.below * in[i - 1] : 0) + row.centre * in[i] + (i + 1 < size ? row.above * in[i + 1] : 0);
        });
  }

  template <class Diagonal>
  double operator()(const Direction<double, Diagonal>& direction) const {
    constexpr int seam = size / 3;
    direction.turn(seam, size);
    direction.turn(0, seam);
    (*this)(direction.p, direction.Ap);
    return direction.curvature(0, seam) + direction.curvature(seam, size);
  }
};

// An eigenvector of every symmetric Tridiagonal.
std::vector<double> wave(int k) {
  std::vector<double> values(size);
  for (int i = 0; i < size; ++i) values[i] = std::sin(pi * k * (i + 1) / (size + 1));
  return values;
}

class Krylov : public testing::Test {
 protected:
  static Array<double> vectors(int count) { return allocate<double>("vectors", count * size); }

  static Array<double> sum_of_waves(const std::vector<std::pair<int, double>>& terms) {
    Array<double> sum = vectors(1);
    for (const auto& [k, amplitude] : terms) add({size}, amplitude, to_device("wave", wave(k)).data(), sum.data());
    return sum;
  }

  double distance(const double* a, double scale, const double* b) {
    const Array<double> difference = vectors(1);
    assign({size}, 1, a, difference.data());
    add({size}, -scale, b, difference.data());
    return space.norm(difference.data());
  }

  Array<double> ones = to_device("ones", std::vector<double>(size, 1.0));
  VectorSpace<double> space{Communicator::world(), {size}, ones.data()};
  Array<double> x = vectors(1);
  Array<double> work = vectors(gmres_vectors(10));
};

TEST_F(Krylov, CgTakesOneIterationPerEigenvalue) {
  const Tridiagonal A{-1, 2.5, -1};
  const Array<double> exact = sum_of_waves({{30, 1}, {200, -2}, {500, 1}, {650, 3}});
  const Array<double> r = vectors(1);
  A(exact.data(), r.data());
  const Result result = cg(space, A, ones.data(), r.data(), x.data(), work.data(), {1e-9, 100});
  EXPECT_EQ(result.outcome, Outcome::converged);
  EXPECT_EQ(result.iterations, 4);
  EXPECT_LT(distance(exact.data(), 1, x.data()), 1e-9);
}

TEST_F(Krylov, CgSaysWhyItStopped) {
  Array<double> r = sum_of_waves({{30, 1}, {200, 1}});
  EXPECT_EQ(cg(space, Tridiagonal{-1, 2, -1}, ones.data(), r.data(), x.data(), work.data(), {1e-9, 1}).outcome,
            Outcome::iteration_limit);
  EXPECT_EQ(cg(space, Tridiagonal{1, -2, 1}, ones.data(), r.data(), x.data(), work.data(), {1e-9, 9}).outcome,
            Outcome::breakdown);
}

TEST_F(Krylov, GmresReportsItsTrueResidualAcrossRestartsAndAChangingPreconditioner) {
  const Tridiagonal A{-1.6, 2.4, -0.4};
  const Array<double> b = sum_of_waves({{3, 1}, {200, -2}, {650, 3}});
  int calls = 0;
  const auto M = [&](const double* in, double* out) { Tridiagonal{0.1 * (++calls % 3), 1, 0}(in, out); };
  assign({size}, 1, b.data(), work.data());
  const Result result = flexible_gmres(space, A, M, 4, work.data(), x.data(), {1e-8, 500});
  EXPECT_EQ(result.outcome, Outcome::converged);
  EXPECT_GT(result.iterations, 12);
  A(x.data(), work.data());
  EXPECT_NEAR(distance(b.data(), 1, work.data()), result.residual, 1e-12);
}

TEST_F(Krylov, ChebyshevFollowsThePolynomialOfTheFourthKind) {
  const Tridiagonal A{-1, 2, -1};
  const int k = 250;
  const int degree = 4;
  const Array<double> exact = sum_of_waves({{k, 1}});
  const Array<double> r = vectors(1);
  A(exact.data(), r.data());
  const auto residual_of = [&](const double* guess) {
    assign({size}, 1, r.data(), work.data());
    if (guess != nullptr) Tridiagonal{1, -2, 1}(guess, work.data());
    if (guess != nullptr) add({size}, 1, r.data(), work.data());
    return work.data();
  };
  chebyshev<double>({{size}, ones.data(), 4, work.data() + size}, residual_of, degree, x.data());
  const double angle = pi * k / (size + 1);
  const double left = std::sin((degree + 0.5) * angle) / ((2 * degree + 1) * std::sin(angle / 2));
  EXPECT_LT(distance(x.data(), 1 - left, exact.data()), 1e-11);
}

TEST_F(Krylov, PowerIterationFindsTheLargestEigenvalue) {
  x = sum_of_waves({{100, 5}, {300, 1}, {600, 1}});
  EXPECT_NEAR(largest_eigenvalue(space, Tridiagonal{-1, 2, -1}, 30, x.data(), work.data()),
              2 - 2 * std::cos(pi * 600 / (size + 1)), 1e-6);
}

// The solutions move within three dimensions and then three others, and the operator changes on the way.
TEST_F(Krylov, ProjectionNeedsNoIterationsOnceItSpansTheSolutions) {
  Projection<double> projection({size}, 3);
  Tridiagonal A{-1, 2.5, -1};
  for (int step = 0; step < 16; ++step) {
    if (step == 5) {
      A.centre = 4;
      projection.adapt(space, A, work.data());
    }
    const int shift = step < 8 ? 0 : 50;
    const Array<double> exact =
        sum_of_waves({{30 + shift, 1}, {200 + shift, std::sin(step)}, {500 + shift, std::cos(step)}});
    const Array<double> r = vectors(1);
    A(exact.data(), r.data());
    projection.guess(space, A, r.data(), work.data());
    const int iterations =
        cg(space, A, ones.data(), r.data(), projection.correction(), work.data(), {1e-9, 100}).iterations;
    const double scale = projection.absorb(space, A, iterations > 0, work.data());
    EXPECT_LT(distance(exact.data(), scale, projection.latest()), 1e-9) << step;
    EXPECT_EQ(iterations == 0, step % 8 >= 3) << step;
  }
}

}  // namespace
}  // namespace plenum::krylov
