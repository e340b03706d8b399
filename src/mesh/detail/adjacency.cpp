// Hash tables join the faces whose rounded corners agree. The few that are left go to the mesh's own, tolerant search.
#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/mesh/detail/adjacency.hpp>
#include <plenum/mesh/detail/connect.hpp>

namespace plenum::mesh {
namespace {

namespace graph = plenum::partition::detail;

/// [face][corner of the face]: that corner of the element.
constexpr std::array<std::array<std::uint8_t, 4>, 6> corners_of_face{
    {{0, 2, 4, 6}, {1, 3, 5, 7}, {0, 1, 4, 5}, {2, 3, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}}};

struct HashedFace {
  std::uint64_t hash;
  int element;
  int side;
};

template <int dimension>
class TwinFinder {
 public:
  TwinFinder(const Sketches& sketches, Buffer<Beyond>& beyond) : sketches_(sketches), beyond_(beyond) {}

  /// First within runs of elements, whose tables stay in cache, and then between them. Returns the faces left open.
  Buffer<HashedFace> join_all() {
    const graph::Runs runs{sketches_.size(), 8192};
    std::vector<Buffer<HashedFace>> of_runs(runs.count());
    runs.for_each([&](int run, int begin, int end) { of_runs[run] = join_twins(faces_of(begin, end)); });
    // Twins have the same leading bits, so threads can share the rest out by those.
    constexpr int shard_bits = 4;
    std::vector<Buffer<HashedFace>> shards(runs.count() > 1 ? 1 << shard_bits : 0);
    graph::for_each_task(static_cast<int>(shards.size()), [&](int shard) {
      Buffer<HashedFace> faces;
      for (const Buffer<HashedFace>& some : of_runs) {
        std::copy_if(some.begin(), some.end(), std::back_inserter(faces),
                     [&](const HashedFace& face) { return static_cast<int>(face.hash >> (64 - shard_bits)) == shard; });
      }
      shards[shard] = join_twins(faces);
    });
    Buffer<HashedFace> open;
    for (const auto& some : shards.empty() ? of_runs : shards) open.insert(open.end(), some.begin(), some.end());
    return open;
  }

 private:
  static constexpr int sides = 2 * dimension;
  static constexpr int face_corners = 1 << (dimension - 1);

  Beyond& beyond(const HashedFace& face) { return beyond_[face.element * sides + face.side]; }

  Buffer<HashedFace> faces_of(int begin, int end) {
    Buffer<HashedFace> faces((end - begin) * sides);
    HashedFace* face = faces.data();
    for (int e = begin; e < end; ++e) {
      const Sketch& sketch = sketches_[e];
      for (int side = 0; side < sides; ++side, ++face) {
        *face = {0, e, side};
        for (int c = 0; c < face_corners; ++c) face->hash += sketch.corners[corners_of_face[side][c]];
        beyond(*face) = {Beyond::nothing, {}};
      }
    }
    return faces;
  }

  void join(const HashedFace& first, const HashedFace& second) {
    const Sketch& ours = sketches_[first.element];
    const Sketch& theirs = sketches_[second.element];
    if (beyond(first).element != Beyond::nothing) {
      throw InputError(
          fmt::format("elements overlap: more than two of them meet on a face of element {}", theirs.number + 1));
    }
    Beyond forth{second.element, {}};
    Beyond back{first.element, {}};
    unsigned matched = 0;
    for (int c = 0; c < face_corners; ++c) {
      const int own = corners_of_face[first.side][c];
      int twin = 0;
      for (int other = 1; other < face_corners; ++other)
        twin = theirs.corners[corners_of_face[second.side][other]] == ours.corners[own] ? other : twin;
      forth.corners[c] = corners_of_face[second.side][twin];
      back.corners[twin] = own;
      matched |= 1U << twin;
    }
    if (matched != (1U << face_corners) - 1) return;
    beyond(first) = forth;
    beyond(second) = back;
  }

