#include <plenum/core/errors.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/mesh/detail/checks.hpp>
#include <plenum/mesh/detail/connect.hpp>
#include <plenum/mesh/detail/partition.hpp>
#include <plenum/mesh/detail/topology.hpp>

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

/// Gives the mesh its share of the source's elements and their nodes. Returns their outlines.
std::vector<Element> distribute(const Communicator& comm, Source source, const MeshSettings& settings, Mesh& mesh) {
  mesh.element_numbers = partition(comm, source, settings.periodic);
  std::vector<Element> elements =
      fetch(comm, {source.global_elements, comm.size()}, source.slice, mesh.element_numbers);
  source.slice = std::vector<Element>();
  for (const Element& element : elements) mesh.regions.push_back(element.region);
  mesh.coordinates.resize(elements.size() * mesh.dimension * mesh.nodes_per_element());
  source.place_nodes(comm, elements, mesh);
  return elements;
}

}  // namespace

Mesh build_mesh(const Communicator& comm, const MeshSettings& settings) {
  if (settings.order < 1 || settings.order > max_order) {
    throw InputError(fmt::format("the order must be from 1 to {}, not {}", max_order, settings.order));
  }
  Source source = std::visit([&](const auto& kind) { return make_source(comm, kind); }, settings.source);
  Mesh mesh;
  mesh.dimension = source.dimension;
  mesh.order = settings.order;
  mesh.global_elements = source.global_elements;
  mesh.boundary_names = source.boundary_names;
  check_element_count(comm, static_cast<double>(mesh.global_elements), mesh.nodes_per_element());
  check_transform(settings.transform, mesh.dimension);

  std::vector<Element> elements = distribute(comm, std::move(source), settings, mesh);
  const bool transformed = !settings.transform.empty();
  if (transformed) comm.agree([&] { apply_transform(settings.transform, mesh); });
  // An inverted element would also confuse the search for neighbours, so it is reported first.
  check_jacobians(comm, mesh, transformed);
  // The outlines keep their corners from before the transform.
  const std::vector<Link> links = connect(comm, std::move(elements), settings.periodic, mesh);
  check_periodic_shapes(comm, mesh, links, transformed);
  mesh.topology = label_topology(comm, mesh, links);
  return mesh;
}

std::vector<int> boundaries_named(const std::vector<std::string>& boundary_names, const std::string& name) {
  std::vector<int> found;
  for (std::size_t i = 0; i < boundary_names.size(); ++i) {
    const std::string& full = boundary_names[i];
    const std::size_t colon = full.rfind(':');
    const bool by_part =
        colon != std::string::npos && (full.substr(0, colon) == name || full.substr(colon + 1) == name);
    if (full == name || by_part) found.push_back(static_cast<int>(i));
  }
  return found;
}

}  // namespace plenum::mesh
