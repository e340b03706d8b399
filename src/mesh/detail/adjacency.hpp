// Which elements meet on which faces, found without nodes and in little memory, for partitioning.
#pragma once
#include <plenum/mesh/detail/sketches.hpp>
#include <plenum/partition/detail/share.hpp>

namespace plenum::mesh {

using plenum::partition::detail::Place;

/// What lies beyond a face.
struct Beyond {
  static constexpr int nothing = -1;

  /// One of this rank's elements or, from their count upwards, a ghost.
  int element;
  /// Its corner at each of this face's, in the order of Lattice::on_face.
  std::array<std::uint8_t, 4> corners;
};

/// One rank's elements, which lie close together. Periodic faces are joined, and so are the two sides of a baffle.
struct Adjacency {
  int dimension = 3;
  GlobalIndex global_elements = 0;
  Buffer<GlobalIndex> numbers;
  Buffer<Region> regions;
  /// [element][face]
  Buffer<Beyond> beyond;
  /// One for each face that is joined to another rank's.
  std::vector<Place> ghosts;

  [[nodiscard]] int size() const { return static_cast<int>(numbers.size()); }
  [[nodiscard]] int faces_per_element() const { return 2 * dimension; }
  [[nodiscard]] int face_corners() const { return 1 << (dimension - 1); }
};

/// Collective. Elements that overlap, and periodic faces that do not match, are an InputError.
Adjacency find_adjacency(const Communicator& comm, const Source& source, const std::vector<PeriodicPair>& periodic);

/// An edge for each joined face, which weighs as many as its corners. Fluid and solid are the two vertex weights.
plenum::partition::detail::Share face_graph(const Adjacency& adjacency);

/// Gives value_of(e), for each element here, to store(place in the slice, value) on the rank with that slice of the
/// file's order. Threads call both. Collective.
template <class ValueOf, class Store>
void send_to_slices(const Communicator& comm, const Adjacency& adjacency, const ValueOf& value_of, const Store& store) {
  struct Parcel {
    int place;
    decltype(value_of(0)) value;
  };
  const Slices slices{adjacency.global_elements, comm.size()};
  const GlobalIndex first = slices.begin(comm.rank());
  const auto is_own = [&, end = slices.end(comm.rank())](GlobalIndex number) {
    return number >= first && number < end;
  };
  plenum::partition::detail::for_each_row(adjacency.size(), [&](int e) {
    if (is_own(adjacency.numbers[e])) store(static_cast<int>(adjacency.numbers[e] - first), value_of(e));
  });
  Mail<Parcel> mail;
  for (int e = 0; e < adjacency.size(); ++e) {
    const GlobalIndex number = adjacency.numbers[e];
    if (is_own(number)) continue;
    const int holder = slices.holder(number);
    mail[holder].push_back({static_cast<int>(number - slices.begin(holder)), value_of(e)});
  }
  for (const auto& [from, parcels] : comm.deliver(mail)) {
    for (const Parcel& parcel : parcels) store(parcel.place, parcel.value);
  }
}

/// The values of this rank's slice of the file's order. Collective.
std::vector<int> in_file_order(const Communicator& comm, const Adjacency& adjacency, const std::vector<int>& values);

}  // namespace plenum::mesh
