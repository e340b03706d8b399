// The meaning of a .msh file. Its cells of the highest dimension become elements, and those one lower (facets) name
// the faces that have their vertices.
#include <numeric>
#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/detail/gmsh_groups.hpp>
#include <plenum/mesh/detail/gmsh_nodes.hpp>
#include <plenum/mesh/detail/resample.hpp>

namespace plenum::mesh::gmsh {
namespace {

/// The shape of an element that is not straight, as a lattice of three points a side.
struct Curved {
  GlobalIndex number;
  std::array<double, 3 * most_nodes> coordinates;
};

/// The sorted numbers of a face's vertices, padded with -1.
using FaceKey = std::array<GlobalIndex, 4>;

/// What a facet says about the faces that lie in it.
struct Marking {
  int boundary;
  bool master;
  bool slave;
};

struct Facet {
  FaceKey key;
  Marking marking;
};

/// Asks for the facet, if any, at a face of one of the asker's elements.
struct Query {
  FaceKey key;
  std::size_t element;
  int face;
};

/// The nodes of one cell.
class CellNodes {
 public:
  CellNodes(const Contents& contents, const Cell& cell) : shape_(*cell.shape) {
    for (int n = 0; n < shape_.nodes(); ++n) nodes_[n] = &contents.nodes[contents.cell_nodes[cell.first_node + n]];
  }

  /// Summed in the order of the nodes' numbers, so that every cell that shares a corner gets the very same one.
  [[nodiscard]] Vector position(const std::vector<Piece::Term>& terms) const {
    if (terms.size() == 1) return nodes_[terms[0].node]->position;
    std::array<Piece::Term, most_nodes> sorted;
    const auto end = std::copy(terms.begin(), terms.end(), sorted.begin());
    std::sort(sorted.begin(), end, [&](auto& a, auto& b) { return nodes_[a.node]->number < nodes_[b.node]->number; });
    const Vector& base = nodes_[sorted[0].node]->position;
    Vector offset{};
    for (auto term = sorted.begin() + 1; term != end; ++term) {
      offset = offset + term->weight * (nodes_[term->node]->position - base);
    }
    return base + offset;
  }

  /// Whether the further nodes lie where the vertices alone would put them, to within the noise of Gmsh's own sums.
  [[nodiscard]] bool is_straight() const {
    for (int n = shape_.vertices(); n < shape_.nodes(); ++n) {
      const std::vector<int>& span = shape_.span(n);
      Vector miss{};
      for (const int vertex : span) miss = miss + (nodes_[vertex]->position - nodes_[n]->position);
      const Vector edge = nodes_[span[1]]->position - nodes_[span[0]]->position;
      if (dot(miss, miss) > 1e-18 * dot(edge, edge)) return false;
    }
    return true;
  }

  [[nodiscard]] bool could_be_facet(const std::vector<int>& vertices) const {
    return !vertices.empty() &&
           std::all_of(vertices.begin(), vertices.end(), [&](int v) { return nodes_[v]->on_facet; });
  }

  [[nodiscard]] FaceKey key(const std::vector<int>& vertices) const {
    FaceKey numbers{-1, -1, -1, -1};
    std::transform(vertices.begin(), vertices.end(), numbers.begin(), [&](int v) { return nodes_[v]->number; });
    std::sort(numbers.begin(), numbers.end());
    return numbers;
  }

 private:
  const Shape& shape_;
  std::array<const Node*, most_nodes> nodes_{};
};

bool is_left_handed(const std::array<Vector, 8>& corners, int dimension) {
  std::array<Vector, 3> axes{};
  if (dimension == 2) axes[2] = {0, 0, 1};
  for (int axis = 0; axis < dimension; ++axis) {
    for (int c = 0; c < 1 << dimension; ++c) {
      if ((c >> axis & 1) != 0) axes[axis] = axes[axis] + (corners[c] - corners[c - (1 << axis)]);
    }
  }
  return dot(cross(axes[0], axes[1]), axes[2]) < 0;
}

void place_nodes(const std::vector<Element>& elements, const std::vector<Curved>& curved, Mesh& mesh) {
  const Lattice lattice = nodes_of(mesh);
  const Lattice coarse{mesh.dimension, 3};
  const std::vector<double> points = lobatto_rule(lattice.side).points;
  const std::vector<double> matrix = interpolation_matrix({-1, 0, 1}, points);
  Resampler resampler(coarse, lattice);
  auto next = curved.begin();
  for (std::size_t e = 0; e < elements.size(); ++e) {
    const ElementNodes<double> nodes(mesh.coordinates.data(), lattice, e);
    if (next != curved.end() && next->number == elements[e].number) {
      resampler.apply({&matrix, &matrix, &matrix}, {(next++)->coordinates.data(), coarse, 0}, nodes);
    } else {
      place_straight(elements[e], lattice, points, nodes);
    }
  }
}

int dimension_of(const Communicator& comm, const FileSettings& file, const Contents& contents) {
  int dimension = 0;
  for (const Cell& cell : contents.cells) dimension = std::max(dimension, cell.shape->dimension());
  dimension = comm.max(dimension);
  if (dimension < 2) {
    fail_in_file(file.path,
                 "it has no surface or volume elements. Mesh with -2 or -3; and once there are physical groups, Gmsh "
                 "saves only what is in one, so add a Physical Surface or Physical Volume for the domain");
  }
  return dimension;
}

class Converter {
 public:
  Converter(const Communicator& comm, const FileSettings& file, Contents& contents)
      : comm_(comm),
        file_(file),
        contents_(contents),
        dimension_(dimension_of(comm, file, contents)),
        lattice_{dimension_, 3},
        boundaries_(comm, contents, dimension_ - 1, ""),
        zones_(comm, contents, dimension_, "fluid"),
        regions_(zones_.regions(file)) {}

