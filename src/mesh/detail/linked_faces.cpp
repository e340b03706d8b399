#include <plenum/core/errors.hpp>
#include <plenum/mesh/detail/linked_faces.hpp>

namespace plenum::mesh {

void join_linked_faces(const Communicator& comm, const std::vector<Vector>& translations, int dimension,
                       std::vector<Element>& elements, std::vector<Link>& links) {
  const FaceMatcher matcher(comm, dimension, elements);
  const int sides = 2 * dimension;
  const auto boundary = [&](int index) -> int& { return elements[index / sides].boundaries[index % sides]; };
  const auto is_master = [&](int index) { return (elements[index / sides].masters >> index % sides & 1U) != 0; };
  const auto is_slave = [&](int index) { return (elements[index / sides].slaves >> index % sides & 1U) != 0; };

  for (const Vector& shift : translations) {
    std::vector<Face> candidates;
    for (int index = 0; index < matcher.faces(); ++index) {
      if (links[index].exists() || !(is_master(index) || is_slave(index) || boundary(index) == no_boundary)) continue;
      const bool moves = is_master(index) != is_slave(index)
                             ? is_master(index)
                             : dot(matcher.outward_normal(matcher.face(index)), shift) < 0;
      candidates.push_back(matcher.face(index, moves ? shift : Vector{}));
    }
    matcher.link_nearest(candidates, links);
    for (const Face& face : candidates) {
      Link& link = links[face.index];
      if (link.overlaps) link = {};
      link.periodic = link.exists();
      if (link.periodic) boundary(face.index) = no_boundary;
    }
  }
  comm.agree([&] {
    for (int index = 0; index < matcher.faces(); ++index) {
      if (links[index].exists() || !(is_master(index) || is_slave(index))) continue;
      throw InputError(fmt::format(
          "unmatched periodic face: the file links {} to another surface, but no face there is a translated copy of "
          "it. To treat linked surfaces as plain boundaries, set periodic_links = false in [mesh]",
          matcher.describe(index)));
    }
  });
}

}  // namespace plenum::mesh
