// Finding the faces that coincide, on whichever ranks they lie.
#pragma once
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

/// What a face knows of the one that it meets. Faces are indexed as in Mesh::face_boundaries.
struct Link {
  static constexpr int nowhere = -1;

  int rank = nowhere;
  int index = 0;
  int boundary = no_boundary;
  /// The distance between the corners that lie furthest apart, over the size of the face.
  float gap = 0;
  Region region = Region::fluid;
  Orientation orientation = 0;
  bool periodic = false;
  /// The two elements lie on the same side of the face.
  bool overlaps = false;

  [[nodiscard]] bool exists() const { return rank != nowhere; }
};

struct Face {
  /// In the order of Lattice::on_face.
  std::array<Vector, 4> corners;
  /// How far a corner may lie from its counterpart.
  double tolerance;
  /// Its face_number.
  GlobalIndex number;
  int rank;
  int index;
  int boundary;
  Region region;
};

/// The shortest and the longest edge between corners in tensor order.
std::pair<double, double> edge_range(const Vector* corners, int dimension);

class FaceMatcher {
 public:
  /// Later changes to the elements' boundaries are seen.
  FaceMatcher(Communicator comm, int dimension, const std::vector<Element>& elements)
      : comm_(std::move(comm)), corners_{dimension, 2}, elements_(elements) {}

  [[nodiscard]] int faces() const { return static_cast<int>(elements_.size()) * faces_per_element(); }
  /// Moved by `shift`.
  [[nodiscard]] Face face(int index, const Vector& shift = {}) const;
  [[nodiscard]] Vector centre(const Face& face) const;
  /// Of unit length.
  [[nodiscard]] Vector outward_normal(const Face& face) const;
  /// For messages: "the face of element 7 at (1, 2, 3)".
  [[nodiscard]] std::string describe(int index) const;
  [[noreturn]] void fail_unpartnered(int index) const;

  /// Links the faces that lie in one place, but for periodic ones. This and the next two are collective.
  void link_coincident(std::vector<Link>& links) const;
  /// Links the faces that name each other as periodic partners and have one shape.
  void link_partners(std::vector<Link>& links) const;
  /// Links each of `faces` to the nearest of all ranks' `faces` within its tolerance.
  void link_nearest(const std::vector<Face>& faces, std::vector<Link>& links) const;

 private:
  struct Visit;

  [[nodiscard]] int faces_per_element() const { return 2 * corners_.dimension; }
  [[nodiscard]] GlobalIndex partner(int index) const;
  [[nodiscard]] Face placed_face(int index) const;
  [[nodiscard]] Link compare(const Face& face, const Face& other) const;
  [[noreturn]] void fail_crowded(int index) const;
  void link_identical(std::vector<Link>& links) const;
  void add_visits(const Face& face, Mail<Visit>& visits) const;
  void link_visitors(const Mail<Visit>& sent, std::vector<Link>& links) const;
  void require_mutual(const std::vector<int>& indices, const std::vector<Link>& links) const;

  Communicator comm_;
  Lattice corners_;
  const std::vector<Element>& elements_;
};

}  // namespace plenum::mesh
