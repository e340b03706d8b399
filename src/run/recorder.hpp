// Writes a flow's monitors and fields when they are due.
#pragma once
#include <cmath>
#include <plenum/case/case.hpp>
#include <plenum/output/field_series.hpp>
#include <plenum/run/observations.hpp>
#include <plenum/run/summary.hpp>
#include <plenum/run/time_control.hpp>

namespace plenum::run {

/// Every call is collective. The constructor's arguments must outlive the recorder.
class Recorder {
 public:
  Recorder(const Communicator& comm, const cases::Case& study, const mesh::Mesh& mesh,
           const output::ResultsFolder& folder, Observations& observations, Timers& timers);

  /// Call before the first step and after every step.
  void record(const sem::FlowSolver& solver, const Clock& clock, const sem::StepReport& report);
  /// Closes the files and adds what was recorded to the summary.
  void finish(Summary& summary);

 private:
  struct Peak {
    std::string name;
    double value = 0;
    double time = 0;

    void consider(double other, double at) {
      if (other > value) *this = {name, other, at};
    }
  };

  void record_monitors(const sem::FlowMeasures& measures, const Clock& clock, const sem::StepReport& report);
  void record_fields(const sem::FlowSolver& solver, const Clock& clock);
  [[nodiscard]] double dissipation() const;
  [[nodiscard]] std::vector<output::NamedValue> named_measures() const;

  const cases::Case& study_;
  int dimension_;
  Observations& observations_;
  Timers& timers_;
  output::CsvFile monitors_;
  output::FieldSeries fields_;
  sem::FlowMeasures latest_;
  std::vector<output::NamedValue> latest_named_;
  double latest_time_ = HUGE_VAL;
  Peak peak_dissipation_{"peak_dissipation"};
  Peak peak_energy_decay_{"peak_energy_decay"};
};

}  // namespace plenum::run
