#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <plenum/run/observations.hpp>
#include <set>

namespace plenum::run {
namespace {

using Json = nlohmann::ordered_json;

/// Of plots.json. It goes up when a key is removed or changes its meaning.
constexpr int format_version = 1;

}  // namespace

Observations::Observations(const Communicator& comm, const cases::Case& study, const physics::Flow& flow,
                           const std::vector<std::string>& boundary_names, const output::ResultsFolder& folder)
    : comm_(comm),
      study_(study),
      flow_(flow),
      folder_(folder),
      observer_(comm, flow, boundary_names, study.observation),
      first_readings_(observer_.measure()) {
  name_columns();
}

void Observations::name_columns() {
  column_names_ = {"step",
                   "time",
                   "step_size",
                   "cfl",
                   "pressure_iterations",
                   "velocity_iterations",
                   "scalar_iterations",
                   "kinetic_energy",
                   "enstrophy",
                   "dissipation",
                   "max_speed",
                   "max_divergence",
                   "mean_velocity_x",
                   "mean_velocity_y",
                   "mean_velocity_z",
                   "driving_force",
                   "unsteadiness",
                   "peak_dissipation",
                   "peak_dissipation_time",
                   "peak_energy_decay",
                   "peak_energy_decay_time"};
  std::set<std::string> taken(column_names_.begin(), column_names_.end());
  for (std::size_t k = 0; k < first_readings_.size(); ++k) {
    for (const monitor::Reading& reading : first_readings_[k].readings) {
      column_names_.push_back(reading.part);
      if (taken.insert(reading.part).second) continue;
      throw InputError(fmt::format("{}: monitors.csv has a column '{}' already; rename the monitor",
                                   study_.observation.monitors[k].origin, reading.part));
    }
  }
}

std::vector<output::NamedValue> Observations::measure() {
  std::vector<output::NamedValue> columns;
  for (const monitor::MonitorReadings& monitor : observer_.measure()) {
    for (const auto& [name, value] : monitor.readings) columns.push_back({name, value});
  }
  return columns;
}

void Observations::write_plot_notes() const {
  const physics::Observation& observation = study_.observation;
  Json json{{"format_version", format_version},
            {"case", study_.name},
            {"monitors", Json::array()},
            {"references", Json::array()}};
  if (observation.statistics) json["statistics_start"] = observation.statistics->start;
  for (const auto& [name, type, readings] : first_readings_) {
    Json& monitor = json["monitors"].emplace_back(Json{{"name", name}, {"type", cases::name_of(type)}});
    for (const monitor::Reading& reading : readings) monitor["columns"].push_back(reading.part);
  }
  for (const physics::Reference& reference : observation.references) {
    Json& entry =
        json["references"].emplace_back(Json{{"label", reference.label}, {"x", reference.x}, {"y", reference.y}});
    if (reference.bounds) entry["bounds"] = *reference.bounds;
    if (!reference.bounds) entry[reference.is_curve ? "curve" : "points"] = reference.points;
  }
  write_text(comm_, folder_.path() / "plots.json", json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

monitor::History Observations::history() const {
  const auto& statistics = study_.observation.statistics;
  monitor::History history;
  on_first_rank(comm_, [&] {
    history = monitor::summarise_history(folder_.monitors(), statistics ? statistics->start : flow_.time() / 2);
  });
  return history;
}

void Observations::write_table(const std::string& name, const monitor::Table& table) {
  std::string text;
  const auto separator = [&](const monitor::Column& column) { return &column == &table.back() ? '\n' : ','; };
  for (const monitor::Column& column : table) text += column.name + separator(column);
  for (std::size_t row = 0; row < table.front().values.size() && comm_.rank() == 0; ++row) {
    for (const monitor::Column& column : table) text += fmt::format("{}{}", column.values[row], separator(column));
  }
  write_text(comm_, folder_.path() / (name + ".csv"), text);
}

bool Observations::takes_fields() const { return study_.output.fields && output::Hdf5File::available(); }

void Observations::write_fields(const std::string& name, const physics::Grid& grid,
                                const std::vector<physics::NamedField>& fields) {
  output::write_snapshot(comm_, folder_.path() / name, grid, {fields.begin(), fields.end()},
                         {flow_.steps(), flow_.time()}, precision_of(study_.output));
}

}  // namespace plenum::run
