// Solves a system that is stored in Matrix Market files.
#pragma once
#include <filesystem>
#include <optional>
#include <plenum/core/communicator.hpp>
#include <plenum/sparse/settings.hpp>

namespace plenum::sparse {

struct SystemFiles {
  std::filesystem::path matrix;
  /// Without one, b is A times a random vector that is the same in every run and on any number of ranks.
  std::optional<std::filesystem::path> rhs;
  std::optional<std::filesystem::path> solution;
};

struct SolvedFiles {
  /// Its set-up time includes assembly.
  Report report;
  GlobalIndex rows = 0;
  double read_seconds = 0;
};

/// Collective. Only a converged solution is written, and never over an input.
SolvedFiles solve_files(const Communicator& comm, const SystemFiles& files, const Settings& settings);

}  // namespace plenum::sparse
