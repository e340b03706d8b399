// When a run ends, how large its next step is, and when output is due. None of it keeps state or communicates.
#pragma once
#include <plenum/case/run_settings.hpp>

namespace plenum::run {

/// How far a run has come.
struct Clock {
  std::int64_t steps = 0;
  double time = 0;
  /// 0 before the first step.
  double last_step = 0;
};

/// A fixed step is never shortened, so the run passes an `end` that is not a multiple of it.
bool finished(const cases::TimeSettings& settings, const Clock& clock);

/// An estimate, if the last step's size holds. Needs a step to have been taken.
double steps_left(const cases::TimeSettings& settings, const Clock& clock);

/// The next step of a run that follows a CFL number, given the step that would meet that number exactly.
/// Each change costs the solver work, so the step is held while its CFL number is 0.8 to 1.05 times the target.
/// Throws a ComputationError if the step has collapsed.
double adapted_step(const cases::TimeSettings& settings, const Clock& clock, double step_at_target);

/// Fields are due at the end, and with an interval also at the start and on the first step to reach each multiple.
bool fields_due(const cases::OutputSettings& settings, const Clock& clock, bool is_last);
bool checkpoint_due(const cases::CheckpointSettings& settings, const Clock& clock);
bool monitors_due(const cases::OutputSettings& settings, const Clock& clock, bool is_last);

}  // namespace plenum::run
