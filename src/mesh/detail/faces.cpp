#include <bitset>
#include <plenum/core/errors.hpp>
#include <plenum/core/split_mix.hpp>
#include <plenum/mesh/detail/faces.hpp>

namespace plenum::mesh {
namespace {

std::uint64_t hash_of(const Vector& point) {
  std::uint64_t hash = 0;
  for (const double value : point) {
    const double unsigned_zero = value + 0.0;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &unsigned_zero, sizeof bits);
    hash = split_mix(hash + bits + split_mix_step);
  }
  return hash;
}

/// Allows for a sloppy mesher and for coordinates that went through six-digit text, but never so much that one corner
/// of the element could be taken for another.
double tolerance_of(const Element& element, int dimension) {
  const auto [shortest, longest] = edge_range(element.corners.data(), dimension);
  return std::min(0.2 * shortest, 1e-3 * longest + 2e-5 * norm(element.corners[0]));
}

/// Whether the outward normal and the face's own axes form a right-handed set.
bool is_right_handed(const Face& face) {
  const GlobalIndex side = face.number % 6;
  return (side % 2 == 1) != (side / 2 == 1);
}

}  // namespace

std::pair<double, double> edge_range(const Vector* corners, int dimension) {
  double shortest = infinity;
  double longest = 0;
  for (int axis = 0; axis < dimension; ++axis) {
    for (int c = 0; c < 1 << dimension; ++c) {
      if ((c >> axis & 1) != 0) continue;
      const Vector edge = corners[c + (1 << axis)] - corners[c];
      shortest = std::min(shortest, dot(edge, edge));
      longest = std::max(longest, dot(edge, edge));
    }
  }
  return {std::sqrt(shortest), std::sqrt(longest)};
}

/// A face sent to a meeting place, where it is compared with the others sent there.
struct FaceMatcher::Visit {
  std::array<std::uint64_t, 2> place;
  /// A face may visit several places. Its own link is decided at just one.
  bool at_home;
  Face face;

  void send(Mail<Visit>& visits, int ranks) const {
    visits[static_cast<int>(split_mix(place[0]) % ranks)].push_back(*this);
  }
};

GlobalIndex FaceMatcher::partner(int index) const {
  return elements_[index / faces_per_element()].partners[index % faces_per_element()];
}

/// With a tolerance of zero.
Face FaceMatcher::placed_face(int index) const {
  const Element& element = elements_[index / faces_per_element()];
  const int side = index % faces_per_element();
  Face face{{}, 0, face_number(element.number, side), comm_.rank(), index, element.boundaries[side], element.region};
  for (int c = 0; c < corners_.face_size(); ++c) face.corners[c] = element.corners[Lattice{3, 2}.on_face(side, c)];
  return face;
}

Face FaceMatcher::face(int index, const Vector& shift) const {
  Face face = placed_face(index);
  face.tolerance = tolerance_of(elements_[index / faces_per_element()], corners_.dimension);
  for (Vector& corner : face.corners) corner = corner + shift;
  return face;
}

Vector FaceMatcher::centre(const Face& face) const {
  Vector sum{};
  for (int c = 0; c < corners_.face_size(); ++c) sum = sum + face.corners[c];
  return 1.0 / corners_.face_size() * sum;
}

Vector FaceMatcher::outward_normal(const Face& face) const {
  const std::array<Vector, 4>& c = face.corners;
  const Vector normal = corners_.dimension == 3 ? cross(c[3] - c[0], c[2] - c[1]) : cross(c[1] - c[0], {0, 0, 1});
  return (is_right_handed(face) ? 1.0 : -1.0) * unit(normal);
}

std::string FaceMatcher::describe(int index) const {
  return fmt::format("the face of element {} at {}", elements_[index / faces_per_element()].number + 1,
                     position_text(centre(placed_face(index)), corners_.dimension));
}

void FaceMatcher::fail_crowded(int index) const {
  throw InputError(fmt::format("elements overlap: more than two of them meet on {}", describe(index)));
}

void FaceMatcher::fail_unpartnered(int index) const {
  throw InputError(fmt::format(
      "{} is periodic with element {}, whose face is not a translated copy of it or does not name it in return",
      describe(index), partner(index) / 6 + 1));
}

