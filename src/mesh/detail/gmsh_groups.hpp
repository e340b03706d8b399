// Boundaries and zones from Gmsh's physical groups.
#pragma once
#include <plenum/mesh/detail/gmsh_file.hpp>

namespace plenum::mesh::gmsh {

/// The combinations of groups that the cells of one dimension are in, by the order of their tags. One of several groups
/// is named after all, as "walls:top".
class Groups {
 public:
  /// Cells in no group are given the name `rest`, unless that is empty. Collective.
  Groups(const Communicator& comm, const Contents& contents, int dimension, const std::string& rest);

  /// These are the same on every rank.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// The least tag behind each name.
  [[nodiscard]] std::map<std::string, int> numbers() const;
  /// For each name. Throws an InputError if one of `solids` is neither the name nor the tag of a group.
  [[nodiscard]] std::vector<Region> regions(const FileSettings& file) const;

  /// An index into names(), or no_boundary.
  [[nodiscard]] int index_of(const Cell& cell) const { return by_membership_[cell.membership]; }

 private:
  std::vector<std::string> names_;
  std::vector<Membership> tags_;
  std::vector<int> by_membership_;
};

}  // namespace plenum::mesh::gmsh
