#include <plenum/core/errors.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/mesh/detail/connect.hpp>
#include <plenum/mesh/detail/linked_faces.hpp>

namespace plenum::mesh {
namespace {

class Connector {
 public:
  Connector(const Communicator& comm, std::vector<Element>& elements, Mesh& mesh)
      : comm_(comm),
        elements_(elements),
        mesh_(mesh),
        matcher_(comm, mesh.dimension, elements),
        links_(large_vector<Link>(matcher_.faces())) {}

  Connection connect(const std::vector<Vector>& translations, const std::vector<PeriodicPair>& periodic) {
    join_neighbours();
    join_partners();
    join_linked_faces(comm_, translations, mesh_.dimension, elements_, links_);
    name_outer_faces();
    drop_unused_names();
    for (const PeriodicPair& pair : periodic) join_boundaries(pair);
    name_interfaces();
    drop_unused_names();
    mesh_.face_boundaries = with_room<int>(faces());
    for (const Element& element : elements_)
      std::copy_n(element.boundaries.begin(), mesh_.faces_per_element(), std::back_inserter(mesh_.face_boundaries));
    return {std::move(links_), std::move(unnamed_faces_)};
  }

 private:
  [[nodiscard]] int faces() const { return matcher_.faces(); }
  [[nodiscard]] int side(int index) const { return index % mesh_.faces_per_element(); }
  Element& element(int index) { return elements_[index / mesh_.faces_per_element()]; }
  int& boundary(int index) { return element(index).boundaries[side(index)]; }

  /// Every rank must make the same calls.
  int boundary_called(const std::string& name) {
    std::vector<std::string>& names = mesh_.boundary_names;
    const auto index = static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
    if (index == names.size()) names.push_back(name);
    return static_cast<int>(index);
  }

  void join_neighbours() {
    matcher_.link_coincident(links_);
    comm_.agree([&] {
      for (int index = 0; index < faces(); ++index) {
        Link& link = links_[index];
        if (!link.exists()) continue;
        if (link.overlaps) {
          throw InputError(fmt::format("elements overlap: two lie on the same side of {}", matcher_.describe(index)));
        }
        if (link.region != element(index).region) continue;
        // A boundary within one region is a baffle: its two sides stay apart, even if only one is marked.
        if (boundary(index) == no_boundary) boundary(index) = link.boundary;
        if (boundary(index) != no_boundary) link = {};
      }
    });
  }

  void join_partners() {
    matcher_.link_partners(links_);
    comm_.agree([&] {
      for (int index = 0; index < faces(); ++index) {
        if (element(index).partners[side(index)] == no_partner) continue;
        if (!links_[index].exists() || links_[index].overlaps) matcher_.fail_unpartnered(index);
        links_[index].periodic = true;
      }
    });
  }

  void name_outer_faces() {
    Bounds bounds;
    for (const Element& element : elements_) {
      for (int c = 0; c < 1 << mesh_.dimension; ++c) bounds.include(element.corners[c]);
    }
    bounds.include_other_ranks(comm_);
    std::vector<int> by_plane(mesh_.faces_per_element());
    for (int plane = 0; plane < mesh_.faces_per_element(); ++plane)
      by_plane[plane] = boundary_called(plane_name(plane));
    const int unnamed = boundary_called("unnamed");

    for (int index = 0; index < faces(); ++index) {
      if (links_[index].exists() || boundary(index) != no_boundary) continue;
      const Face face = matcher_.face(index);
      unnamed_faces_.push_back(index);
      boundary(index) = unnamed;
      for (int plane = 0; plane < mesh_.faces_per_element(); ++plane) {
        const double level = (plane % 2 == 0 ? bounds.lower : bounds.upper)[plane / 2];
        const auto on_plane = [&](const Vector& at) { return std::abs(at[plane / 2] - level) <= face.tolerance; };
        if (std::all_of(face.corners.begin(), face.corners.begin() + face_corners(), on_plane)) {
          boundary(index) = by_plane[plane];
        }
      }
    }
  }

  [[nodiscard]] int face_corners() const { return 1 << (mesh_.dimension - 1); }

  /// This rank's faces of a named boundary, with facts about all ranks'.
  struct Patch {
    std::vector<int> boundaries;
    std::vector<int> indices;
    GlobalIndex count = 0;
    Bounds bounds;

