#include <fmt/core.h>

#include <plenum/case/case.hpp>
#include <plenum/expression/spelling.hpp>

#include "bundle_info.hpp"
#include "commands.hpp"
#include "json.hpp"

namespace plenum::app {
namespace {

mesh::MeshSettings settings_for(const Communicator& comm, const MeshArguments& arguments) {
  const std::filesystem::path path = arguments.path;
  std::error_code reported_when_read;
  const bool is_case = expression::lower_case(path.extension().string()) == ".toml" ||
                       std::filesystem::is_directory(path, reported_when_read);
  mesh::MeshSettings settings;
  settings.source = mesh::FileSettings{path};
  if (comm.max(is_case)) settings = cases::read_case(comm, path).mesh;
  if (arguments.order > 0) settings.order = arguments.order;
  return settings;
}

std::string to_text(const mesh::MeshSummary& summary) {
  const bool flat = summary.dimension == 2;
  std::string text;
  const auto line = [&](const std::string& label, const std::string& value) {
    text += fmt::format("{:21}{}\n", label, value);
  };
  line("dimension", std::to_string(summary.dimension));
  line("elements", fmt::format("{} ({} solid)", summary.elements, summary.solid_elements));
  line(flat ? "area" : "volume", fmt::format("{:.8g} ({:.8g} fluid)", summary.volume, summary.fluid_volume));
  line("min scaled Jacobian", fmt::format("{:.4g}", summary.min_scaled_jacobian));
  line("mean scaled Jacobian", fmt::format("{:.4g}", summary.mean_scaled_jacobian));
  for (int axis = 0; axis < summary.dimension; ++axis) {
    line({"xyz"[axis]}, fmt::format("{:.6g} to {:.6g}", summary.lower[axis], summary.upper[axis]));
  }
  if (summary.boundaries.empty()) return text + "\nno boundaries\n";
  text += fmt::format("\n{:21}{:>10}{:>16}\n", "boundary", "faces", flat ? "length" : "area");
  for (const mesh::BoundarySummary& boundary : summary.boundaries) {
    line(boundary.name,
         fmt::format("{:10}{:16.8g}{}", boundary.faces, boundary.area, boundary.touches_fluid ? "" : "  solid only"));
  }
  return text;
}

Json to_json(const mesh::MeshSummary& summary) {
  const auto point = [&](const std::array<double, 3>& x) {
    return std::vector<double>(x.begin(), x.begin() + summary.dimension);
  };
  Json boundaries = Json::array();
  for (const mesh::BoundarySummary& boundary : summary.boundaries) {
    boundaries.push_back({{"name", boundary.name},
                          {"faces", boundary.faces},
                          {"area", boundary.area},
                          {"touches_fluid", boundary.touches_fluid}});
  }
  return {{"dimension", summary.dimension},
          {"elements", summary.elements},
          {"solid_elements", summary.solid_elements},
          {"volume", summary.volume},
          {"fluid_volume", summary.fluid_volume},
          {"min_scaled_jacobian", summary.min_scaled_jacobian},
          {"mean_scaled_jacobian", summary.mean_scaled_jacobian},
          {"lower", point(summary.lower)},
          {"upper", point(summary.upper)},
          {"boundaries", boundaries}};
}

}  // namespace

Report mesh_info_command(const Communicator& comm, const MeshArguments& arguments) {
  const mesh::MeshSettings settings = settings_for(comm, arguments);
  const mesh::MeshSummary summary = mesh::summarise(comm, mesh::build_mesh(comm, settings));
  std::string text = to_text(summary);
  Json json = to_json(summary);
  if (const auto bundle = mesh::summarise_bundle(settings, summary)) {
    text += bundle_text(*bundle);
    json["bundle"] = bundle_json(*bundle);
  }
  return {text, dump(json)};
}

}  // namespace plenum::app