Link FaceMatcher::compare(const Face& face, const Face& other) const {
  const double tolerance = std::min(face.tolerance, other.tolerance);
  for (int turn = 0; turn < corners_.orientations(); ++turn) {
    const auto orientation = static_cast<Orientation>(turn);
    double squared_gap = 0;
    for (int c = 0; c < corners_.face_size() && squared_gap <= tolerance * tolerance; ++c) {
      const Vector apart = face.corners[c] - other.corners[Lattice{3, 2}.turned(orientation, c)];
      squared_gap = std::max(squared_gap, dot(apart, apart));
    }
    if (squared_gap > tolerance * tolerance) continue;
    Link link{other.rank, other.index, other.boundary, 0, other.region, orientation};
    if (squared_gap > 0) {
      link.gap =
          static_cast<float>(std::sqrt(squared_gap) / edge_range(face.corners.data(), corners_.dimension - 1).second);
    }
    const bool mirrored = std::bitset<3>(orientation).count() % 2 == 1;
    link.overlaps = (is_right_handed(face) == is_right_handed(other)) != mirrored;
    return link;
  }
  return {};
}

// Nearly all faces have their neighbour on the same rank with the very same corners, and a hash table finds those.
void FaceMatcher::link_identical(std::vector<Link>& links) const {
  std::vector<std::uint64_t> hashes = with_room<std::uint64_t>(faces());
  for (const Element& element : elements_) {
    std::array<std::uint64_t, 6> sums{};
    for (int c = 0; c < corners_.size(); ++c) {
      const std::uint64_t hash = hash_of(element.corners[c]);
      for (int axis = 0; axis < corners_.dimension; ++axis) sums[2 * axis + (c >> axis & 1)] += hash;
    }
    hashes.insert(hashes.end(), sums.begin(), sums.begin() + faces_per_element());
  }
  constexpr int vacant = -1;
  std::size_t slots = 1;
  while (slots < 2 * hashes.size()) slots *= 2;
  std::vector<int> table = large_vector(slots, vacant);
  const auto slot_ahead = [&](int index, int by) { return hashes[std::min(index + by, faces() - 1)] & (slots - 1); };
  for (int index = 0; index < faces(); ++index) {
    __builtin_prefetch(&table[slot_ahead(index, 48)]);
    __builtin_prefetch(&hashes[std::max(0, table[slot_ahead(index, 24)])]);
    if (partner(index) != no_partner) continue;
    std::size_t slot = hashes[index] & (slots - 1);
    while (table[slot] != vacant && hashes[table[slot]] != hashes[index]) slot = (slot + 1) & (slots - 1);
    const int twin = table[slot];
    if (twin == vacant) {
      table[slot] = index;
      continue;
    }
    if (links[twin].exists()) fail_crowded(index);
    const Face later = placed_face(index);
    const Face earlier = placed_face(twin);
    links[index] = compare(later, earlier);
    links[twin] = compare(earlier, later);
  }
}

void FaceMatcher::link_coincident(std::vector<Link>& links) const {
  comm_.agree([&] { link_identical(links); });
  std::vector<Face> rest;
  for (int index = 0; index < faces(); ++index) {
    if (!links[index].exists() && partner(index) == no_partner) rest.push_back(face(index));
  }
  link_nearest(rest, links);
}

void FaceMatcher::link_partners(std::vector<Link>& links) const {
  Mail<Visit> visits;
  for (int index = 0; index < faces(); ++index) {
    if (partner(index) == no_partner) continue;
    Face centred = face(index, -1.0 * centre(placed_face(index)));
    if (index % faces_per_element() == turned_face) {
      for (Vector& corner : centred.corners)
        corner = turned_about_z(corner, -elements_[index / faces_per_element()].turn());
    }
    const auto own = static_cast<std::uint64_t>(centred.number);
    const auto other = static_cast<std::uint64_t>(partner(index));
    Visit{{std::min(own, other), std::max(own, other)}, true, centred}.send(visits, comm_.size());
  }
  link_visitors(visits, links);
}

void FaceMatcher::link_nearest(const std::vector<Face>& faces, std::vector<Link>& links) const {
  Mail<Visit> visits;
  for (const Face& face : faces) add_visits(face, visits);
  link_visitors(visits, links);
}

