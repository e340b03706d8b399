// Solving a sparse system whose rows came to the ranks in a file's order. Link Plenum::sparse too.
#pragma once
#include <plenum/sparse/solve_files.hpp>

namespace plenum::partition {

/// A sparse::SystemSolver. If more than 1% of the entries couple ranks and a partition has fewer, the rows move to
/// their parts for the solve. `b` and `x` stay in the matrix's own order. Collective.
sparse::SolvedSystem solve_partitioned(sparse::Solver& solver, const sparse::Matrix& matrix,
                                       const std::vector<double>& b, std::vector<double>& x);

}  // namespace plenum::partition
