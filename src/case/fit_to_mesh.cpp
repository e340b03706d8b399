#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <plenum/case/case.hpp>
#include <plenum/core/errors.hpp>
#include <plenum/expression/spelling.hpp>

namespace plenum::cases {
namespace {

using expression::Variable;

std::string list_boundaries(const mesh::Mesh& mesh) {
  if (mesh.boundary_names.empty()) return "The mesh has no boundaries (periodic faces take no condition).";
  return fmt::format("The mesh's boundaries are: {}", fmt::join(mesh.boundary_names, ", "));
}

std::string table_header(const std::string& name) {
  const bool bare = expression::is_parameter_name("_" + name);
  return fmt::format("[boundary.{0}{1}{0}]", bare ? "" : "\"", name);
}

/// [boundary.default] serves the boundaries that have no table of their own.
void apply_default(const Boundary& boundary, const mesh::Mesh& mesh, std::vector<const Boundary*>& matches) {
  const Boundary* none = nullptr;
  if (std::count(matches.begin(), matches.end(), none) == 0) {
    throw InputError(fmt::format("{}: no boundary is left for it\n{}", boundary.place, list_boundaries(mesh)));
  }
  std::replace(matches.begin(), matches.end(), none, &boundary);
}

/// They may be a crack or a forgotten outlet, so only a table of their own will do.
void refuse_unnamed_faces(const Case& study, const mesh::Mesh& mesh, const std::vector<const Boundary*>& matches) {
  for (const mesh::Flaw& flaw : mesh.flaws) {
    if (flaw.kind != mesh::Flaw::Kind::unnamed_faces || matches[flaw.boundary] != nullptr) continue;
    throw InputError(fmt::format(
        "{}: the mesh has {}. Name them or mend the mesh; if they are meant, add a table {}\n{}", study.path.string(),
        mesh::describe(flaw, mesh), table_header(mesh.boundary_names[flaw.boundary]), list_boundaries(mesh)));
  }
}

/// For each boundary of the mesh, the case's table for it, or null.
std::vector<const Boundary*> match_boundaries(const Case& study, const mesh::Mesh& mesh) {
  std::vector<const Boundary*> matches(mesh.boundary_names.size());
  const Boundary* fallback = nullptr;
  for (const Boundary& boundary : study.boundaries) {
    if (boundary.name == "default") {
      fallback = &boundary;
      continue;
    }
    const std::vector<int> indices = mesh::boundaries_named(mesh.boundary_names, boundary.name);
    if (indices.empty()) {
      throw InputError(fmt::format("{}: the mesh has no boundary '{}'{}\n{}", boundary.place, boundary.name,
                                   expression::did_you_mean(boundary.name, mesh.boundary_names),
                                   list_boundaries(mesh)));
    }
    for (const int index : indices) {
      if (matches[index] != nullptr) {
        throw InputError(fmt::format("{}: the boundary '{}' already has a condition, from {}", boundary.place,
                                     mesh.boundary_names[index], matches[index]->place));
      }
      matches[index] = &boundary;
    }
  }
  refuse_unnamed_faces(study, mesh, matches);
  if (fallback != nullptr) apply_default(*fallback, mesh, matches);
  return matches;
}

void require_conditions(const Case& study, const mesh::Mesh& mesh, const mesh::MeshSummary& summary,
                        const std::vector<const Boundary*>& matches) {
  std::vector<std::string> open;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i] == nullptr && summary.boundaries[i].touches_fluid) open.push_back(mesh.boundary_names[i]);
  }
  if (open.empty()) return;
  throw InputError(fmt::format("{}: no condition for boundary '{}'; add a table such as {} with type = \"wall\"\n{}",
                               study.path.string(), fmt::join(open, "', '"), table_header(open.front()),
                               list_boundaries(mesh)));
}

void check_dimension(const Formula& formula, int dimension) {
  if (formula.is_vector && static_cast<int>(formula.components.size()) != dimension) {
    throw InputError(fmt::format("{0}: the mesh is {1}-D, so this needs {1} entries, not {2}", formula.place, dimension,
                                 formula.components.size()));
  }
  for (const expression::Expression& component : formula.components) {
    if (dimension == 2 && component.depends_on(Variable::z)) {
      throw InputError(fmt::format("{}: the mesh is 2-D, so there is no z", formula.place));
    }
  }
}

