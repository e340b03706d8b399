// What the steps so far add up to, over all the pieces of a run that was resumed.
#pragma once
#include <plenum/run/summary.hpp>

namespace plenum::run {

struct Tally {
  /// `scalars` is how many the flow has.
  void add(const physics::StepReport& report, std::size_t scalars);
  void report_to(Summary& summary) const;
  void save(physics::ArchiveWriter& archive) const;
  void resume(const physics::ArchiveReader& archive);

  physics::StepReport last;
  double solves = 0;
  double pressure_iterations = 0;
  double velocity_iterations = 0;
  double scalar_solves = 0;
  double scalar_iterations = 0;
  /// Whether the last step has had the output of a run's end, and its scalars have been settled.
  bool concluded = false;
  bool settled = false;
};

}  // namespace plenum::run
