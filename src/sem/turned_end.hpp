// The upper periodic end of a mesh that is turned about z against the lower one. A vector's copies there are those of
// the lower end, turned likewise.
#pragma once
#include <plenum/mesh/mesh.hpp>
#include <plenum/sem/gather_scatter.hpp>

namespace plenum::sem {

class TurnedEnd {
 public:
  /// `elements` are the places in the mesh of the layout's.
  TurnedEnd(const mesh::Mesh& mesh, const std::vector<int>& elements, const Layout& layout);

  /// The same on every rank.
  [[nodiscard]] bool exists() const { return angle_ != 0; }

  /// GatherScatter::sum_after. If the field has three components or more, the first three are a vector's.
  template <class T>
  void sum_after(const GatherScatter& gather_scatter, const std::function<void(ElementRange)>& produce, int components,
                 T* field, const std::function<void()>& meanwhile) const;

 private:
  template <class T>
  void turn(double angle, ElementRange range, T* field) const;

  Layout layout_;
  double angle_;
  /// Ascending.
  std::vector<LocalIndex> host_places_;
  Array<LocalIndex> places_;
};

}  // namespace plenum::sem
