#include <algorithm>
#include <plenum/case/tables.hpp>

namespace plenum::cases {
namespace {

TimeSettings read_time_control(const Node& table, Values& values) {
  TimeSettings time;
  const Node* duration = table.find_one_of({"end", "steps"});
  if (duration == nullptr) table.fail("give the time to 'end' at, or the number of 'steps'");
  if (duration->key == "end") time.end = values.positive(*duration);
  if (duration->key == "steps") time.steps = values.integer(*duration, 0, std::numeric_limits<int>::max());
  if (const Node* node = table.find_one_of({"step", "cfl"})) {
    if (node->key == "step") time.step = values.positive(*node);
    if (node->key == "cfl") time.cfl = values.positive(*node);
  }
  if (const Node* node = table.find("max_step")) {
    if (time.step) node->fail("this limits a step that follows 'cfl', but time.step is fixed");
    time.max_step = values.positive(*node);
  }
  if (const Node* node = table.find("steady")) time.steady = values.positive(*node);
  if (const Node* node = table.find("steady_temperature")) time.steady_temperature = node->as_boolean();
  return time;
}

}  // namespace

void read_time(const Node& table, Values& values, Case& study) {
  table.allow(
      {"end", "steps", "step", "cfl", "max_step", "steady", "steady_temperature", "order", "advection", "diffusion"});
  study.time = read_time_control(table, values);
  study.flow.watch_steadiness = study.time.steady.has_value();
  study.flow.settles_scalars = study.time.steady_temperature;
  if (const Node* node = table.find("order")) study.flow.time_order = static_cast<int>(values.integer(*node, 1, 3));
  if (const Node* node = table.find("advection")) {
    using sem::Advection;
    constexpr Advection schemes[] = {Advection::automatic, Advection::extrapolated, Advection::subcycled};
    study.flow.advection = schemes[node->as_choice({"automatic", "extrapolated", "subcycled"})];
  }
}

OutputSettings read_output(const Node& table, Values& values) {
  table.allow({"fields", "format", "fields_every_steps", "fields_every_time", "precision", "monitors_every_steps"});
  OutputSettings output;
  if (const Node* node = table.find("fields")) output.fields = node->as_boolean();
  if (const Node* node = table.find("format")) output.nek_format = node->as_choice({"hdf5", "nek"}) == 1;
  if (const Node* node = table.find("fields_every_steps")) output.fields_every_steps = values.count(*node);
  if (const Node* node = table.find("fields_every_time")) output.fields_every_time = values.positive(*node);
  if (const Node* node = table.find("precision"))
    output.double_precision = node->as_choice({"float32", "float64"}) == 1;
  if (const Node* node = table.find("monitors_every_steps")) output.monitors_every_steps = values.count(*node);
  return output;
}

InitialFileSettings read_initial_file(const Node& table, const Case& study, const std::filesystem::path& folder) {
  const Node* list = table.find("from_file");
  if (table.find("file") == nullptr && list == nullptr) return {};
  const Node& file = table.require("file");
  if (file.as_text().empty()) file.fail("give the path of a checkpoint or of a Nek field file");
  InitialFileSettings settings{folder / file.as_text(), {}};
  if (list == nullptr) return settings;
  std::vector<std::string> fields{"velocity", "pressure"};
  for (const physics::ScalarSettings& scalar : study.flow.scalars) fields.push_back(scalar.name);
  for (const Node& entry : list->as_array()) {
    // A scalar's name may have capitals, which a choice may not.
    const bool is_exact = std::find(fields.begin(), fields.end(), entry.as_text()) != fields.end();
    settings.fields.push_back(is_exact ? entry.text : fields[entry.as_choice(fields)]);
  }
  if (settings.fields.empty()) list->fail("name at least one field, or leave this key out to take them all");
  return settings;
}

CheckpointSettings read_checkpoint(const Node& table, Values& values) {
  table.allow({"enabled", "every_minutes", "every_steps", "every_time", "keep", "wall_limit_minutes"});
  CheckpointSettings checkpoint;
  const Node* enabled = table.find("enabled");
  checkpoint.enabled = enabled == nullptr || enabled->as_boolean();
  if (const Node* node = table.find("every_minutes")) checkpoint.every_minutes = values.positive(*node);
  if (const Node* node = table.find("every_steps")) checkpoint.every_steps = values.count(*node);
  if (const Node* node = table.find("every_time")) checkpoint.every_time = values.positive(*node);
  if (const Node* node = table.find("keep")) checkpoint.keep = values.count(*node);
  if (const Node* node = table.find("wall_limit_minutes")) checkpoint.wall_limit_minutes = values.positive(*node);
  return checkpoint;
}

}  // namespace plenum::cases
