// What a finished run reports.
#pragma once
#include <filesystem>
#include <optional>
#include <plenum/monitor/history.hpp>
#include <plenum/output/csv_file.hpp>
#include <plenum/sem/flow_solver.hpp>

namespace plenum::run {

/// Times are those of rank 0.
struct Summary {
  std::string name;
  std::filesystem::path output;
  GlobalIndex elements = 0;
  int order = 0;
  /// Summed over the elements, so shared ones count more than once.
  GlobalIndex nodes = 0;
  int ranks = 1;
  int threads = 1;

  std::int64_t steps = 0;
  double time = 0;
  /// Means per solve.
  double pressure_iterations = 0;
  double velocity_iterations = 0;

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
  std::optional<sem::ErrorNorms> velocity_error;
  std::optional<sem::ErrorNorms> pressure_error;
};

std::string to_json(const Summary& summary);
/// Ends in a newline.
std::string to_text(const Summary& summary);

}  // namespace plenum::run