  Source convert() {
    keep_useful_links();
    resolve_nodes(comm_, file_.path, dimension_ - 1, contents_);
    if (dimension_ == 2) flatten();
    Source source;
    source.dimension = dimension_;
    source.boundary_names = boundaries_.names();
    source.boundary_numbers = boundaries_.numbers();
    source.zone_names = zones_.names();
    source.translations = translations();
    source.shape_order = 2;
    source.global_elements = make_elements();
    mark_faces();
    contents_ = {};

    const Slices slices{source.global_elements, comm_.size()};
    source.slice = deal(comm_, slices, std::move(elements_));
    const auto curved = std::make_shared<const std::vector<Curved>>(deal(comm_, slices, std::move(curved_)));
    source.place_nodes = [curved, slices](const Communicator& comm, const std::vector<Element>& elements, Mesh& mesh) {
      place_nodes(elements, fetch(comm, slices, *curved, mesh.element_numbers), mesh);
    };
    return source;
  }

 private:
  [[nodiscard]] bool is_element(const Cell& cell) const { return cell.shape->dimension() == dimension_; }
  [[nodiscard]] int meeting_place(const FaceKey& key) const { return static_cast<int>(key.back() % comm_.size()); }

  void keep_useful_links() {
    std::vector<PeriodicLink>& links = contents_.links;
    const auto useless = [&](auto& link) { return !file_.periodic_links || link.dimension != dimension_ - 1; };
    links.erase(std::remove_if(links.begin(), links.end(), useless), links.end());
    for (PeriodicLink& link : links) {
      if (!link.affine.empty()) link.node_pair.clear();
    }
  }

  void flatten() {
    Bounds bounds;
    for (const GlobalIndex node : contents_.cell_nodes) bounds.include(contents_.nodes[node].position);
    bounds.include_other_ranks(comm_);
    if (bounds.extent()[2] > 1e-7 * norm(bounds.extent())) {
      fail_in_file(file_.path,
                   "it has no volume elements, and its surfaces do not lie in a plane of constant z. Mesh with -3; and "
                   "once there are physical groups, Gmsh saves only what is in one, so add a Physical Volume");
    }
    for (Node& node : contents_.nodes) node.position[2] = 0;
  }

  /// A link that turns or mirrors gives none, so its faces are left without partners, and are refused.
  [[nodiscard]] std::vector<Vector> translations() const {
    std::vector<Vector> found;
    for (const auto& [dimension, slave, master, affine, pair] : contents_.links) {
      bool translates = !affine.empty() || !pair.empty();
      for (std::size_t i = 0; i < 12 && !affine.empty(); ++i) {
        translates = translates && (i % 4 == 3 || std::abs(affine[i] - (i % 5 == 0 ? 1 : 0)) < 1e-9);
      }
      if (!translates) continue;
      const Vector shift = affine.empty() ? contents_.nodes[pair[0]].position - contents_.nodes[pair[1]].position
                                          : Vector{affine[3], affine[7], affine[11]};
      const auto is_same = [&](const Vector& other) { return norm(other - shift) <= 1e-9 * norm(shift); };
      if (std::none_of(found.begin(), found.end(), is_same)) found.push_back(shift);
    }
    return found;
  }

