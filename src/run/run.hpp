// The run loop, which joins a case, a solver and its output.
#pragma once
#include <cstdio>
#include <plenum/case/case.hpp>
#include <plenum/output/results_folder.hpp>
#include <plenum/run/summary.hpp>

namespace plenum::run {

enum class Next { go_on, stop };

/// Called on every rank after each step, before that step's output. If any rank returns Next::stop, the run ends as if
/// this had been its last step.
using StepCallback = std::function<Next(const physics::Flow& flow, const physics::StepReport& report)>;

struct RunOptions {
  /// Empty for NAME.out in the current directory.
  std::filesystem::path output;
  output::EarlierRun earlier_run = output::EarlierRun::refuse;
  /// Where rank 0 shows progress; null for nowhere.
  std::FILE* progress = nullptr;
  StepCallback after_step;
  /// Whether the run takes over SIGTERM, SIGINT, SIGUSR1, SIGUSR2 and SIGXFSZ while it lasts.
  bool handle_signals = true;
};

/// Runs a case and writes its results. Collective. Bad input is an InputError, thrown before anything on disk has
/// changed; a failure after that is a ComputationError, and leaves what was written so far.
Summary run_case(const Communicator& comm, const cases::Case& study, const RunOptions& options);

}  // namespace plenum::run
