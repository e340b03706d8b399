// Scalar fields of a space in an archive, as one row for each element. Every call is collective.
#pragma once
#include <plenum/physics/archive.hpp>
#include <plenum/sem/space.hpp>

namespace plenum::sem {

class FieldRows {
 public:
  /// All the elements of the space, which must outlive this object. `name` is that of their numbers.
  FieldRows(const Space& space, std::string name);
  /// Only those that hold one of these places.
  FieldRows(const Space& space, std::string name, const std::vector<LocalIndex>& places);

  /// `field` is in device memory, and T is float or double.
  template <class T>
  void save(physics::ArchiveWriter& archive, const std::string& name, const T* field) const;
  /// Interpolates rows of another order. Elements without a row stay as they are.
  template <class T>
  void load(const physics::ArchiveReader& archive, const std::string& name, T* field) const;

 private:
  void add(int element);
  [[nodiscard]] int order_of(const physics::ArchiveReader& archive, const std::string& name) const;

  const Space& space_;
  std::vector<int> elements_;
  physics::Rows rows_;
};

}  // namespace plenum::sem
