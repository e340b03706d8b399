// Shared by the mesh tests: a .re2 writer made from the format's description, and checks on a finished mesh.
#pragma once
#include <gmock/gmock.h>

#include <plenum/mesh/build.hpp>
#include <random>

namespace plenum::mesh::test {

using Point = std::array<double, 3>;
inline constexpr double pi = 3.14159265358979323846;

/// A curve or boundary record, numbered from 1 as in the file.
struct Record {
  double element;
  double side;
  std::array<double, 5> parameters;
  std::string code;
};

struct Re2 {
  int version = 2;
  bool big_endian = false;
  int dimension = 3;
  int solid_elements = 0;
  /// Corners in the file's order.
  std::vector<std::array<Point, 8>> elements;
  std::vector<Record> curves;
  std::vector<std::vector<Record>> blocks{{}};

  [[nodiscard]] std::string bytes() const;
  /// Of a face numbered from 1, as is the element.
  [[nodiscard]] Point face_centre(int element, int face) const;
  void move_corners(const std::function<Point(const Point&)>& to);
  /// Gives every element a random one of the numberings that keep it right-handed.
  void turn_elements(std::mt19937& random);
  /// Adds a record for each face whose centre has the given coordinate.
  void mark_plane(int axis, double level, const std::string& code, double number = 0, int block = 0);
  /// Adds the records that pair the faces at 0 with those at `length`.
  void make_periodic(int axis, double length);
};

/// Unit squares or cubes from the origin, with x running fastest.
Re2 grid(const std::vector<int>& counts);

/// A file that all ranks can read, for as long as this lives.
class SharedFile {
 public:
  explicit SharedFile(const std::string& bytes, const std::string& extension = ".re2");
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;
  ~SharedFile();

  [[nodiscard]] MeshSettings settings(int order = 3) const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

template <class Source>
MeshSettings settings_of(const Source& source, int order = 3) {
  MeshSettings settings;
  settings.source = source;
  settings.order = order;
  return settings;
}

BoxSettings unit_box(const std::vector<int>& elements);
std::vector<expression::Expression> formulas(const std::vector<std::string>& texts);

/// These all run on every rank.
Mesh build(const MeshSettings& settings);
Mesh build(const Re2& file, int order = 3);
MeshSummary summary_of(const Mesh& mesh);
/// The message of the InputError that building raises, which must be the same on every rank.
std::string refusal(const MeshSettings& settings);
std::string refusal(const Re2& file);

using FaceCounts = std::map<std::string, GlobalIndex>;
FaceCounts face_counts(const Mesh& mesh);

Point node_position(const Mesh& mesh, int element, int node);

/// Every rank's values, on every rank.
template <class T>
std::vector<T> gathered(const std::vector<T>& values) {
  const Communicator world = Communicator::world();
  std::vector<T> all;
  for (int rank = 0; rank < world.size(); ++rank) {
    std::vector<T> part = values;
    world.broadcast(part, rank);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

/// Over all ranks, counting shared nodes once.
GlobalIndex count_nodes(const Mesh& mesh, int order);
/// Nodes must share a number just if they share a position, to 1e-7 and modulo the periods that are not zero.
void expect_numbers_match_positions(const Mesh& mesh, const Point& periods = {});

}  // namespace plenum::mesh::test
