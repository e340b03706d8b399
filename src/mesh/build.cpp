#include <plenum/core/errors.hpp>
#include <plenum/core/memory.hpp>
#include <plenum/mesh/census.hpp>
#include <plenum/mesh/detail/checks.hpp>
#include <plenum/mesh/detail/connect.hpp>
#include <plenum/mesh/detail/flaws.hpp>
#include <plenum/mesh/detail/partition.hpp>
#include <plenum/mesh/detail/refine.hpp>
#include <plenum/mesh/detail/topology.hpp>
#include <plenum/mesh/inspect.hpp>

namespace plenum::mesh {
namespace {

using Transform = std::vector<expression::Expression>;

void check_transform(const Transform& transform, int dimension) {
  if (!transform.empty() && static_cast<int>(transform.size()) != dimension) {
    throw InputError(
        fmt::format("transform: a {0}-D mesh needs {0} expressions, not {1}", dimension, transform.size()));
  }
  for (const expression::Expression& formula : transform) {
    if (formula.depends_on(expression::Variable::t) || formula.depends_on(expression::Variable::temperature)) {
      throw InputError(fmt::format("transform: '{}' may depend on x, y and z only", formula.text()));
    }
  }
}

void apply_transform(const Transform& transform, Mesh& mesh) {
  for (std::size_t e = 0; e < mesh.element_numbers.size(); ++e) {
    const ElementNodes<double> nodes(mesh.coordinates.data(), nodes_of(mesh), e);
    for (int node = 0; node < mesh.nodes_per_element(); ++node) {
      const Vector old = nodes[node];
      for (int axis = 0; axis < mesh.dimension; ++axis) {
        const double value = transform[axis]({old[0], old[1], old[2]});
        if (!std::isfinite(value)) {
          throw InputError(fmt::format("transform: '{}' is not finite at {}, in element {}", transform[axis].text(),
                                       position_text(old, mesh.dimension), mesh.element_numbers[e] + 1));
        }
        nodes.component(axis)[node] = value;
      }
    }
  }
}

void assign_zones(const Communicator& comm, const Source& source, const std::vector<Element>& elements, Mesh& mesh) {
  mesh.zone_names = source.zone_names;
  const bool by_region = mesh.zone_names.empty();
  for (const Element& element : elements)
    mesh.zones.push_back(by_region ? static_cast<int>(element.region) : element.zone);
  if (!by_region) return;
  mesh.zone_names = {"fluid"};
  if (comm.max(std::count(mesh.regions.begin(), mesh.regions.end(), Region::solid)) > 0)
    mesh.zone_names.emplace_back("solid");
}

void note_turned_end(const Communicator& comm, const std::vector<Element>& elements, Mesh& mesh) {
  for (int e = 0; e < mesh.elements(); ++e) {
    if (elements[e].turned_sixths == 0) continue;
    mesh.turned_elements.push_back(e);
    mesh.turn = elements[e].turn();
  }
  mesh.turn = comm.max(mesh.turn);
}

/// Gives the mesh its share of the source's elements and their nodes. Returns their outlines.
std::vector<Element> distribute(const Communicator& comm, Source source, const MeshSettings& settings, Mesh& mesh) {
  mesh.element_numbers = partition(comm, source, settings.periodic);
  std::vector<Element> elements =
      fetch(comm, {source.global_elements, comm.size()}, source.slice, mesh.element_numbers);
  source.slice = std::vector<Element>();
  for (const Element& element : elements) mesh.regions.push_back(element.region);
  assign_zones(comm, source, elements, mesh);
  note_turned_end(comm, elements, mesh);
  mesh.coordinates = large_vector<double>(elements.size() * mesh.dimension * mesh.nodes_per_element());
  source.place_nodes(comm, elements, mesh);
  return elements;
}

void join_and_check(const Communicator& comm, const MeshSettings& settings, const std::vector<Vector>& translations,
                    std::vector<Element>& elements, Inspection& inspection) {
  Mesh& mesh = inspection.mesh;
  const bool transformed = !settings.transform.empty();
  // An inverted element would also confuse the search for neighbours, so it is reported first.
  check_jacobians(comm, mesh, transformed);
  // The outlines keep their corners from before the transform.
  Connection connection = connect(comm, elements, translations, settings.periodic, mesh);
  inspection.links = std::move(connection.links);
  find_flaws(comm, {comm, mesh.dimension, elements}, inspection.links, connection.unnamed_faces, mesh);
  check_periodic_shapes(comm, mesh, inspection.links, transformed);
}

int nodes_per_element(int dimension, int order) { return Lattice{dimension, order + 1}.size(); }

Census census_of(const Communicator& comm, const Source& source) {
  const auto is_fluid = [](const Element& element) { return element.region == Region::fluid; };
  const GlobalIndex fluid = comm.sum(std::count_if(source.slice.begin(), source.slice.end(), is_fluid));
  return {source.dimension, static_cast<double>(source.global_elements), static_cast<double>(fluid)};
}

/// Refuses a mesh that would be too large once refined. Returns the order to build it at.
int admit_mesh(const Communicator& comm, Census census, const MeshSettings& settings, const Leniency& leniency,
               const Admission& admit) {
  const int children = children_of(census.dimension, settings.refine).size();
  census.elements *= children;
  census.fluid_elements *= children;
  int order = settings.order;
  while (order > 2 && census.elements * nodes_per_element(census.dimension, order) > leniency.most_nodes) {
    order -= 2 - order % 2;
  }
  if (admit) admit(census);
  check_element_count(comm, census.elements, nodes_per_element(census.dimension, order));
  require_memory(comm, mesh_bytes(census, order) / comm.size(),
                 fmt::format("a mesh of {:.0f} elements of order {}", census.elements, order),
                 "Use fewer elements, a lower order or more machines");
  return order;
}

void check_ranges(const MeshSettings& settings) {
  if (settings.order < 1 || settings.order > max_order) {
    throw InputError(fmt::format("the order must be from 1 to {}, not {}", max_order, settings.order));
  }
  if (settings.refine < 0 || settings.refine > max_refinement) {
    throw InputError(fmt::format("refine must be from 0 to {}, not {}", max_refinement, settings.refine));
  }
}

Inspection inspect(const Communicator& comm, const MeshSettings& settings, const Leniency& leniency,
                   const Admission& admit) {
  check_ranges(settings);
  const Census foreseen = std::visit([&](const auto& kind) { return mesh::census_of(comm, kind); }, settings.source);
  admit_mesh(comm, foreseen, settings, leniency, admit);
  Source source = std::visit([&](const auto& kind) { return make_source(comm, kind); }, settings.source);
  const int order = admit_mesh(comm, census_of(comm, source), settings, leniency, admit);
  source = refine(comm, std::move(source), settings.refine);
  Inspection inspection{{}, {}, source.boundary_numbers};
  Mesh& mesh = inspection.mesh;
  mesh.dimension = source.dimension;
  mesh.order = order;
  mesh.global_elements = source.global_elements;
  mesh.boundary_names = source.boundary_names;
  check_transform(settings.transform, mesh.dimension);

  const std::vector<Vector> translations = source.translations;
  std::vector<Element> elements = distribute(comm, std::move(source), settings, mesh);
  if (!settings.transform.empty()) comm.agree([&] { apply_transform(settings.transform, mesh); });
  try {
    join_and_check(comm, settings, translations, elements, inspection);
  } catch (const InputError& error) {
    if (!leniency.keeps_refused) throw;
    inspection.refusal = error.what();
    inspection.links.clear();
    mesh.flaws.clear();
    mesh.boundary_names.clear();
    mesh.face_boundaries.assign(elements.size() * mesh.faces_per_element(), no_boundary);
  }
  return inspection;
}

}  // namespace

double mesh_bytes(const Census& census, int order) {
  const double coordinates = 1.0 * sizeof(double) * census.dimension * nodes_per_element(census.dimension, order);
  return census.elements * (coordinates + sizeof(Element) + sizeof(Link) * 2 * census.dimension);
}

Inspection inspect_mesh(const Communicator& comm, const MeshSettings& settings, const Leniency& leniency) {
  return inspect(comm, settings, leniency, nullptr);
}

Mesh build_mesh(const Communicator& comm, const MeshSettings& settings) { return build_mesh(comm, settings, nullptr); }

Mesh build_mesh(const Communicator& comm, const MeshSettings& settings, const Admission& admit) {
  Inspection inspection = inspect(comm, settings, {}, admit);
  Mesh mesh = std::move(inspection.mesh);
  refuse_hanging_nodes(mesh);
  mesh.topology = label_topology(comm, mesh, inspection.links);
  return mesh;
}

std::vector<int> boundaries_named(const std::vector<std::string>& boundary_names, const std::string& name) {
  std::vector<int> found;
  for (std::size_t i = 0; i < boundary_names.size(); ++i) {
    const bool is_part = (':' + boundary_names[i] + ':').find(':' + name + ':') != std::string::npos;
    if (is_part) found.push_back(static_cast<int>(i));
  }
  return found;
}

}  // namespace plenum::mesh