// The meeting places are the cells of grids whose spacings are powers of two. A face's home is the cell round its
// centre in the grid that suits its size. It also visits every cell, of any grid, that could be the home of its match.
void FaceMatcher::add_visits(const Face& face, Mail<Visit>& visits) const {
  const double size = edge_range(face.corners.data(), corners_.dimension - 1).first;
  if (!std::isnormal(size)) return;
  // Odd constants keep meshes of round dimensions off the borders.
  const auto grid_of = [](double length) { return std::ilogb(2.83 * length); };
  const Vector middle = centre(face);
  const double reach = 1.01 * face.tolerance;
  for (int grid = grid_of(size - 2 * reach); grid <= grid_of(size + 2 * reach); ++grid) {
    const double spacing = std::ldexp(1.0, grid);
    const auto cell_of = [&](int axis, double offset) {
      return std::floor((middle[axis] + offset) / spacing + 0.3183);
    };
    const Vector home{cell_of(0, 0), cell_of(1, 0), cell_of(2, 0)};
    const Vector lowest{cell_of(0, -reach), cell_of(1, -reach), cell_of(2, -reach)};
    const Vector highest{cell_of(0, reach), cell_of(1, reach), cell_of(2, reach)};
    // The reach is under half a spacing, so it spans two cells at most along each axis.
    for (int c = 0; c < 8; ++c) {
      Vector cell{};
      bool repeated = false;
      for (int axis = 0; axis < 3; ++axis) {
        const bool upper = (c >> axis & 1) != 0;
        cell[axis] = upper ? highest[axis] : lowest[axis];
        repeated = repeated || (upper && highest[axis] == lowest[axis]);
      }
      if (repeated) continue;
      const bool at_home = grid == grid_of(size) && cell == home;
      Visit{{hash_of(cell), static_cast<std::uint64_t>(grid)}, at_home, face}.send(visits, comm_.size());
    }
  }
}

void FaceMatcher::link_visitors(const Mail<Visit>& sent, std::vector<Link>& links) const {
  struct Verdict {
    int index;
    Link link;
  };
  struct Arrival {
    std::array<std::uint64_t, 2> place;
    Vector centre;
    const Visit* visit;
  };
  const Mail<Visit> received = comm_.deliver(sent);
  std::vector<Arrival> visits;
  for (const auto& [rank, some] : received) {
    for (const Visit& visit : some) visits.push_back({visit.place, centre(visit.face), &visit});
  }
  std::sort(visits.begin(), visits.end(), [](const Arrival& a, const Arrival& b) {
    if (a.place[0] != b.place[0]) return a.place[0] < b.place[0];
    return std::tie(a.place[1], a.visit->face.number) < std::tie(b.place[1], b.visit->face.number);
  });
  Mail<Verdict> verdicts;
  for (auto begin = visits.begin(), end = begin; begin != visits.end(); begin = end) {
    while (end != visits.end() && end->place == begin->place) ++end;
    for (auto host = begin; host != end; ++host) {
      if (end - begin == 1 || !host->visit->at_home) continue;
      const Face& face = host->visit->face;
      Link nearest;
      for (auto guest = begin; guest != end; ++guest) {
        const Vector apart = guest->centre - host->centre;
        if (guest == host || dot(apart, apart) > 4 * face.tolerance * face.tolerance) continue;
        const Link link = compare(face, guest->visit->face);
        if (link.exists() && (!nearest.exists() || link.gap < nearest.gap)) nearest = link;
      }
      if (nearest.exists()) verdicts[face.rank].push_back({face.index, nearest});
    }
  }
  std::vector<int> linked;
  for (const Verdict& verdict : deliver_joined(comm_, verdicts)) {
    links[verdict.index] = verdict.link;
    linked.push_back(verdict.index);
  }
  require_mutual(linked, links);
}

void FaceMatcher::require_mutual(const std::vector<int>& indices, const std::vector<Link>& links) const {
  struct Claim {
    int by;
    int on;
  };
  Mail<Claim> claims;
  for (const int index : indices) claims[links[index].rank].push_back({index, links[index].index});
  claims = comm_.deliver(claims);
  comm_.agree([&] {
    for (const auto& [rank, received] : claims) {
      for (const Claim& claim : received) {
        if (links[claim.on].rank != rank || links[claim.on].index != claim.by) fail_crowded(claim.on);
      }
    }
  });
}

}  // namespace plenum::mesh
