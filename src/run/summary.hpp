// What a run reports when it stops.
#pragma once
#include <filesystem>
#include <optional>
#include <plenum/monitor/history.hpp>
#include <plenum/output/csv_file.hpp>
#include <plenum/run/ending.hpp>
#include <plenum/run/simulation.hpp>

namespace plenum::run {

struct NamedError {
  std::string name;
  physics::ErrorNorms norms;
};

/// Seconds are those of rank 0, and of a resumed run since it was resumed.
struct Summary {
  std::string name;
  std::filesystem::path output;
  Extent extent;
  int ranks = 1;
  int threads = 1;
  std::string poisson_plan;

  std::int64_t steps = 0;
  double time = 0;
  Ending ending = Ending::none;
  /// The step that the run was resumed at.
  std::optional<std::int64_t> resumed_at;
  /// The latest; empty if there is none.
  std::filesystem::path checkpoint;
  std::optional<double> steady_tolerance;
  std::optional<double> unsteadiness;
  /// Means per solve.
  double pressure_iterations = 0;
  double velocity_iterations = 0;
  std::optional<double> scalar_iterations;

  double setup_seconds = 0;
  /// Without monitors and output.
  double stepping_seconds = 0;
  double total_seconds = 0;
  std::vector<Timers::Total> phases;
  /// Host memory, summed over ranks.
  std::int64_t peak_memory_bytes = 0;

  /// The last values, and the peak of the dissipation.
  std::vector<output::NamedValue> monitors;
  monitor::History history;
  double divergence_max = 0;
  int field_files = 0;
  std::vector<NamedError> errors;
};

std::string to_json(const Summary& summary);
/// Ends in a newline.
std::string to_text(const Summary& summary);

}  // namespace plenum::run