  /// Returns how many all ranks have made. If any cell has to be split, all are, so that they still meet face to face.
  GlobalIndex make_elements() {
    const std::vector<Cell>& cells = contents_.cells;
    const bool split = comm_.max(std::any_of(cells.begin(), cells.end(), [&](const Cell& cell) {
      return is_element(cell) && cell.shape->needs_splitting();
    }));
    GlobalIndex count = 0;
    for (const Cell& cell : cells) count += is_element(cell) ? static_cast<int>(cell.shape->pieces(split).size()) : 0;
    const GlobalIndex total = comm_.sum(count);
    check_element_count(comm_, static_cast<double>(total));
    GlobalIndex number = comm_.sum_before(count);
    elements_ = with_room<Element>(count);
    for (const Cell& cell : cells) {
      if (!is_element(cell)) continue;
      const CellNodes nodes(contents_, cell);
      const bool straight = nodes.is_straight();
      for (const std::array<Piece, 2>& forms : cell.shape->pieces(split)) {
        const Piece& piece = add_element(number, zones_.index_of(cell), nodes, forms);
        if (!straight) add_shape(number, nodes, piece);
        ask_about_faces(nodes, piece);
        ++number;
      }
    }
    return total;
  }

  /// Returns the form that is right-handed.
  const Piece& add_element(GlobalIndex number, int zone, const CellNodes& nodes, const std::array<Piece, 2>& forms) {
    Element& element = elements_.emplace_back();
    element.number = number;
    element.zone = zone;
    element.region = regions_[zone];
    for (int c = 0; c < 1 << dimension_; ++c) element.corners[c] = nodes.position(forms[0].points[lattice_.corner(c)]);
    if (!is_left_handed(element.corners, dimension_)) return forms[0];
    std::swap(element.corners[1], element.corners[2]);
    std::swap(element.corners[5], element.corners[6]);
    return forms[1];
  }

  void add_shape(GlobalIndex number, const CellNodes& nodes, const Piece& piece) {
    const ElementNodes<double> points(curved_.emplace_back(Curved{number, {}}).coordinates.data(), lattice_, 0);
    for (int point = 0; point < lattice_.size(); ++point) points.set(point, nodes.position(piece.points[point]));
  }

  void ask_about_faces(const CellNodes& nodes, const Piece& piece) {
    for (int face = 0; face < 2 * dimension_; ++face) {
      if (!nodes.could_be_facet(piece.faces[face])) continue;
      const FaceKey key = nodes.key(piece.faces[face]);
      queries_[meeting_place(key)].push_back({key, elements_.size() - 1, face});
    }
  }

  /// Those whose meeting place is this rank, sorted.
  [[nodiscard]] std::vector<Facet> gather_facets() const {
    std::set<int> masters;
    std::set<int> slaves;
    for (const PeriodicLink& link : contents_.links) {
      masters.insert(link.master);
      slaves.insert(link.slave);
    }
    Mail<Facet> mail;
    for (const Cell& cell : contents_.cells) {
      if (cell.shape->dimension() != dimension_ - 1) continue;
      std::vector<int> vertices(cell.shape->vertices());
      std::iota(vertices.begin(), vertices.end(), 0);
      const FaceKey key = CellNodes(contents_, cell).key(vertices);
      mail[meeting_place(key)].push_back(
          {key, {boundaries_.index_of(cell), masters.count(cell.entity) > 0, slaves.count(cell.entity) > 0}});
    }
    std::vector<Facet> facets = deliver_joined(comm_, mail);
    // Of two facets in one place, the one with the later name holds.
    std::sort(facets.begin(), facets.end(), [](const Facet& a, const Facet& b) {
      return std::tie(a.key, b.marking.boundary) < std::tie(b.key, a.marking.boundary);
    });
    return facets;
  }

  void mark_faces() {
    struct Answer {
      std::size_t element;
      int face;
      Marking marking;
    };
    const std::vector<Facet> facets = gather_facets();
    Mail<Answer> answers;
    for (const auto& [asker, queries] : comm_.deliver(queries_)) {
      for (const Query& query : queries) {
        const auto facet =
            std::partition_point(facets.begin(), facets.end(), [&](auto& f) { return f.key < query.key; });
        if (facet == facets.end() || facet->key != query.key) continue;
        answers[asker].push_back({query.element, query.face, facet->marking});
      }
    }
    for (const auto& [index, face, marking] : deliver_joined(comm_, answers)) {
      Element& element = elements_[index];
      element.boundaries[face] = marking.boundary;
      element.masters |= marking.master ? 1U << face : 0;
      element.slaves |= marking.slave ? 1U << face : 0;
    }
  }

  const Communicator& comm_;
  const FileSettings& file_;
  Contents& contents_;
  int dimension_;
  Lattice lattice_;
  Groups boundaries_;
  Groups zones_;
  /// By zone.
  std::vector<Region> regions_;
  std::vector<Element> elements_;
  std::vector<Curved> curved_;
  Mail<Query> queries_;
};

}  // namespace

Source make_source(const Communicator& comm, const FileSettings& file, Contents contents) {
  return Converter(comm, file, contents).convert();
}

}  // namespace plenum::mesh::gmsh