  /// Returns the faces that have no twin among them.
  Buffer<HashedFace> join_twins(const Buffer<HashedFace>& faces) {
    constexpr int vacant = -1;
    std::size_t slots = 1;
    while (slots < 2 * faces.size()) slots *= 2;
    std::vector<int> table(slots, vacant);
    for (int k = 0; k < static_cast<int>(faces.size()); ++k) {
      std::size_t slot = faces[k].hash & (slots - 1);
      while (table[slot] != vacant && faces[table[slot]].hash != faces[k].hash) slot = (slot + 1) & (slots - 1);
      if (table[slot] == vacant) {
        table[slot] = k;
      } else {
        join(faces[table[slot]], faces[k]);
      }
    }
    Buffer<HashedFace> open;
    std::copy_if(faces.begin(), faces.end(), std::back_inserter(open),
                 [&](const HashedFace& face) { return beyond(face).element == Beyond::nothing; });
    return open;
  }

  const Sketches& sketches_;
  Buffer<Beyond>& beyond_;
};

/// The elements that have an open face, in full.
class Rim {
 public:
  Rim(const Communicator& comm, const Source& source, const Buffer<HashedFace>& open, Adjacency& adjacency)
      : comm_(comm), adjacency_(adjacency), sides_(adjacency.faces_per_element()) {
    std::vector<std::pair<GlobalIndex, int>> numbered;
    numbered.reserve(open.size());
    for (const HashedFace& face : open) numbered.emplace_back(adjacency.numbers[face.element], face.element);
    std::sort(numbered.begin(), numbered.end());
    numbered.erase(std::unique(numbered.begin(), numbered.end()), numbered.end());
    std::vector<GlobalIndex> numbers;
    for (const auto& [number, e] : numbered) {
      numbers.push_back(number);
      rows_.push_back(e);
    }
    elements_ = fetch(comm, {source.global_elements, comm.size()}, source.slice, numbers);
  }

  [[nodiscard]] std::vector<Link> match_faces() const {
    const FaceMatcher matcher(comm_, adjacency_.dimension, elements_);
    const auto is_periodic = [&](int index) {
      return elements_[index / sides_].partners[index % sides_] != no_partner;
    };
    std::vector<Face> faces;
    for (int index = 0; index < matcher.faces(); ++index) {
      if (is_open(index) && !is_periodic(index)) faces.push_back(matcher.face(index));
    }
    std::vector<Link> links(matcher.faces());
    matcher.link_nearest(faces, links);
    matcher.link_partners(links);
    comm_.agree([&] {
      for (int index = 0; index < matcher.faces(); ++index) {
        if (is_open(index) && is_periodic(index) && !links[index].exists()) matcher.fail_unpartnered(index);
      }
    });
    return links;
  }

  /// The same, and the faces of boundaries that are paired by name or linked. Slower, since it looks at every face.
  [[nodiscard]] std::vector<Link> match_faces(const Source& source, const std::vector<PeriodicPair>& periodic) const {
    Mesh names;
    names.dimension = source.dimension;
    names.boundary_names = source.boundary_names;
    std::vector<Element> elements = elements_;
    return connect(comm_, elements, source.translations, periodic, names).links;
  }

  /// Joins the linked faces of which both are open.
  void join(const std::vector<Link>& links) {
    struct Greeting {
      int index;
      int row;
    };
    Mail<Greeting> mail;
    for (int index = 0; index < static_cast<int>(links.size()); ++index) {
      if (links[index].exists() && is_open(index))
        mail[links[index].rank].push_back({links[index].index, rows_[index / sides_]});
    }
    for (const auto& [index, row] : deliver_joined(comm_, mail)) {
      if (!is_open(index)) continue;
      const Link& link = links[index];
      Beyond& joined = beyond(index);
      joined.element = link.rank == comm_.rank() ? row : adjacency_.size() + static_cast<int>(adjacency_.ghosts.size());
      if (link.rank != comm_.rank()) adjacency_.ghosts.push_back({link.rank, row});
      for (int c = 0; c < adjacency_.face_corners(); ++c)
        joined.corners[c] = corners_of_face[link.index % sides_][Lattice{3, 2}.turned(link.orientation, c)];
    }
  }

