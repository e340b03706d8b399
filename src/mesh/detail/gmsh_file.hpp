// What a .msh file holds, in the same form for formats 2.2 and 4.1.
#pragma once
#include <plenum/mesh/detail/file.hpp>
#include <plenum/mesh/detail/gmsh_shapes.hpp>
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh::gmsh {

struct Node {
  /// Its tag.
  GlobalIndex number;
  Vector position;
  /// Whether it is a vertex of an element that can mark a boundary.
  bool on_facet = false;
};

/// An element of the file, of any dimension.
struct Cell {
  const Shape* shape;
  /// Its nodes start here in Contents::cell_nodes.
  std::size_t first_node;
  /// The curve, surface or volume that it belongs to.
  int entity;
  /// An index into Contents::memberships.
  int membership;
};

/// The tags of the physical groups that an element is in, sorted.
using Membership = std::vector<int>;

/// Says that one curve or surface is a copy of another.
struct PeriodicLink {
  int dimension;
  int slave;
  int master;
  /// From master to slave, as 4 by 4 numbers in rows. Old files have none.
  std::vector<double> affine;
  /// The tags of a node of the slave and of its original, if the file gives any.
  std::vector<GlobalIndex> node_pair;
};

struct Contents {
  /// By dimension and tag. This and the links are the same on every rank.
  std::map<std::pair<int, int>, std::string> names;
  std::vector<PeriodicLink> links;

  /// This rank's slices of the file's lists.
  std::vector<Node> nodes;
  std::vector<Cell> cells;
  std::vector<GlobalIndex> cell_nodes;
  std::vector<Membership> memberships;
};

/// These are collective.
Contents read_contents(const Communicator& comm, const std::filesystem::path& path);
Source make_source(const Communicator& comm, const FileSettings& file, Contents contents);

}  // namespace plenum::mesh::gmsh
