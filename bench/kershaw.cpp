// Poisson's equation at order 7 on Kershaw's mesh, as in nekRS v23's example of that name. BP5 is CG in double without
// a preconditioner. BPS5 is the pressure solver, taken to a relative residual of 1e-8.
#include <fmt/core.h>

#include <cmath>
#include <plenum/bench/benchmarks.hpp>
#include <plenum/bench/measure.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/mesh/change_order.hpp>
#include <plenum/sem/cg_product.hpp>
#include <plenum/sem/elliptic_solver.hpp>

namespace plenum::bench {
namespace kershaw {

constexpr int order = 7;
constexpr double epsilons[] = {1, 0.3, 0.05};

int elements_along(Size size) { return size == Size::small ? 6 : 20; }

// Where a coordinate s of the unit cube goes, at this x.
double moved(double epsilon, double x, double s) {
  const auto crowded = [&](double t) { return t <= 0.5 ? (2 - epsilon) * t : 1 + epsilon * (t - 1); };
  // How far each of the six layers' ends is from crowding at s = 0 to crowding at s = 1.
  constexpr double blends[] = {0, 0, 1, 0.5, 0, 1, 1};
  const int layer = std::min(5, static_cast<int>(6 * x));
  const double blend = blends[layer] + (6 * x - layer) * (blends[layer + 1] - blends[layer]);
  return (1 - blend) * (1 - crowded(1 - s)) + blend * crowded(s);
}

// Only the corners move, so the elements are trilinear.
mesh::Mesh make_mesh(const Communicator& ranks, int along, double epsilon) {
  mesh::MeshSettings settings;
  settings.source = mesh::BoxSettings{{0, 0, 0}, {1, 1, 1}, {along, along, along}, {}, {}};
  settings.order = 1;
  mesh::Mesh mesh = mesh::build_mesh(ranks, settings);
  constexpr int corners = 8;
  for (int element = 0; element < mesh.elements(); ++element) {
    for (int corner = 0; corner < corners; ++corner) {
      double* x = &mesh.coordinates[3 * corners * element + corner];
      for (const int axis : {1, 2}) x[axis * corners] = moved(epsilon, *x, x[axis * corners]) - 0.5;
      *x -= 0.5;
    }
  }
  mesh.coordinates = mesh::change_order(3, 1, order, std::move(mesh.coordinates));
  mesh.order = order;
  return mesh;
}

// The nodal values stand for each element's integrals, without the mass matrix.
Array<double> make_source(const sem::Space& space) {
  Array<double> source = space.make_field("plenum::bench::source", 1);
  const double* x = space.coordinates.data();
  const float* shares = space.gather_scatter.shares();
  const Index points = space.points();
  for_each_index(
      "plenum::bench::source", points, KOKKOS_LAMBDA(Index i) {
        const double sines = sin(M_PI * x[i]) * sin(M_PI * x[points + i]) * sin(M_PI * x[2 * points + i]);
        source(i) = shares[i] > 0 ? 3 * M_PI * M_PI * sines : 0;
      });
  return source;
}

struct Problem {
  Problem(const Communicator& ranks, Size size, double epsilon)
      : name(fmt::format("epsilon {}", epsilon)),
        along(elements_along(size)),
        mesh(make_mesh(ranks, along, epsilon)),
        space(ranks, mesh, std::nullopt),
        fixed(mesh.boundary_names.size(), true),
        constraints(space.layout, space.gather_scatter, space.boundary_faces, fixed),
        source(make_source(space)),
        solution(space.make_field("plenum::bench::solution", 1)),
        residual(space.make_field("plenum::bench::residual", 1)) {}

  [[nodiscard]] double unknowns() const { return std::pow(along * order, 3); }
  [[nodiscard]] krylov::VectorSpace<double, const float*> vectors() const {
    return {space.comm, space.scalar(), space.gather_scatter.shares()};
  }

  /// Returns its Euclidean norm.
  [[nodiscard]] double find_residual() const {
    double* out = residual.data();
    const kernels::Helmholtz<double> stiffness{space.elements<double>(), -1, 0, 1, solution.data(), out, source.data()};
    space.gather_scatter.sum_after([&](kernels::ElementRange range) { apply(stiffness, range); }, 1, out);
    constraints.apply(space.scalar(), out);
    return vectors().norm(residual.data());
  }

