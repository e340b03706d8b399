// From nodal coordinates of any order to the tables that element operators read.
#pragma once
#include <plenum/kernels/operators.hpp>

namespace plenum::kernels {

/// The factors of Elements as plain fields. They are large, and meant to be dropped after set-up.
struct NodalGeometry {
  /// `coordinates` is a vector field in device memory.
  NodalGeometry(const Layout& layout, const double* coordinates);

  Layout layout;
  Array<double> jacobian;
  Array<double> metrics;
  Array<double> stiffness;
  /// Variation that float would show, and variation beyond the round-off of the coordinates.
  Variation float_variation;
  Variation double_variation;
};

/// The diagonal of each element's stiffness matrix, from the fields of NodalGeometry::stiffness.
Array<double> stiffness_diagonal(const Layout& layout, const double* stiffness);

/// Owns what an Elements points to.
template <class T>
class Geometry {
 public:
  explicit Geometry(const NodalGeometry& nodal);
  /// Enough for a Helmholtz operator without reaction.
  Geometry(const Layout& layout, const double* stiffness, const Variation& variation);

  [[nodiscard]] Elements<T> elements() const {
    return {layout_, basis_.view(), jacobian_.view(), metrics_.view(), stiffness_.view()};
  }
  [[nodiscard]] Array<double> nodal_stiffness() const {
    return stiffness_.expand(layout_, symmetric_count(layout_.dimension));
  }

 private:
  Layout layout_;
  Basis<T> basis_;
  Table<T> jacobian_;
  Table<T> metrics_;
  Table<T> stiffness_;
};

}  // namespace plenum::kernels