std::vector<int> nodes_of_face(const mesh::Mesh& mesh, int face) {
  int stride = 1;
  for (int axis = 0; axis < face / 2; ++axis) stride *= mesh.order + 1;
  std::vector<int> nodes;
  for (int node = 0; node < mesh.nodes_per_element(); ++node) {
    if (node / stride % (mesh.order + 1) == face % 2 * mesh.order) nodes.push_back(node);
  }
  return nodes;
}

/// With no `time`, components that depend on it go unchecked.
void check_finite(const Formula& formula, std::optional<double> time, const mesh::Mesh& mesh, int element,
                  const std::vector<int>& nodes) {
  const std::size_t stride = mesh.nodes_per_element();
  const double* x = mesh.coordinates.data() + stride * mesh.dimension * element;
  for (const expression::Expression& component : formula.components) {
    if (component.is_constant() || (!time && component.depends_on(Variable::t))) continue;
    for (const int node : nodes) {
      const expression::Point at{x[node], x[stride + node], mesh.dimension == 3 ? x[2 * stride + node] : 0,
                                 time.value_or(0)};
      if (std::isfinite(component(at))) continue;
      throw InputError(fmt::format("{}: \"{}\" is not finite at x = {:.6g}, y = {:.6g}, z = {:.6g}, t = {:.6g}",
                                   formula.place, component.text(), at.x, at.y, at.z, at.t));
    }
  }
}

void check_values(const Case& study, const mesh::Mesh& mesh, const std::vector<const Boundary*>& matches) {
  std::vector<int> all_nodes(mesh.nodes_per_element());
  std::iota(all_nodes.begin(), all_nodes.end(), 0);
  for (int element = 0; element < mesh.elements(); ++element) {
    if (mesh.regions[element] != mesh::Region::fluid) continue;
    for (const Formula* formula : {&study.force, &study.initial.velocity, &study.initial.pressure}) {
      check_finite(*formula, 0, mesh, element, all_nodes);
    }
    for (const Formula* formula : {&study.exact.velocity, &study.exact.pressure}) {
      check_finite(*formula, study.time.end, mesh, element, all_nodes);
    }
    for (int face = 0; face < mesh.faces_per_element(); ++face) {
      const int boundary = mesh.face_boundaries[element * mesh.faces_per_element() + face];
      if (boundary == mesh::no_boundary) continue;
      const std::vector<int> nodes = nodes_of_face(mesh, face);
      check_finite(matches[boundary]->values.velocity, 0, mesh, element, nodes);
      check_finite(matches[boundary]->values.pressure, 0, mesh, element, nodes);
    }
  }
}

void check_dimensions(const Case& study, int dimension) {
  check_dimension(study.force, dimension);
  std::vector<const FlowFormulas*> flows{&study.initial, &study.exact};
  for (const Boundary& boundary : study.boundaries) flows.push_back(&boundary.values);
  for (const FlowFormulas* flow : flows) {
    check_dimension(flow->velocity, dimension);
    check_dimension(flow->pressure, dimension);
  }
}

}  // namespace

sem::FlowSettings fit_to_mesh(const Communicator& comm, const Case& study, const mesh::Mesh& mesh,
                              const mesh::MeshSummary& summary) {
  const std::vector<const Boundary*> matches = match_boundaries(study, mesh);
  require_conditions(study, mesh, summary, matches);
  check_dimensions(study, mesh.dimension);
  comm.agree([&] { check_values(study, mesh, matches); });

  sem::FlowSettings flow = study.flow;
  flow.force = study.force.vector();
  flow.initial_velocity = study.initial.velocity.vector();
  flow.initial_pressure = study.initial.pressure.scalar();
  for (const Boundary* boundary : matches) {
    sem::BoundaryCondition& condition = flow.boundaries.emplace_back();
    if (boundary == nullptr) continue;
    condition = {boundary->type, boundary->values.velocity.vector(), boundary->values.pressure.scalar()};
  }
  return flow;
}

}  // namespace plenum::cases
