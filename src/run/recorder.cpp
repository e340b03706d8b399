#include <plenum/run/recorder.hpp>
#include <utility>

namespace plenum::run {
namespace {

using physics::FlowField;

output::FieldFormat format_of(const cases::OutputSettings& settings) {
  const bool is_nek = settings.nek_format.value_or(!output::Hdf5File::available());
  return is_nek ? output::FieldFormat::nek : output::FieldFormat::hdf5;
}

output::Fields fields_of(const Simulation& simulation, const physics::Flow& flow) {
  const auto named = [&](const std::string& name, int components, FlowField first) {
    const auto part = [first](int c) { return static_cast<FlowField>(static_cast<int>(first) + c); };
    output::WrittenField field(name, components, [&flow, part](int c) { return flow.values(part(c)); });
    if (const Simulation::PlaneReader read = simulation.plane_reader()) {
      field.planes = [read, part](int c, int plane, int count) { return read(part(c), plane, count); };
    }
    return field;
  };
  output::Fields fields{named("velocity", simulation.extent().dimension, FlowField::velocity_x),
                        named("pressure", 1, FlowField::pressure)};
  int number = 0;
  for (const physics::ScalarSettings& scalar : simulation.settings().scalars) {
    fields.push_back(named(scalar.name, 1, physics::scalar_field(number++)));
  }
  return fields;
}

}  // namespace

Recorder::Recorder(const Communicator& comm, const cases::Case& study, const Simulation& simulation,
                   const physics::Flow& flow, const output::ResultsFolder& folder, Observations& observations,
                   Timers& timers)
    : study_(study),
      simulation_(simulation),
      flow_(flow),
      observations_(observations),
      timers_(timers),
      monitors_(comm, folder.monitors()),
      fields_(comm, folder, format_of(study.output), precision_of(study.output)) {}

void Recorder::record(const Clock& clock, const physics::StepReport& report, bool is_last) {
  const bool has_row = clock.time == row_time_ && !study_.time.steady_temperature;
  if (monitors_due(study_.output, clock, is_last) && !has_row) {
    const Timers::Phase phase(timers_, "monitors");
    record_monitors(clock, report);
  }
  const bool has_fields = fields_due(study_.output, clock, is_last);
  if (!has_fields && !is_last) return;
  const Timers::Phase phase(timers_, "output");
  if (has_fields) fields_.append(simulation_.grid(), fields_of(simulation_, flow_), {clock.steps, clock.time});
  published_step_ = -1;
  publish();
}

void Recorder::publish() {
  if (std::exchange(published_step_, flow_.steps()) != flow_.steps()) observations_.publish();
}

void Recorder::finish(Summary& summary) {
  monitors_.sync();
  if (latest_step_ != flow_.steps()) measure();
  summary.monitors = named_measures();
  for (const Peak& peak : {peak_dissipation_, peak_energy_decay_}) {
    summary.monitors.push_back({peak.name, peak.value});
    summary.monitors.push_back({peak.name + "_time", peak.time});
  }
  summary.history = observations_.history();
  summary.divergence_max = latest_.max_divergence;
  summary.field_files = fields_.files();
}

void Recorder::save(physics::ArchiveWriter& archive) {
  observations_.observer().save(archive);
  monitors_.sync();
  archive.put_number("monitors/rows", static_cast<double>(monitors_.rows()));
  archive.put_numbers("monitors/last_row", {row_time_, row_energy_});
  for (const Peak& peak : {peak_dissipation_, peak_energy_decay_}) {
    archive.put_numbers("monitors/" + peak.name, {peak.value, peak.time});
  }
  fields_.save(archive);
}

void Recorder::read_back(const physics::ArchiveReader& archive) {
  monitors_.keep(static_cast<std::int64_t>(archive.number("monitors/rows")), observations_.column_names());
}

void Recorder::resume(const physics::ArchiveReader& archive) {
  monitors_.sync();
  const std::vector<double> last_row = archive.numbers("monitors/last_row");
  row_time_ = last_row.at(0);
  row_energy_ = last_row.at(1);
  for (Peak* peak : {&peak_dissipation_, &peak_energy_decay_}) {
    const std::vector<double> saved = archive.numbers("monitors/" + peak->name);
    *peak = {peak->name, saved.at(0), saved.at(1)};
  }
  fields_.resume(archive);
}

void Recorder::measure() {
  latest_ = flow_.measures();
  latest_named_ = observations_.measure();
  latest_step_ = flow_.steps();
}

void Recorder::record_monitors(const Clock& clock, const physics::StepReport& report) {
  measure();
  if (clock.time > row_time_) {
    const double decay = (row_energy_ - latest_.kinetic_energy) / (clock.time - row_time_);
    peak_energy_decay_.consider(decay, (row_time_ + clock.time) / 2);
  }
  row_time_ = clock.time;
  row_energy_ = latest_.kinetic_energy;
  peak_dissipation_.consider(latest_.dissipation, clock.time);
  std::vector<output::NamedValue> row{{"step", static_cast<double>(clock.steps)},
                                      {"time", clock.time},
                                      {"step_size", clock.last_step},
                                      {"cfl", report.cfl},
                                      {"pressure_iterations", static_cast<double>(report.pressure_iterations)},
                                      {"velocity_iterations", static_cast<double>(report.velocity_iterations)}};
  if (!simulation_.settings().scalars.empty()) {
    row.push_back({"scalar_iterations", static_cast<double>(report.scalar_iterations)});
  }
  if (study_.time.steady) row.push_back({"unsteadiness", report.unsteadiness.value_or(NAN)});
  for (const output::NamedValue& measure : named_measures()) row.push_back(measure);
  monitors_.append(row);
}

std::vector<output::NamedValue> Recorder::named_measures() const {
  std::vector<output::NamedValue> values{{"kinetic_energy", latest_.kinetic_energy},
                                         {"enstrophy", latest_.enstrophy},
                                         {"dissipation", latest_.dissipation},
                                         {"max_speed", latest_.max_speed},
                                         {"max_divergence", latest_.max_divergence}};
  for (int axis = 0; axis < simulation_.extent().dimension; ++axis) {
    values.push_back({std::string("mean_velocity_") + "xyz"[axis], latest_.mean_velocity[axis]});
  }
  if (latest_.driving_force) values.push_back({"driving_force", *latest_.driving_force});
  values.insert(values.end(), latest_named_.begin(), latest_named_.end());
  return values;
}

}  // namespace plenum::run
