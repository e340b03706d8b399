// How long a run lasts and what it records, whichever solver it uses.
#pragma once
#include <cstdint>
#include <limits>
#include <optional>

namespace plenum::cases {

struct TimeSettings {
  /// Exactly one of these two is set.
  std::optional<double> end;
  std::optional<std::int64_t> steps;
  /// A fixed step. Without one, the step follows `cfl`, up to `max_step`.
  std::optional<double> step;
  double cfl = 2;
  double max_step = std::numeric_limits<double>::infinity();
};

struct OutputSettings {
  bool fields = true;
  /// With neither, only the final field is written.
  std::optional<std::int64_t> fields_every_steps;
  std::optional<double> fields_every_time;
  bool double_precision = true;
  std::int64_t monitors_every_steps = 10;
};

}  // namespace plenum::cases
