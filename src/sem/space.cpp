#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <plenum/core/errors.hpp>
#include <plenum/core/quadrature.hpp>
#include <plenum/sem/element_order.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {
namespace {

std::vector<GlobalIndex> numbers_of(const mesh::Mesh& mesh, const std::vector<int>& elements, int n) {
  const std::vector<GlobalIndex> all = mesh::number_nodes(mesh, n - 1);
  const Index nodes = Layout{mesh.dimension, n}.nodes();
  std::vector<GlobalIndex> numbers;
  numbers.reserve(elements.size() * nodes);
  for (const int element : elements)
    numbers.insert(numbers.end(), &all[element * nodes], &all[element * nodes] + nodes);
  return numbers;
}

// Padding repeats the last element, so that its geometry is as regular as any other's.
Array<double> interleaved_coordinates(const mesh::Mesh& mesh, const Selection& selection, const Layout& layout) {
  auto coordinates = allocate<double>("plenum::sem::coordinates", layout.dimension * layout.points());
  const auto host = Kokkos::create_mirror_view(coordinates);
  for (int element = 0; element < layout.elements; ++element) {
    const Index source = selection.elements[std::min(element, selection.size() - 1)];
    const double* next = &mesh.coordinates[source * layout.dimension * layout.nodes()];
    for (int axis = 0; axis < layout.dimension; ++axis) {
      for (int node = 0; node < layout.nodes(); ++node)
        host(axis * layout.points() + layout.index(element, node)) = *next++;
    }
  }
  Kokkos::deep_copy(coordinates, host);
  return coordinates;
}

std::vector<double> node_weights(const Layout& layout) {
  const std::vector<double> along_axis = lobatto_rule(layout.n).weights;
  std::vector<double> weights(layout.nodes(), 1.0);
  for (int node = 0; node < layout.nodes(); ++node) {
    for (int axis = 0; axis < layout.dimension; ++axis) weights[node] *= along_axis[layout.position(node, axis)];
  }
  return weights;
}

std::vector<FaceNode> nodes_of(const std::vector<BoundaryFace>& faces, const kernels::NodalGeometry& geometry) {
  const Layout& layout = geometry.layout;
  const int dimension = layout.dimension;
  std::vector<std::vector<int>> on_face(2 * dimension);
  for (int face = 0; face < 2 * dimension; ++face) on_face[face] = face_nodes(layout, face);
  std::vector<LocalIndex> places;
  for (const BoundaryFace& face : faces) {
    for (const int node : on_face[face.face]) places.push_back(layout.index(face.element, node));
  }
  const auto metrics = to_host(values_at(to_device("plenum::sem::places", places), layout.shape(dimension * dimension),
                                         geometry.metrics.data()));
  const std::vector<double> weights = node_weights(layout);
  const double end_weight = lobatto_rule(layout.n).weights[0];
  std::vector<FaceNode> nodes;
  for (const BoundaryFace& face : faces) {
    for (const int node : on_face[face.face]) {
      const std::size_t k = nodes.size();
      const double scale = (face.face % 2 == 0 ? -1 : 1) * weights[node] / end_weight;
      Vector3 area{};
      for (int b = 0; b < dimension; ++b)
        area[b] = scale * metrics[(face.face / 2 * dimension + b) * places.size() + k];
      nodes.push_back({places[k], face.boundary, area});
    }
  }
  return nodes;
}

// Faces between fluid and solid have names, but bound no space that covers both. Their centres are shared.
void drop_inner_faces(const mesh::Mesh& mesh, Space& space) {
  const Layout layout = space.selection.layout(mesh.dimension, 3);
  const std::vector<double> copies =
      space.selection.connect(space.comm, mesh, layout.n).sums(std::vector<double>(layout.points(), 1.0));
  const auto is_inner = [&](const BoundaryFace& face) {
    const int centre = layout.nodes() / 2 + (face.face % 2 == 0 ? -1 : 1) * layout.stride(face.face / 2);
    return copies[layout.index(face.element, centre)] > 1;
  };
  auto& faces = space.boundary_faces;
  faces.erase(std::remove_if(faces.begin(), faces.end(), is_inner), faces.end());
}

void set_diagonals(Space& space, const kernels::NodalGeometry& geometry) {
  const Layout layout = space.layout;
  space.mass = space.make_field("plenum::sem::mass", 1);
  space.inverse_mass = space.make_field("plenum::sem::inverse_mass", 1);
  space.stiffness_diagonal = allocate<float>("plenum::sem::stiffness_diagonal", space.points());
  const auto weights = to_device("plenum::sem::weights", node_weights(layout));
  const float* shares = space.gather_scatter.shares();
  const double* jacobian = geometry.jacobian.data();
  double* mass = space.mass.data();
  double* inverse = space.inverse_mass.data();
  for_each_index(
      "plenum::sem::mass", space.points(),
      KOKKOS_LAMBDA(Index i) { inverse[i] = mass[i] = shares[i] > 0 ? jacobian[i] * weights(layout.node_of(i)) : 0; });
  space.gather_scatter.sum(1, inverse);
  space.volume = space.comm.sum(sum_each(
      "plenum::sem::volume", space.scalar(), KOKKOS_LAMBDA(At at) {
        inverse[at.i] = inverse[at.i] > 0 ? 1 / inverse[at.i] : 0;
        return mass[at.i];
      }));
  const Array<double> diagonal = kernels::stiffness_diagonal(layout, geometry.stiffness.data());
  space.gather_scatter.sum(1, diagonal.data());
  assign(space.scalar(), 1, diagonal.data(), space.stiffness_diagonal.data());
}

}  // namespace