    [[nodiscard]] bool holds(int boundary) const {
      return std::count(boundaries.begin(), boundaries.end(), boundary) > 0;
    }
  };

  Patch patch_named(const std::string& name) {
    Patch patch;
    patch.boundaries = boundaries_named(mesh_.boundary_names, name);
    if (patch.boundaries.empty()) {
      throw InputError(fmt::format("periodic: the mesh has no boundary '{}' left to pair; it has: {}", name,
                                   fmt::join(mesh_.boundary_names, ", ")));
    }
    for (int index = 0; index < faces(); ++index) {
      if (links_[index].exists() || !patch.holds(boundary(index))) continue;
      patch.indices.push_back(index);
      const Face face = matcher_.face(index);
      for (int c = 0; c < face_corners(); ++c) patch.bounds.include(face.corners[c]);
    }
    patch.count = comm_.sum(static_cast<GlobalIndex>(patch.indices.size()));
    patch.bounds.include_other_ranks(comm_);
    return patch;
  }

  void join_boundaries(const PeriodicPair& pair) {
    const Patch first = patch_named(pair.first);
    const Patch second = patch_named(pair.second);
    const std::string refusal = fmt::format("periodic: cannot pair '{}' ({} outer faces) with '{}' ({})", pair.first,
                                            first.count, pair.second, second.count);
    if (std::any_of(first.boundaries.begin(), first.boundaries.end(), [&](int b) { return second.holds(b); })) {
      throw InputError(refusal + ": they name the same faces");
    }
    if (first.count == 0 || second.count == 0) throw InputError(refusal);

    const Vector shift = second.bounds.centre() - first.bounds.centre();
    std::vector<Face> candidates;
    candidates.reserve(first.indices.size() + second.indices.size());
    for (const int index : first.indices) candidates.push_back(matcher_.face(index, shift));
    for (const int index : second.indices) candidates.push_back(matcher_.face(index));
    matcher_.link_nearest(candidates, links_);
    comm_.agree([&] {
      for (const Face& face : candidates) {
        Link& link = links_[face.index];
        if (!link.exists() || link.overlaps || first.holds(link.boundary) == first.holds(face.boundary)) {
          throw InputError(fmt::format("{}: after a translation by {}, nothing matches {}", refusal,
                                       position_text(shift, mesh_.dimension), matcher_.describe(face.index)));
        }
        link.periodic = true;
        boundary(face.index) = no_boundary;
      }
    });
    drop_unused_names();
  }

  /// Where fluid meets solid, the boundary belongs to the fluid's side.
  void name_interfaces() {
    const int interface = boundary_called("interface");
    for (int index = 0; index < faces(); ++index) {
      if (!links_[index].exists() || links_[index].region == element(index).region) continue;
      if (element(index).region == Region::solid) {
        boundary(index) = no_boundary;
      } else if (boundary(index) == no_boundary) {
        boundary(index) = interface;
      }
    }
  }

  void drop_unused_names() {
    std::vector<std::int64_t> used(mesh_.boundary_names.size());
    for (const Element& element : elements_) {
      for (const int boundary : element.boundaries) {
        if (boundary != no_boundary) used[boundary] = 1;
      }
    }
    comm_.reduce(Reduction::max, used.data(), static_cast<int>(used.size()));
    std::vector<std::string> kept;
    std::vector<int> renumbered(used.size());
    for (std::size_t old = 0; old < used.size(); ++old) {
      renumbered[old] = static_cast<int>(kept.size());
      if (used[old] != 0) kept.push_back(mesh_.boundary_names[old]);
    }
    const bool keeps_numbers = std::is_sorted(used.begin(), used.end(), std::greater<>());
    mesh_.boundary_names = kept;
    if (keeps_numbers) return;
    for (Element& element : elements_) {
      for (int& boundary : element.boundaries) {
        if (boundary != no_boundary) boundary = renumbered[boundary];
      }
    }
  }

  const Communicator& comm_;
  std::vector<Element>& elements_;
  Mesh& mesh_;
  FaceMatcher matcher_;
  std::vector<Link> links_;
  std::vector<int> unnamed_faces_;
};

}  // namespace

Connection connect(const Communicator& comm, std::vector<Element>& elements, const std::vector<Vector>& translations,
                   const std::vector<PeriodicPair>& periodic, Mesh& mesh) {
  return Connector(comm, elements, mesh).connect(translations, periodic);
}

}  // namespace plenum::mesh