 private:
  [[nodiscard]] Beyond& beyond(int index) const {
    return adjacency_.beyond[rows_[index / sides_] * sides_ + index % sides_];
  }
  [[nodiscard]] bool is_open(int index) const { return beyond(index).element == Beyond::nothing; }

  const Communicator& comm_;
  Adjacency& adjacency_;
  int sides_;
  std::vector<Element> elements_;
  /// The place of each in the adjacency.
  std::vector<int> rows_;
};

// Returns the faces that are left open.
Buffer<HashedFace> join_twins(const Communicator& comm, const Source& source, Adjacency& adjacency) {
  const Sketches sketches(comm, source);
  adjacency.numbers.resize(sketches.size());
  adjacency.regions.resize(sketches.size());
  adjacency.beyond.resize(sketches.size() * adjacency.faces_per_element());
  graph::for_each_row(sketches.size(), [&](int e) {
    adjacency.numbers[e] = sketches[e].number;
    adjacency.regions[e] = sketches[e].solid ? Region::solid : Region::fluid;
  });
  Buffer<HashedFace> open;
  comm.agree([&] {
    open = source.dimension == 3 ? TwinFinder<3>(sketches, adjacency.beyond).join_all()
                                 : TwinFinder<2>(sketches, adjacency.beyond).join_all();
  });
  return open;
}

}  // namespace

Adjacency find_adjacency(const Communicator& comm, const Source& source, const std::vector<PeriodicPair>& periodic) {
  Adjacency adjacency;
  adjacency.dimension = source.dimension;
  adjacency.global_elements = source.global_elements;
  Rim rim(comm, source, join_twins(comm, source, adjacency), adjacency);
  rim.join(periodic.empty() && source.translations.empty() ? rim.match_faces() : rim.match_faces(source, periodic));
  return adjacency;
}

graph::Share face_graph(const Adjacency& adjacency) {
  const int sides = adjacency.faces_per_element();
  const auto weight = static_cast<float>(adjacency.face_corners());
  const auto for_each_neighbour = [&](int e, const auto& visit) {
    for (int side = 0; side < sides; ++side) {
      const int other = adjacency.beyond[e * sides + side].element;
      if (other != Beyond::nothing && other != e) visit(other);
    }
  };
  graph::LocalGraph rows = graph::LocalGraph::with_room(adjacency.size(), adjacency.beyond.size());
  graph::for_each_row(adjacency.size(), [&](int e) {
    int degree = 0;
    for_each_neighbour(e, [&](int /*other*/) { ++degree; });
    rows.offsets[e + 1] = degree;
    rows.weights[e] = adjacency.regions[e] == Region::solid ? graph::Weights{0, 1} : graph::Weights{1, 0};
  });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  graph::for_each_row(adjacency.size(), [&](int e) {
    graph::Edge* edge = rows.edges.data() + rows.offsets[e];
    for_each_neighbour(e, [&](int other) { *edge++ = {other, weight}; });
  });
  rows.close();
  return {std::move(rows), adjacency.ghosts};
}

std::vector<int> in_file_order(const Communicator& comm, const Adjacency& adjacency, const std::vector<int>& values) {
  const Slices slices{adjacency.global_elements, comm.size()};
  std::vector<int> ordered(slices.end(comm.rank()) - slices.begin(comm.rank()));
  send_to_slices(
      comm, adjacency, [&](int e) { return values[e]; }, [&](int place, int value) { ordered[place] = value; });
  return ordered;
}

}  // namespace plenum::mesh