std::vector<int> face_nodes(const Layout& layout, int face) {
  std::vector<int> nodes;
  for (int node = 0; node < layout.nodes(); ++node) {
    if (layout.position(node, face / 2) == (face % 2) * (layout.n - 1)) nodes.push_back(node);
  }
  return nodes;
}

Array<double> values_at(const Array<LocalIndex>& places, Shape shape, const double* field) {
  const auto count = static_cast<Index>(places.size());
  Array<double> values("plenum::sem::values_at", count * shape.components);
  for_each_index(
      "plenum::sem::values_at", count, KOKKOS_LAMBDA(Index k) {
        for (int c = 0; c < shape.components; ++c) values(c * count + k) = field[c * shape.points + places(k)];
      });
  return values;
}

void set_values_at(const Array<LocalIndex>& places, Shape shape, double scale, const double* values, double* field) {
  const LocalIndex* place = places.data();
  for_each(
      "plenum::sem::set_values_at", {static_cast<Index>(places.size()), shape.components},
      KOKKOS_LAMBDA(At at) { field[at.component * shape.points + place[at.point]] = scale * values[at.i]; });
}

double add_outside_padding(const Space& space, double scale, const double* values, double offset, double* field) {
  const float* shares = space.gather_scatter.shares();
  return max_each(
      "plenum::sem::add_force", space.scalar(), KOKKOS_LAMBDA(At at) {
        const double difference = values[at.i] - offset;
        const double value = shares[at.i] > 0 ? difference : 0;
        field[at.i] += scale * value;
        return fabs(value);
      });
}

expression::Points points_of(const Array<double>& coordinates, int dimension) {
  const std::size_t count = coordinates.size() / dimension;
  const double* x = coordinates.data();
  return {count, x, x + count, dimension == 3 ? x + 2 * count : nullptr};
}

Selection::Selection(const Communicator& comm, const mesh::Mesh& mesh, std::optional<mesh::Region> region) {
  std::vector<int> chosen;
  for (int element = 0; element < mesh.elements(); ++element) {
    if (!region || mesh.regions[element] == *region) chosen.push_back(element);
  }
  const Index points = Index{kernels::whole_blocks(static_cast<int>(chosen.size()))} * mesh.nodes_per_element();
  if (comm.max(points) > std::numeric_limits<int>::max()) {
    throw InputError("one rank would hold more than 2^31 nodes: use more ranks");
  }
  // Elements that share any node share a corner.
  const std::vector<GlobalIndex> corners = numbers_of(mesh, chosen, 2);
  std::vector<GlobalIndex> shared;
  for (const auto& [number, rank] : find_sharers(comm, corners)) shared.push_back(number);
  std::vector<int> sharers(mesh.elements());
  std::vector<int> outer;
  std::vector<int> interior;
  auto corner = corners.begin();
  for (const int element : chosen) {
    for (const auto last = corner + (1 << mesh.dimension); corner != last; ++corner) {
      const auto [first, end] = std::equal_range(shared.begin(), shared.end(), *corner);
      sharers[element] += static_cast<int>(end - first);
    }
    (sharers[element] > 0 ? outer : interior).push_back(element);
  }
  exchanging = static_cast<int>(outer.size());
  const int early = early_elements(exchanging, static_cast<int>(chosen.size()));
  if (early > 0) std::stable_sort(outer.begin(), outer.end(), [&](int a, int b) { return sharers[a] > sharers[b]; });
  append(mesh, {outer.begin(), outer.begin() + early});
  append(mesh, {outer.begin() + early, outer.end()});
  append(mesh, interior);
}

