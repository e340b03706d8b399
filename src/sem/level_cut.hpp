// Quadrature on the planes and cylinders that cut through curved elements. On the host, for set-up.
#pragma once
#include <plenum/physics/sampler.hpp>
#include <plenum/sem/element_points.hpp>
#include <plenum/sem/element_shapes.hpp>

namespace plenum::sem {

struct SurfacePoint {
  ElementPoint point;
  /// Its share of the area or length.
  double weight = 0;
  Vector3 normal{};
  /// The face of the element that it lies on, if it belongs to a boundary.
  int face = -1;
};

/// The nodes of a face, with the outward normal.
std::vector<SurfacePoint> face_points(const ElementShapes& shapes, int element, int face);

/// One family of surfaces through some of this rank's elements.
class LevelCut {
 public:
  /// Collective. `shapes` must outlive it.
  LevelCut(Communicator comm, const ElementShapes& shapes, std::vector<int> elements, const physics::Levels& levels);

  /// A plane is integrated to the accuracy of the elements, at any angle. A cylinder gets points on the
  /// elements' grid lines, whose weights are that accurate only where it cuts elements whole.
  [[nodiscard]] std::vector<SurfacePoint> section(double level) const;
  /// Where the section meets these faces, with their outward normals.
  [[nodiscard]] std::vector<SurfacePoint> rim(double level, const std::vector<BoundaryFace>& faces) const;
  /// Collective. Every layer of nodes where the mesh has layers, and levels a mean node spacing apart elsewhere.
  [[nodiscard]] std::vector<double> stations() const;

 private:
  [[nodiscard]] std::vector<double> node_levels(int element) const;
  /// The nodes' heights above the surface; empty if it misses the element.
  [[nodiscard]] std::vector<double> heights(int element, double level) const;
  [[nodiscard]] double spacing(const std::vector<double>& node_levels) const;

  Communicator comm_;
  const ElementShapes& shapes_;
  std::vector<int> elements_;
  physics::Levels levels_;
  // The least and the greatest level in each element, by its number, and in all of them on all ranks.
  std::vector<std::array<double, 2>> ranges_;
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
  // Within this a node counts as on a surface: mesh files often have single precision.
  double tolerance_ = 0;
};

}  // namespace plenum::sem
