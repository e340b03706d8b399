// Solves -u'' = 2 with u = 0 at both ends, from LDU arrays. Differences are exact for its solution, x (length - x).
#include <cmath>
#include <cstdio>
#include <numeric>
#include <plenum/core/runtime.hpp>
#include <plenum/sparse/assembly.hpp>
#include <plenum/sparse/solver.hpp>

int main() {
  namespace sparse = plenum::sparse;
  const plenum::Runtime runtime;
  const plenum::Communicator comm = plenum::Communicator::world();
  const int rows = 100;
  const plenum::GlobalIndex first = comm.sum_before(rows);

  const std::vector<double> diagonal(rows, 2);
  const std::vector<double> minus_ones(rows, -1);
  std::vector<int> cells(rows);
  std::iota(cells.begin(), cells.end(), 0);

  // A face between two ranks is a coupling on each.
  std::vector<int> coupled_rows;
  std::vector<plenum::GlobalIndex> coupled_columns;
  if (comm.rank() > 0) {
    coupled_rows.push_back(0);
    coupled_columns.push_back(first - 1);
  }
  if (comm.rank() < comm.size() - 1) {
    coupled_rows.push_back(rows - 1);
    coupled_columns.push_back(first + rows);
  }

  sparse::LduArrays arrays;
  arrays.diagonal = diagonal.data();
  arrays.faces = rows - 1;
  arrays.lower_addresses = cells.data();
  arrays.upper_addresses = cells.data() + 1;
  arrays.upper = minus_ones.data();
  arrays.couplings = {static_cast<int>(coupled_rows.size()), coupled_rows.data(), coupled_columns.data(),
                      minus_ones.data()};

  sparse::Settings settings;
  settings.tolerance = 1e-10;
  sparse::Solver solver(settings);
  solver.set_matrix(sparse::from_ldu(comm, rows, arrays));
  const std::vector<double> b(rows, 2);
  std::vector<double> u(rows);
  const sparse::Report report = solver.solve(b.data(), u.data());

  const double length = rows * comm.size() + 1;
  int wrong = 0;
  for (int i = 0; i < rows; ++i) {
    const auto x = static_cast<double>(first + i + 1);
    wrong += std::abs(u[i] - x * (length - x)) < 1e-4 ? 0 : 1;
  }
  std::printf("rank %d: %d iterations, %d wrong values\n", comm.rank(), report.iterations, wrong);
  return wrong == 0 ? 0 : 1;
}