void Selection::append(const mesh::Mesh& mesh, const std::vector<int>& more) {
  for (const int element : lined_up(mesh, more, kernels::lanes, size())) elements.push_back(element);
}

GatherScatter Selection::connect(const Communicator& comm, const mesh::Mesh& mesh, int n) const {
  return {comm, layout(mesh.dimension, n), numbers_of(mesh, elements, n), exchanging};
}

Selection Selection::with_solids(const Communicator& comm, const mesh::Mesh& mesh) const {
  std::vector<int> solids;
  for (int element = 0; element < mesh.elements(); ++element) {
    if (mesh.regions[element] != mesh::Region::fluid) solids.push_back(element);
  }
  Selection all = *this;
  all.append(mesh, solids);
  all.exchanging = comm.size() > 1 ? all.size() : 0;
  return all;
}

Space::Space(const Communicator& comm, const mesh::Mesh& mesh, Selection elements)
    : comm(comm),
      selection(std::move(elements)),
      layout(selection.layout(mesh.dimension, mesh.order + 1)),
      gather_scatter(selection.connect(comm, mesh, layout.n)),
      turned_end(mesh, selection.elements, layout),
      coordinates(interleaved_coordinates(mesh, selection, layout)),
      global_elements(comm.sum(GlobalIndex{selection.size()})),
      mesh_elements_(mesh.elements()) {
  for (int element = 0; element < selection.size(); ++element) {
    const int source = selection.elements[element];
    element_numbers.push_back(mesh.element_numbers[source]);
    for (int face = 0; face < mesh.faces_per_element(); ++face) {
      const int boundary = mesh.face_boundaries[source * mesh.faces_per_element() + face];
      if (boundary != mesh::no_boundary) boundary_faces.push_back({element, face, boundary});
    }
  }
  const auto is_solid = [&](int element) { return mesh.regions[element] != mesh::Region::fluid; };
  if (comm.max(std::any_of(selection.elements.begin(), selection.elements.end(), is_solid)))
    drop_inner_faces(mesh, *this);
  const kernels::NodalGeometry geometry(layout, coordinates.data());
  double_geometry.emplace(geometry);
  float_geometry.emplace(geometry);
  float_variation = geometry.float_variation;
  boundary_nodes = nodes_of(boundary_faces, geometry);
  set_diagonals(*this, geometry);
}

expression::Points Space::nodes() const { return points_of(coordinates, dimension()); }

void Space::to_nodal(const std::function<void(ElementRange)>& produce, int components, double* field) const {
  sum_vector_after(produce, components, field);
  multiply(layout.shape(components), inverse_mass.data(), field);
}

void Space::make_continuous(int components, double* field) const {
  multiply(layout.shape(components), mass.data(), field);
  to_nodal([](ElementRange /*range*/) {}, components, field);
}

double Space::mean(const double* field) const {
  const double* weights = mass.data();
  return comm.sum(sum_each(
             "plenum::sem::mean", scalar(), KOKKOS_LAMBDA(At at) { return weights[at.i] * field[at.i]; })) /
         volume;
}

std::vector<double> Space::in_mesh_order(const double* field) const {
  const std::vector<double> stored = to_host(field, points());
  std::vector<double> values(static_cast<std::size_t>(mesh_elements_) * layout.nodes());
  for (int element = 0; element < selection.size(); ++element) {
    double* target = &values[Index{selection.elements[element]} * layout.nodes()];
    for (int node = 0; node < layout.nodes(); ++node) target[node] = stored[layout.index(element, node)];
  }
  return values;
}

std::string Space::place_of_largest(const double* field) const {
  const std::vector<double> values = to_host(field, points());
  const auto size_at = [&](Index i) { return std::isnan(values[i]) ? HUGE_VAL : values[i]; };
  Index best = -1;
  for (Index i = 0; i < points(); ++i) {
    if (layout.element_of(i) < selection.size() && (best < 0 || size_at(i) > size_at(best))) best = i;
  }
  const double largest = comm.max(best < 0 ? -HUGE_VAL : size_at(best));
  const int holder = comm.min(best >= 0 && size_at(best) == largest ? comm.rank() : comm.size());
  std::string place;
  if (comm.rank() == holder) {
    const Array<LocalIndex> node = to_device("plenum::sem::places", std::vector{static_cast<LocalIndex>(best)});
    place = fmt::format("element {}, at ({:.6g})", element_numbers[layout.element_of(best)] + 1,
                        fmt::join(to_host(values_at(node, vector(), coordinates.data())), ", "));
  }
  comm.broadcast(place, holder);
  return place;
}

}  // namespace plenum::sem
