// The run loop, which joins a case, a solver and its output.
#pragma once
#include <cstdio>
#include <plenum/case/case.hpp>
#include <plenum/run/summary.hpp>

namespace plenum::run {

struct RunOptions {
  /// Empty for NAME.out in the current directory.
  std::filesystem::path output;
  bool overwrite = false;
  /// Where rank 0 shows progress; null for nowhere.
  std::FILE* progress = nullptr;
};

/// Runs a case and writes its results. Collective. Bad input is an InputError, thrown before anything on disk has
/// changed; a failure after that is a ComputationError, and leaves what was written so far.
Summary run_case(const Communicator& comm, const cases::Case& study, const RunOptions& options);

}  // namespace plenum::run
