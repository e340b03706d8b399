// Continuous polynomials on a subset of a mesh's elements. A field holds every element's own copy of its nodes.
#pragma once
#include <array>
#include <plenum/expression/evaluator.hpp>
#include <plenum/kernels/geometry.hpp>
#include <plenum/mesh/mesh.hpp>
#include <plenum/sem/turned_end.hpp>

namespace plenum::sem {

using Vector3 = std::array<double, 3>;

struct BoundaryFace {
  int element;
  int face;
  /// An index into the mesh's boundary names.
  int boundary;
};

/// A node of a boundary face.
struct FaceNode {
  LocalIndex index;
  int boundary;
  /// The outward normal times the node's share of the face's area.
  Vector3 area;
};

/// A constant times, if there is one, a scalar field. The copies of a node differ where materials meet.
struct Coefficient {
  double constant = 1;
  const double* field = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION double operator[](Index i) const {
    return field != nullptr ? constant * field[i] : constant;
  }
};

/// The nodes of one face of an element.
std::vector<int> face_nodes(const Layout& layout, int face);

/// The elements that a space covers, in its own order: first those that touch another rank's.
struct Selection {
  /// All elements if `region` is absent. A rank may end up with none.
  Selection(const Communicator& comm, const mesh::Mesh& mesh, std::optional<mesh::Region> region);
  /// The fluid's selection followed by the solids, so that a field on it starts with a field on the fluid.
  [[nodiscard]] Selection with_solids(const Communicator& comm, const mesh::Mesh& mesh) const;

  [[nodiscard]] int size() const { return static_cast<int>(elements.size()); }
  [[nodiscard]] Layout layout(int dimension, int n) const { return {dimension, n, kernels::whole_blocks(size())}; }
  /// For any number of points per direction.
  [[nodiscard]] GatherScatter connect(const Communicator& comm, const mesh::Mesh& mesh, int n) const;

  /// Their places in the mesh.
  std::vector<int> elements;
  int exchanging = 0;

 private:
  void append(const mesh::Mesh& mesh, const std::vector<int>& more);
};

class Space {
 public:
  Space(const Communicator& comm, const mesh::Mesh& mesh, std::optional<mesh::Region> region)
      : Space(comm, mesh, Selection(comm, mesh, region)) {}
  Space(const Communicator& comm, const mesh::Mesh& mesh, Selection elements);

  template <class T>
  [[nodiscard]] kernels::Elements<T> elements() const {
    if constexpr (std::is_same_v<T, float>) {
      return float_geometry->elements();
    } else {
      return double_geometry->elements();
    }
  }
  [[nodiscard]] int dimension() const { return layout.dimension; }
  [[nodiscard]] Index points() const { return layout.points(); }
  [[nodiscard]] Shape scalar() const { return layout.shape(); }
  [[nodiscard]] Shape vector() const { return layout.shape(layout.dimension); }
  [[nodiscard]] Array<double> make_field(const std::string& label, int components) const {
    return allocate<double>(label, components * points());
  }
  [[nodiscard]] expression::Points nodes() const;

  /// GatherScatter::sum_after for a field whose first components are those of a vector.
  template <class T>
  void sum_vector_after(const std::function<void(ElementRange)>& produce, int components, T* field,
                        const std::function<void()>& meanwhile = {}) const {
    turned_end.sum_after(gather_scatter, produce, components, field, meanwhile);
  }
  /// Runs an element operator, whose result is an integral against the basis functions, and makes of that a
  /// continuous field of nodal values. Here and below, a field of several components is a vector.
  void to_nodal(const std::function<void(ElementRange)>& produce, int components, double* field) const;
  /// Replaces the copies of each node by their mass-weighted mean.
  void make_continuous(int components, double* field) const;
  [[nodiscard]] double mean(const double* field) const;

  /// A scalar field as [element][node] of the whole share of the mesh, with zeros outside the space.
  [[nodiscard]] std::vector<double> in_mesh_order(const double* field) const;
  /// "element 12, at (x, y, z)", for the node where a scalar field is largest over all ranks.
  [[nodiscard]] std::string place_of_largest(const double* field) const;

  Communicator comm;
  Selection selection;
  Layout layout;
  GatherScatter gather_scatter;
  TurnedEnd turned_end;
  std::vector<GlobalIndex> element_numbers;
  std::vector<BoundaryFace> boundary_faces;
  std::vector<FaceNode> boundary_nodes;
  Array<double> coordinates;
  std::optional<kernels::Geometry<double>> double_geometry;
  std::optional<kernels::Geometry<float>> float_geometry;
  kernels::Variation float_variation;
  /// Each element's own part. All three are zero in the padding.
  Array<double> mass;
  /// Of the mass summed over elements.
  Array<double> inverse_mass;
  /// Summed over elements.
  Array<float> stiffness_diagonal;
  double volume = 0;
  GlobalIndex global_elements = 0;

 private:
  int mesh_elements_;
};

/// The values of a field of `components` at the listed places, one component after another.
Array<double> values_at(const Array<LocalIndex>& places, Shape shape, const double* field);

/// The reverse, times `scale`.
void set_values_at(const Array<LocalIndex>& places, Shape shape, double scale, const double* values, double* field);

/// field += scale (values - offset), where `values` may hold anything in the padding. Returns this rank's largest
/// difference.
double add_outside_padding(const Space& space, double scale, const double* values, double offset, double* field);

/// `coordinates` holds one axis after another.
expression::Points points_of(const Array<double>& coordinates, int dimension);

}  // namespace plenum::sem
