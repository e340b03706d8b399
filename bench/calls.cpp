// The sparse and Poisson libraries through each interface. Fortran's calls are in calls.f90.
#include <plenum_poisson.h>
#include <plenum_sparse.h>

#include <cmath>
#include <plenum/bench/benchmarks.hpp>
#include <plenum/bench/measure.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/core/mpi_library.hpp>
#include <plenum/poisson/solver.hpp>
#include <plenum/sparse/assembly.hpp>
#include <plenum/sparse/solver.hpp>

#ifdef PLENUM_HAVE_FORTRAN
extern "C" {
int plenum_bench_sparse_in_fortran(const int* communicator, std::int64_t rows, const std::int64_t* starts,
                                   const std::int64_t* entry_rows, const std::int64_t* columns, const double* values,
                                   const double* b, double* x);
int plenum_bench_poisson_in_fortran(plenum_poisson_solver* solver, const int* count, double* phi);
}
#endif

namespace plenum::bench {
namespace {

using NamedCandidates = std::vector<std::pair<std::string, Candidate>>;

double rough(GlobalIndex i) { return static_cast<double>(i * 7919 % 1021) / 510 - 1; }

void check(int code, const char* (*message)()) {
  if (code != PLENUM_SUCCESS) throw ComputationError(message());
}

/// Calls whichever of a library's two functions makes a solver on these ranks. Without MPI they have no handle.
template <class Create, class CreateOn, class Solver, class... Rest>
int create_solver(const Communicator& ranks, Create create, CreateOn create_on, Solver** solver, Rest... rest) {
  return mpi_library().empty() ? create(solver, rest...) : create_on(solver, ranks.fortran_handle(), rest...);
}

/// This rank's rows of a seven-point system whose conductivity varies a hundredfold, with one side held at zero.
template <class Integer>
struct System {
  System(const Communicator& ranks, int along, int base) : starts{base} {
    const GlobalIndex all = GlobalIndex{along} * along * along;
    const auto conductivity = [&](GlobalIndex cell) {
      return std::pow(10, std::sin(9.0 * cell / all) * std::cos(0.2 * (cell % along)));
    };
    for (GlobalIndex row = all * ranks.rank() / ranks.size(); row < all * (ranks.rank() + 1) / ranks.size(); ++row) {
      const auto put = [&](GlobalIndex column, double value) {
        rows.push_back(static_cast<Integer>(row + base));
        columns.push_back(static_cast<Integer>(column + base));
        values.push_back(value);
      };
      double diagonal = row % along == 0 ? conductivity(row) : 0;
      const auto couple = [&](int stride) {
        if (row / std::abs(stride) % along == (stride < 0 ? 0 : along - 1)) return;
        put(row + stride, -std::min(conductivity(row), conductivity(row + stride)));
        diagonal -= values.back();
      };
      for (const int stride : {-along * along, -along, -1}) couple(stride);
      const std::size_t own = values.size();
      put(row, 0);
      for (const int stride : {1, along, along * along}) couple(stride);
      values[own] = diagonal;
      starts.push_back(static_cast<Integer>(values.size() + base));
      b.push_back(rough(row));
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(b.size()); }

  std::vector<Integer> starts;
  std::vector<Integer> rows;
  std::vector<Integer> columns;
  std::vector<double> values;
  std::vector<double> b;
};

/// Each of the named candidates is compared with the first.
void add_rows(const Communicator& ranks, const std::string& group, int along, const NamedCandidates& named,
              std::vector<Row>& rows) {
  std::vector<Candidate> candidates;
  candidates.reserve(named.size());
  for (const auto& entry : named) candidates.push_back(entry.second);
  const auto seconds = least_seconds(ranks, candidates, 3);
  for (std::size_t k = 0; k < named.size(); ++k) {
    rows.push_back(plain_row(group, named[k].first, along, seconds[k].value_or(NAN), std::pow(along, 3)));
    if (k > 0) rows.back().neighbour = group + " " + named[0].first;
  }
}

// Each call assembles, sets up and solves.
void add_sparse_rows(const Communicator& ranks, int along, std::vector<Row>& rows) {
  const System<std::int32_t> system(ranks, along, 0);
  std::vector<double> x(system.size());
  const auto in_cpp = [&] {
    sparse::Solver solver;
    solver.set_matrix(sparse::from_csr<std::int32_t>(
        ranks, system.size(), {system.starts.data(), system.columns.data(), system.values.data()}));
    solver.solve(system.b.data(), x.data());
  };
  const auto in_c = [&] {
    plenum_sparse_solver* solver = nullptr;
    check(create_solver(ranks, plenum_sparse_create, plenum_sparse_create_on, &solver, nullptr),
          plenum_sparse_last_error);
    int code = plenum_sparse_set_csr32(solver, 0, system.size(), system.starts.data(), system.columns.data(),
                                       system.values.data());
    if (code == PLENUM_SUCCESS) code = plenum_sparse_solve(solver, system.b.data(), x.data(), nullptr);
    plenum_sparse_destroy(&solver);
    check(code, plenum_sparse_last_error);
  };
  NamedCandidates named{{"C++", in_cpp}, {"C", in_c}};
#ifdef PLENUM_HAVE_FORTRAN
  const System<std::int64_t> wide(ranks, along, 1);
  const auto in_fortran = [&](const std::int64_t* entry_rows) {
    return [&, entry_rows] {
      const int handle = mpi_library().empty() ? 0 : ranks.fortran_handle();
      check(
          plenum_bench_sparse_in_fortran(mpi_library().empty() ? nullptr : &handle, wide.size(), wide.starts.data(),
                                         entry_rows, wide.columns.data(), wide.values.data(), wide.b.data(), x.data()),
          plenum_sparse_last_error);
    };
  };
  named.emplace_back("Fortran, CSR", in_fortran(nullptr));
  named.emplace_back("Fortran, COO", in_fortran(wide.rows.data()));
#endif
  add_rows(ranks, "calls, sparse:", along, named, rows);
}

// The C solver takes the plan that the C++ one chose.
void add_poisson_rows(const Communicator& ranks, int along, std::vector<Row>& rows) {
  constexpr const char* boundaries = "PP,NN,DN";
  poisson::Problem problem;
  for (int axis = 0; axis < 3; ++axis) problem[axis].faces = poisson::tanh_faces(along, 1, axis);
  set_boundaries(problem, boundaries);
  poisson::Solver solver(ranks, problem);
  const int cells[] = {along, along, along};
  plenum_poisson_solver* handle = nullptr;
  check(create_solver(ranks, plenum_poisson_create, plenum_poisson_create_on, &handle, cells, problem[0].faces.data(),
                      problem[1].faces.data(), problem[2].faces.data(), boundaries, to_string(solver.plan()).c_str(),
                      nullptr),
        plenum_poisson_last_error);
  const std::unique_ptr<plenum_poisson_solver*, int (*)(plenum_poisson_solver**)> owner(&handle,
                                                                                        plenum_poisson_destroy);
  const poisson::Box& box = solver.pencil().box;
  std::vector<double> values(std::size_t{1} * (box.count[0] + 2) * (box.count[1] + 2) * (box.count[2] + 2));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = rough(static_cast<GlobalIndex>(i));
  const Array<double> on_device = to_device("plenum::bench::phi", values);
  const auto in_c = [&] {
    check(plenum_poisson_solve_in_place(handle, values.data(), nullptr, 0, 1, nullptr), plenum_poisson_last_error);
  };
  NamedCandidates named{{"C++", [&] { solver.solve_in_place(poisson::packed(on_device.data(), box)); }}, {"C", in_c}};
#ifdef PLENUM_HAVE_FORTRAN
  named.emplace_back("Fortran", [&] {
    check(plenum_bench_poisson_in_fortran(handle, box.count.data(), values.data()), plenum_poisson_last_error);
  });
#endif
  add_rows(ranks, "calls, Poisson:", along, named, rows);
}

}  // namespace

std::vector<Row> call_rows(const Communicator& ranks, const Machine& /*machine*/, Size size) {
  const int along = size == Size::small ? 23 : 97;
  std::vector<Row> rows;
  add_sparse_rows(ranks, along, rows);
  add_poisson_rows(ranks, along, rows);
  return rows;
}

}  // namespace plenum::bench
