// How long a run lasts and what it records, whichever solver it uses.
#pragma once
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

namespace plenum::cases {

struct TimeSettings {
  /// Exactly one of these two is set.
  std::optional<double> end;
  std::optional<std::int64_t> steps;
  /// A fixed step. Without one, the step follows `cfl`, up to `max_step`.
  std::optional<double> step;
  double cfl = 2;
  double max_step = std::numeric_limits<double>::infinity();
  /// The run ends early once its unsteadiness is below this.
  std::optional<double> steady;
  /// After the last step, the scalars are solved for their steady state in that flow.
  bool steady_temperature = false;
};

struct InitialFileSettings {
  /// A checkpoint or a Nek field file; empty for none.
  std::filesystem::path path;
  /// Those to take from it; if empty, all that it has.
  std::vector<std::string> fields;
};

struct CheckpointSettings {
  /// By default, if the build has HDF5.
  std::optional<bool> enabled;
  /// Of wall-clock time since the last one.
  double every_minutes = 15;
  std::optional<std::int64_t> every_steps;
  std::optional<double> every_time;
  int keep = 2;
  /// The run stops in time to have ended by then.
  std::optional<double> wall_limit_minutes;
};

struct OutputSettings {
  bool fields = true;
  /// Otherwise HDF5, which is the default if the build has it.
  std::optional<bool> nek_format;
  /// With neither, only the final field is written.
  std::optional<std::int64_t> fields_every_steps;
  std::optional<double> fields_every_time;
  bool double_precision = true;
  std::int64_t monitors_every_steps = 10;
};

}  // namespace plenum::cases
