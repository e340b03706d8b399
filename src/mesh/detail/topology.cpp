#include <numeric>
#include <plenum/mesh/detail/topology.hpp>

namespace plenum::mesh {
namespace {

/// Every point starts with a label of its own, and the least one spreads across the links.
template <int dimension>
class Labeller {
 public:
  Labeller(const Communicator& comm, const Mesh& mesh, const std::vector<Link>& links)
      : comm_(comm), links_(links), labels_(mesh.element_numbers.size() * points) {
    auto first = labels_.begin();
    for (const GlobalIndex number : mesh.element_numbers) {
      std::iota(first, first + points, number * points);
      first += points;
    }
    const Lattice lattice{dimension, topology_side};
    for (int side = 0; side < sides; ++side) {
      for (int turn = 0; turn < lattice.orientations(); ++turn) {
        for (int at = 0; at < face_points; ++at) {
          on_face_[side][turn][at] = lattice.on_face(side, lattice.turned(static_cast<Orientation>(turn), at));
        }
      }
    }
    for (int index = 0; index < static_cast<int>(links.size()); ++index) {
      if (!links[index].exists()) continue;
      if (links[index].rank != comm.rank()) {
        remote_.push_back(index);
      } else if (links[index].index < index) {
        local_.push_back(index);
      }
    }
  }

  std::vector<GlobalIndex> spread() {
    for (bool changed = true; changed;) {
      changed = sweep_local();
      changed = comm_.max(take_remote() || changed);
      std::reverse(local_.begin(), local_.end());
    }
    return std::move(labels_);
  }

 private:
  static constexpr int sides = 2 * dimension;
  static constexpr int face_points = dimension == 3 ? topology_side * topology_side : topology_side;
  static constexpr int points = topology_side * face_points;

  struct Offer {
    int index;
    Orientation orientation;
    std::array<GlobalIndex, face_points> labels;
  };

  GlobalIndex& label(int index, Orientation orientation, int at) {
    return labels_[static_cast<std::size_t>(index / sides) * points + on_face_[index % sides][orientation][at]];
  }

  bool sweep_local() {
    GlobalIndex differences = 0;
    for (const int index : local_) {
      const Link link = links_[index];
      for (int at = 0; at < face_points; ++at) {
        GlobalIndex& own = label(index, 0, at);
        GlobalIndex& other = label(link.index, link.orientation, at);
        differences |= own ^ other;
        own = other = std::min(own, other);
      }
    }
    return differences != 0;
  }

  bool take_remote() {
    Mail<Offer> offers;
    for (const int index : remote_) {
      const Link& link = links_[index];
      Offer& offer = offers[link.rank].emplace_back(Offer{link.index, link.orientation, {}});
      for (int at = 0; at < face_points; ++at) offer.labels[at] = label(index, 0, at);
    }
    bool changed = false;
    for (const Offer& offer : deliver_joined(comm_, offers)) {
      for (int at = 0; at < face_points; ++at) {
        GlobalIndex& own = label(offer.index, offer.orientation, at);
        changed = changed || offer.labels[at] < own;
        own = std::min(own, offer.labels[at]);
      }
    }
    return changed;
  }

  const Communicator& comm_;
  const std::vector<Link>& links_;
  std::vector<GlobalIndex> labels_;
  /// Faces linked within this rank, one of each pair; and faces linked to other ranks.
  std::vector<int> local_;
  std::vector<int> remote_;
  /// [side][orientation][point of the partner face]
  std::array<std::array<std::array<int, face_points>, 8>, sides> on_face_{};
};

/// A corner, an edge or a face of an element, as a grid of nodes. Axes that it lacks have one node and no stride.
struct Part {
  int first_point = 0;
  int first_node = 0;
  std::array<int, 2> point_stride{};
  std::array<int, 2> node_stride{};
  std::array<int, 2> nodes{1, 1};
};

std::vector<Part> surface_parts(Lattice nodes) {
  const Lattice points{nodes.dimension, topology_side};
  const Lattice thirds{nodes.dimension, 3};
  std::vector<Part> parts;
  for (int third = 0; third < thirds.size(); ++third) {
    if (third == thirds.size() / 2) continue;  // the interior
    Part& part = parts.emplace_back();
    int spanned = 0;
    for (int axis = 0; axis < nodes.dimension; ++axis) {
      const int where = thirds.indices(third)[axis];
      part.first_point += (where == 2 ? points.side - 1 : where) * points.stride(axis);
      part.first_node += (where == 2 ? nodes.side - 1 : where) * nodes.stride(axis);
      if (where != 1) continue;
      part.point_stride[spanned] = points.stride(axis);
      part.node_stride[spanned] = nodes.stride(axis);
      part.nodes[spanned++] = nodes.side - 2;
    }
  }
  return parts;
}

/// Counts from the point with the least label, first towards the lesser of its neighbours: all sharers agree on that.
void number_part(const Part& part, const GlobalIndex* element_labels, GlobalIndex numbers_per_label,
                 GlobalIndex* element_numbers) {
  std::array<GlobalIndex, 4> labels{};
  for (int c = 0; c < 4; ++c) {
    labels[c] = element_labels[part.first_point + c % 2 * part.point_stride[0] + c / 2 * part.point_stride[1]];
  }
  const auto origin = std::min_element(labels.begin(), labels.end()) - labels.begin();
  const bool u_first = labels[origin ^ 1] < labels[origin ^ 2];
  const auto [count_u, count_v] = part.nodes;
  for (int j = 0; j < count_v; ++j) {
    const int v = origin / 2 == 0 ? j : count_v - 1 - j;
    for (int i = 0; i < count_u; ++i) {
      const int u = origin % 2 == 0 ? i : count_u - 1 - i;
      element_numbers[part.first_node + i * part.node_stride[0] + j * part.node_stride[1]] =
          labels[origin] * numbers_per_label + (u_first ? u + count_u * v : v + count_v * u);
    }
  }
}

}  // namespace

std::vector<GlobalIndex> label_topology(const Communicator& comm, const Mesh& mesh, const std::vector<Link>& links) {
  return mesh.dimension == 3 ? Labeller<3>(comm, mesh, links).spread() : Labeller<2>(comm, mesh, links).spread();
}

std::vector<GlobalIndex> number_nodes(const Mesh& mesh, int order) {
  const Lattice nodes{mesh.dimension, order + 1};
  const std::size_t points = Lattice{mesh.dimension, topology_side}.size();
  const std::vector<Part> parts = surface_parts(nodes);
  std::vector<GlobalIndex> numbers(mesh.element_numbers.size() * nodes.size(), unshared);
  for (std::size_t e = 0; e < mesh.element_numbers.size(); ++e) {
    for (const Part& part : parts) {
      number_part(part, &mesh.topology[e * points], nodes.face_size(), &numbers[e * nodes.size()]);
    }
  }
  return numbers;
}

}  // namespace plenum::mesh
