// Making a mesh from its settings, and describing one.
#pragma once
#include <optional>
#include <plenum/mesh/mesh.hpp>
#include <plenum/mesh/settings.hpp>

namespace plenum::mesh {

enum class Format { re2, rea, gmsh };
/// By the extension. A mesh file with any other is read as a .re2.
std::optional<Format> format_of(const std::filesystem::path& path);

/// Reads or generates, partitions, connects and checks a mesh. Collective; throws one InputError on every rank.
Mesh build_mesh(const Communicator& comm, const MeshSettings& settings);

/// The indices of the boundaries that a user means by `name`. Use this and not a plain search: a boundary with a Nek
/// code and a number is called "W:1" and also answers to "W" and to "1", so one name may stand for several. The same
/// holds for a boundary or a zone in several of Gmsh's groups.
std::vector<int> boundaries_named(const std::vector<std::string>& boundary_names, const std::string& name);

/// A sentence with the position.
std::string describe(const Flaw& flaw, const Mesh& mesh);

struct ZoneSummary {
  std::string name;
  GlobalIndex elements = 0;
  double volume = 0;
  bool solid = false;
};

struct BoundarySummary {
  std::string name;
  GlobalIndex faces = 0;
  /// A length in 2-D.
  double area = 0;
  bool touches_fluid = false;
};

struct MeshSummary {
  int dimension = 3;
  GlobalIndex elements = 0;
  GlobalIndex solid_elements = 0;
  /// Areas in 2-D.
  double volume = 0;
  double fluid_volume = 0;
  /// The least, over all nodes, of the Jacobian over the product of its columns' lengths: 1 for right angles.
  double min_scaled_jacobian = 1;
  /// The mean, over the elements, of each one's least.
  double mean_scaled_jacobian = 0;
  /// The bounding box. Its z is 0 in 2-D.
  std::array<double, 3> lower{};
  std::array<double, 3> upper{};
  /// In the order of Mesh::boundary_names.
  std::vector<BoundarySummary> boundaries;
  std::vector<ZoneSummary> zones;
};

/// Collective; every rank gets the same.
MeshSummary summarise(const Communicator& comm, const Mesh& mesh);

}  // namespace plenum::mesh
