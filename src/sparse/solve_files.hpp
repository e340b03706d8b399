// Solves a system that is stored in Matrix Market files.
#pragma once
#include <filesystem>
#include <optional>
#include <plenum/core/communicator.hpp>
#include <plenum/sparse/settings.hpp>

namespace plenum::sparse {

struct Matrix;
class Solver;

struct SystemFiles {
  std::filesystem::path matrix;
  /// Without one, b is A times a random vector that is the same in every run and on any number of ranks.
  std::optional<std::filesystem::path> rhs;
  std::optional<std::filesystem::path> solution;
};

struct SolvedSystem {
  Report report;
  /// Whether the rows were moved to other ranks for the solve.
  bool partitioned = false;
};

/// Gives the solver the matrix and solves for x, which it sizes. Collective.
SolvedSystem solve_in_place(Solver& solver, const Matrix& matrix, const std::vector<double>& b, std::vector<double>& x);
using SystemSolver = decltype(&solve_in_place);

/// Its set-up time includes assembly.
struct SolvedFiles : SolvedSystem {
  GlobalIndex rows = 0;
  double read_seconds = 0;
};

/// Collective. Only a converged solution is written, and never over an input.
SolvedFiles solve_files(const Communicator& comm, const SystemFiles& files, const Settings& settings,
                        SystemSolver solve = solve_in_place);

}  // namespace plenum::sparse
