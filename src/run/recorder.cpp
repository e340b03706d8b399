#include <plenum/run/recorder.hpp>

namespace plenum::run {

Recorder::Recorder(const Communicator& comm, const cases::Case& study, const mesh::Mesh& mesh,
                   const output::ResultsFolder& folder, Observations& observations, Timers& timers)
    : study_(study),
      dimension_(mesh.dimension),
      observations_(observations),
      timers_(timers),
      monitors_(comm, folder.monitors()),
      fields_(comm, folder, mesh,
              study.output.double_precision ? output::Precision::float64 : output::Precision::float32) {}

void Recorder::record(const sem::FlowSolver& solver, const Clock& clock, const sem::StepReport& report) {
  const bool is_last = finished(study_.time, clock);
  {
    const Timers::Phase phase(timers_, "monitors");
    if (clock.steps > 0) observations_.observer().after_step();
    if (monitors_due(study_.output, clock, is_last)) record_monitors(solver.measures(), clock, report);
  }
  if (fields_due(study_.output, clock, is_last)) {
    const Timers::Phase phase(timers_, "output");
    record_fields(solver, clock);
  }
  if (is_last || fields_due(study_.output, clock, is_last)) {
    const Timers::Phase phase(timers_, "output");
    observations_.publish();
  }
}

void Recorder::finish(Summary& summary) {
  monitors_.close();
  summary.monitors = named_measures();
  for (const Peak& peak : {peak_dissipation_, peak_energy_decay_}) {
    summary.monitors.push_back({peak.name, peak.value});
    summary.monitors.push_back({peak.name + "_time", peak.time});
  }
  summary.history = observations_.history();
  summary.divergence_max = latest_.max_divergence;
  summary.field_files = fields_.files();
}

void Recorder::record_monitors(const sem::FlowMeasures& measures, const Clock& clock, const sem::StepReport& report) {
  if (clock.time > latest_time_) {
    const double decay = (latest_.kinetic_energy - measures.kinetic_energy) / (clock.time - latest_time_);
    peak_energy_decay_.consider(decay, (latest_time_ + clock.time) / 2);
  }
  latest_ = measures;
  latest_named_ = observations_.measure();
  latest_time_ = clock.time;
  peak_dissipation_.consider(dissipation(), clock.time);
  std::vector<output::NamedValue> row{{"step", static_cast<double>(clock.steps)},
                                      {"time", clock.time},
                                      {"step_size", clock.last_step},
                                      {"cfl", report.cfl},
                                      {"pressure_iterations", static_cast<double>(report.pressure_iterations)},
                                      {"velocity_iterations", static_cast<double>(report.velocity_iterations)}};
  for (const output::NamedValue& measure : named_measures()) row.push_back(measure);
  monitors_.append(row);
}

void Recorder::record_fields(const sem::FlowSolver& solver, const Clock& clock) {
  using sem::FlowField;
  constexpr FlowField components[] = {FlowField::velocity_x, FlowField::velocity_y, FlowField::velocity_z};
  output::Snapshot snapshot{clock.steps, clock.time, {}, solver.values(FlowField::pressure)};
  for (int axis = 0; axis < dimension_; ++axis) snapshot.velocity.push_back(solver.values(components[axis]));
  fields_.append(snapshot);
}

double Recorder::dissipation() const { return latest_.dissipation; }

std::vector<output::NamedValue> Recorder::named_measures() const {
  std::vector<output::NamedValue> values{{"kinetic_energy", latest_.kinetic_energy},
                                         {"enstrophy", latest_.enstrophy},
                                         {"dissipation", dissipation()},
                                         {"max_speed", latest_.max_speed},
                                         {"max_divergence", latest_.max_divergence}};
  for (int axis = 0; axis < dimension_; ++axis) {
    values.push_back({std::string("mean_velocity_") + "xyz"[axis], latest_.mean_velocity[axis]});
  }
  values.insert(values.end(), latest_named_.begin(), latest_named_.end());
  return values;
}

}  // namespace plenum::run