  std::string name;
  int along;
  mesh::Mesh mesh;
  sem::Space space;
  std::vector<bool> fixed;
  sem::Constraints constraints;
  Array<double> source;
  Array<double> solution;
  Array<double> residual;
};

// One iteration, for one rank's share. It reads the geometric factors, as compactly as they are stored. It reads and
// writes x, r and p, writes A p and reads it again, and reads r once more for the new direction.
Work iteration_work(const Problem& problem) {
  constexpr int vector_passes = 9;
  constexpr int vector_flops = 10;
  const sem::Space& space = problem.space;
  constexpr int group = kernels::group_size<double>;
  double factors = 0;
  for (const kernels::Placement& placement :
       to_host(space.elements<double>().stiffness.placements, space.layout.elements / group))
    factors += placement.size * group;
  const double ranks = space.comm.size();
  const double nodes = static_cast<double>(space.global_elements) * space.layout.nodes() / ranks;
  return {sizeof(double) * (vector_passes * nodes + space.comm.sum(factors) / ranks),
          nodes * (12 * space.layout.n + 15 + vector_flops), problem.unknowns() / ranks};
}

Row bp5_row(const Machine& machine, const Problem& problem, Residency residency) {
  constexpr int iterations = 25;
  const sem::Space& space = problem.space;
  const Array<double> work = space.make_field("plenum::bench::cg", krylov::cg_work_vectors);
  const auto A = [&](const auto& direction) {
    const kernels::Helmholtz<double> stiffness{space.elements<double>(), 1, 0, 1, direction.p, direction.Ap};
    const double curvature = sem::cg_product(space, stiffness, direction);
    problem.constraints.apply(space.scalar(), direction.Ap);
    return curvature;
  };
  const double first = problem.find_residual();
  const Array<double> right_side = space.make_field("plenum::bench::right_side", 1);
  assign(space.scalar(), 1, problem.residual.data(), right_side.data());
  krylov::Result result;
  Comparison comparison;
  comparison.group = "bp5";
  comparison.variant = problem.name;
  comparison.size = problem.along;
  const Work once = iteration_work(problem);
  comparison.work = {iterations * once.compulsory_bytes, iterations * once.flops, iterations * once.unknowns, false,
                     residency};
  comparison.plenum = [&] {
    assign(space.scalar(), 1, right_side.data(), problem.residual.data());
    result = krylov::cg(problem.vectors(), A, krylov::Unweighted<double>{}, problem.residual.data(),
                        problem.solution.data(), work.data(), {0, iterations});
  };
  Row row = measure(space.comm, machine, comparison, 3);
  if (result.iterations != iterations || !(std::abs(problem.find_residual() - result.residual) < 1e-9 * first))
    throw ComputationError("BP5's residual is not that of its solution");
  row.iterations = iterations;
  return row;
}

Row bps5_row(const Problem& problem) {
  constexpr double tolerance = 1e-8;
  const sem::Space& space = problem.space;
  const Stopwatch setup;
  sem::EllipticSolver solver(space, problem.mesh, problem.fixed);
  const auto floats = allocate<float>("plenum::bench::krylov", sem::EllipticSolver::work_floats() * space.points());
  const sem::EllipticWork work{problem.residual.data(), floats.data()};
  solver.choose_plan(problem.mesh, std::nullopt, tolerance, work);
  const double setup_seconds = space.comm.max(setup.seconds());
  sem::SolutionHistory none = solver.make_history(0);
  const double first = problem.find_residual();
  krylov::Stopping stop{tolerance, 2000};
  sem::SolveReport report;
  const auto solve = [&] {
    fill(space.scalar(), 0.0, problem.solution.data());
    report = solver.solve({1, 0}, problem.source.data(), 0, problem.solution.data(), stop, none, work);
  };
  // The solver weighs its residual by the diagonal, and the benchmark does not.
  constexpr int attempts = 4;
  constexpr double worth_repeating = 1;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    double seconds = least_seconds(space.comm, {solve}, 1)[0].value_or(NAN);
    const double reached = problem.find_residual() / first;
    if (reached <= tolerance) {
      if (seconds < worth_repeating) seconds = least_seconds(space.comm, {solve}, 3)[0].value_or(NAN);
      Row row = plain_row("bps5", problem.name, problem.along, seconds, problem.unknowns());
      row.iterations = report.iterations;
      row.note = fmt::format("residual {:.1e}, set-up {:.2g} s, {}", reached, setup_seconds, to_string(solver.plan()));
      return row;
    }
    stop.target = 0.9 * report.reduction * tolerance / reached;
  }
  throw ComputationError("BPS5 did not reach its tolerance");
}

}  // namespace kershaw

std::vector<Row> bp5_rows(const Communicator& ranks, const Machine& machine, Size size) {
  std::vector<Row> rows;
  const Residency residency = size == Size::small ? Residency::cache : Residency::memory;
  for (const double epsilon : kershaw::epsilons)
    rows.push_back(kershaw::bp5_row(machine, {ranks, size, epsilon}, residency));
  return rows;
}

std::vector<Row> bps5_rows(const Communicator& ranks, const Machine& /*machine*/, Size size) {
  std::vector<Row> rows;
  for (const double epsilon : kershaw::epsilons) rows.push_back(kershaw::bps5_row({ranks, size, epsilon}));
  return rows;
}

}  // namespace plenum::bench
