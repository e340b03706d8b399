// The curved edges and faces of Nek meshes.
#pragma once
#include <optional>
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

/// By Nek's face number, from 0.
inline constexpr std::array<int, 6> face_of_nek_face{2, 1, 3, 0, 4, 5};
inline constexpr std::array<int, 6> nek_face_of_face{3, 1, 0, 2, 4, 5};
/// By Nek's corner number, from 0.
inline constexpr std::array<int, 8> corner_of_nek_corner{0, 1, 3, 2, 4, 5, 7, 6};

struct Curve {
  /// Of the element.
  GlobalIndex number;
  /// Nek's number of the edge or, for a sphere, of the face; from 0.
  int side;
  /// m (midside node), C (circular arc) or s (sphere).
  char type;
  std::array<double, 4> parameters;
};

/// Why the element cannot have this curve, or nothing if it can.
std::string curve_fault(const Curve& curve, const Element& element, int dimension);

/// Bends the nodes of a straight element to its curves, which are sorted by side, as Nek5000 does.
void bend(const Element& element, const std::vector<Curve>& curves, Lattice lattice, const std::vector<double>& points,
          const ElementNodes<double>& nodes);

/// Finds the curves that come nearest to an element's edges.
class CurveFitter {
 public:
  explicit CurveFitter(Lattice lattice);

  /// Sorted by side, and without the element's number. An edge that is not straight is a parabola or, if `arcs` is set
  /// and that is its very shape, an arc.
  [[nodiscard]] std::vector<Curve> fit(const ElementNodes<const double>& nodes, bool arcs) const;
  /// Whether an edge that cannot be an arc has the shape of one.
  [[nodiscard]] bool has_arc_along_t(const ElementNodes<const double>& nodes) const;

 private:
  [[nodiscard]] std::optional<Curve> fit_edge(const ElementNodes<const double>& nodes, int side, bool arcs) const;

  Lattice lattice_;
  std::vector<double> points_;
  std::vector<double> weights_at_middle_;
};

}  // namespace plenum::mesh
