#include <fmt/core.h>

#include <plenum/case/case.hpp>
#include <plenum/case/nek_codes.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <plenum/expression/spelling.hpp>

#include "bundle_info.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "mesh_picture.hpp"

namespace plenum::app {
namespace {

/// The coordinates of this many nodes take 0.8 GB.
constexpr double most_nodes_by_default = 1 << 25;
/// A picture of this many takes 0.4 GB.
constexpr double most_nodes_to_show = 1 << 22;

std::string extension_of(const std::filesystem::path& path) {
  return expression::lower_case(path.extension().string());
}

/// The mesh of a case, or of a file, with the command's options applied.
struct Request {
  std::optional<cases::Case> study;
  mesh::MeshSettings settings;
  mesh::Leniency leniency;
};

Request request_of(const Communicator& comm, const MeshArguments& arguments, double most_nodes) {
  const std::filesystem::path path = arguments.path;
  std::error_code reported_when_read;
  Request request;
  mesh::MeshSettings& settings = request.settings;
  settings.source = mesh::FileSettings{path};
  if (comm.max(extension_of(path) == ".toml" || std::filesystem::is_directory(path, reported_when_read))) {
    settings = request.study.emplace(cases::read_case(comm, path, arguments.overrides, cases::Purpose::mesh)).mesh;
    if (request.study->grid) {
      throw InputError(
          fmt::format("{} has a Cartesian grid, not elements; `plenum check` describes it", arguments.path));
    }
  } else if (!arguments.overrides.empty()) {
    throw InputError(fmt::format("--set changes a case, and {} is a mesh file", arguments.path));
  }
  if (arguments.order > 0) {
    settings.order = arguments.order;
  } else {
    request.leniency.most_nodes = most_nodes;
  }
  settings.refine = arguments.refine.value_or(settings.refine);
  for (const std::string& name : arguments.solids) {
    auto* file = std::get_if<mesh::FileSettings>(&settings.source);
    if (file == nullptr) throw InputError("--solid needs a mesh from Gmsh");
    file->solids.push_back(name);
  }
  return request;
}

std::vector<std::filesystem::path> inputs_of(const Request& request) {
  std::vector<std::filesystem::path> inputs;
  if (request.study) inputs.push_back(request.study->path);
  if (const auto* file = std::get_if<mesh::FileSettings>(&request.settings.source)) inputs.push_back(file->path);
  return inputs;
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

/// What a mesh command has to say, in both forms.
struct Description {
  std::string text;
  Json json;

  [[nodiscard]] Report report() const { return {text, dump(json)}; }
};

void add_zones(const mesh::MeshSummary& summary, Description& to) {
  std::string table =
      fmt::format("\n{:21}{:>10}{:>16}\n", "zone", "elements", summary.dimension == 2 ? "area" : "volume");
  to.json["zones"] = Json::array();
  for (const auto& [name, elements, volume, solid] : summary.zones) {
    table += fmt::format("{:21}{:10}{:16.8g}{}\n", name, elements, volume, solid ? "  solid" : "");
    to.json["zones"].push_back({{"name", name}, {"elements", elements}, {"volume", volume}, {"solid", solid}});
  }
  if (summary.zones.size() > 1) to.text += table;
}

void add_flaws(const mesh::Mesh& mesh, Description& to) {
  if (!mesh.flaws.empty()) to.text += "\n";
  to.json["flaws"] = Json::array();
  for (const mesh::Flaw& flaw : mesh.flaws) {
    const std::string message = describe(flaw, mesh);
    to.text += fmt::format("Warning: {}.\n", message);
    to.json["flaws"].push_back(
        {{"kind", flaw.kind == mesh::Flaw::Kind::hanging_node ? "hanging_node" : "unnamed_faces"},
         {"faces", flaw.faces},
         {"position", std::vector<double>(flaw.position.begin(), flaw.position.begin() + mesh.dimension)},
         {"message", message}});
  }
}

Description describe_mesh(const Communicator& comm, const Request& request, const mesh::Mesh& mesh) {
  const mesh::MeshSummary summary = mesh::summarise(comm, mesh);
  Description description{to_text(summary), to_json(summary)};
  description.json["order"] = mesh.order;
  add_zones(summary, description);
  if (const auto bundle = mesh::summarise_bundle(request.settings, summary)) {
    description.text += bundle_text(*bundle);
    description.json["bundle"] = bundle_json(*bundle);
  }
  add_flaws(mesh, description);
  if (mesh.order < request.settings.order) {
    description.text += fmt::format("\nMeasured at order {}, to save memory; --order sets another.\n", mesh.order);
  }
  return description;
}

void add_records(const mesh::WrittenRe2& written, Description& to) {
  if (!written.boundaries.empty()) to.text += fmt::format("\n{:21}{:>10}  {}\n", "in the .re2", "number", "codes");
  for (Json& entry : to.json["boundaries"]) {
    const auto found = written.boundaries.find(entry["name"].get<std::string>());
    if (found == written.boundaries.end()) continue;
    const auto& [codes, number] = found->second;
    const std::string flow = codes.flow.empty() ? "MSH" : codes.flow;
    to.text +=
        fmt::format("{:21}{:10}  {}{}{}\n", found->first, number, flow, codes.heat.empty() ? "" : ", ", codes.heat);
    entry["number"] = number;
    entry["code"] = flow;
  }
  to.json["boundary_shift"] = written.boundary_shift;
  to.text += fmt::format("\nThe file's boundaries are within {:.2g} of the mesh's.\n", written.boundary_shift);
}

/// With `may_refine`, a small mesh that is too curved for the format is refined once more.
Description write_for_nek(const Communicator& comm, Request request, const std::filesystem::path& path,
                          bool may_refine) {
  constexpr GlobalIndex most_elements_to_refine = 1 << 17;
  request.settings.order = std::max(request.settings.order, 2);  // for the midside nodes
  mesh::Inspection inspection = mesh::inspect_mesh(comm, request.settings, request.leniency);
  std::map<std::string, mesh::NekCodes> codes;
  if (request.study) codes = cases::nek_codes(comm, *request.study, inspection.mesh);
  try {
    const mesh::WrittenRe2 written = mesh::write_re2(comm, path, request.settings, codes, inspection);
    Description description = describe_mesh(comm, request, inspection.mesh);
    description.json["refine"] = request.settings.refine;
    add_records(written, description);
    return description;
  } catch (const mesh::TooCurved&) {
    if (!may_refine || inspection.mesh.global_elements > most_elements_to_refine) throw;
  }
  inspection = {};
  ++request.settings.refine;
  Description description = write_for_nek(comm, request, path, false);
  description.text += "The mesh was refined once, as the curves that a .re2 can hold would have inverted an element.\n";
  return description;
}

std::string legend(const char* field, const std::vector<std::string>& names) {
  std::string text = fmt::format("The field '{}' holds", field);
  for (std::size_t i = 0; i < names.size(); ++i)
    text += fmt::format("{} {} for {}", i == 0 ? "" : ",", i + 1, names[i]);
  return names.empty() ? "" : text + ".\n";
}

Description write_for_viewers(const Communicator& comm, Request request, std::filesystem::path path) {
  check_output(comm, path.replace_extension(".h5"), inputs_of(request));
  request.leniency.keeps_refused = true;
  const mesh::Inspection inspection = mesh::inspect_mesh(comm, request.settings, request.leniency);
  const mesh::Mesh& mesh = inspection.mesh;
  write_mesh_picture(comm, path.replace_extension(), mesh);
  Description description = describe_mesh(comm, request, mesh);
  description.text += "\n" + legend("boundary", mesh.boundary_names) + legend("zone", mesh.zone_names);
  if (!inspection.refusal.empty()) {
    description.text += fmt::format("Warning: a run refuses this mesh: {}.\n", inspection.refusal);
    description.json["refusal"] = inspection.refusal;
  }
  return description;
}

}  // namespace

Report mesh_info_command(const Communicator& comm, const MeshArguments& arguments) {
  const Request request = request_of(comm, arguments, most_nodes_by_default);
  return describe_mesh(comm, request, mesh::inspect_mesh(comm, request.settings, request.leniency).mesh).report();
}

Report mesh_write_command(const Communicator& comm, const MeshArguments& arguments) {
  const std::filesystem::path path = arguments.output;
  const bool for_nek = extension_of(path) == ".re2";
  if (!for_nek && path.extension() != ".xdmf") {
    throw InputError(fmt::format(
        "cannot write {}: the name must end in .re2, for Nek5000 and nekRS, or in .xdmf, for ParaView and VisIt",
        arguments.output));
  }
  const Request request = request_of(comm, arguments, for_nek ? most_nodes_by_default : most_nodes_to_show);
  check_output(comm, path, inputs_of(request));
  Description description =
      for_nek ? write_for_nek(comm, request, path, !arguments.refine) : write_for_viewers(comm, request, path);
  description.text += fmt::format("Wrote {}.\n", arguments.output);
  return description.report();
}

}  // namespace plenum::app
