#include "support.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <plenum/core/errors.hpp>
#include <set>

namespace plenum::mesh::test {
namespace {

constexpr std::array<std::array<int, 4>, 6> face_corners{
    {{1, 2, 6, 5}, {2, 3, 7, 6}, {3, 4, 8, 7}, {4, 1, 5, 8}, {1, 2, 3, 4}, {5, 6, 7, 8}}};

class Words {
 public:
  Words(const Re2& file, std::string header) : file_(file), bytes_(std::move(header)) {
    bytes_.resize(80, ' ');
    put<std::uint32_t>(6.54321F);
  }
  void real(double value) {
    if (file_.version == 1) return put<std::uint32_t>(static_cast<float>(value));
    put<std::uint64_t>(value);
  }
  void integer(double value) {
    if (file_.version == 1) return put<std::uint32_t>(static_cast<std::int32_t>(value));
    real(value);
  }
  void block(const std::vector<Record>& records) {
    integer(static_cast<double>(records.size()));
    for (const Record& record : records) {
      integer(record.element);
      integer(record.side);
      for (const double parameter : record.parameters) real(parameter);
      bytes_ += fmt::format("{:<{}}", record.code, file_.version == 1 ? 4 : 8);
    }
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  template <class Bits, class T>
  void put(T value) {
    Bits bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    for (std::size_t i = 0; i < sizeof bits; ++i) {
      bytes_ += static_cast<char>(bits >> 8 * (file_.big_endian ? sizeof bits - 1 - i : i));
    }
  }

  const Re2& file_;
  std::string bytes_;
};

/// As (element, face), from 1.
std::vector<std::pair<int, int>> faces_on_plane(const Re2& file, int axis, double level) {
  std::vector<std::pair<int, int>> faces;
  for (int element = 1; element <= static_cast<int>(file.elements.size()); ++element) {
    for (int face = 1; face <= 2 * file.dimension; ++face) {
      if (file.face_centre(element, face)[axis] == level) faces.emplace_back(element, face);
    }
  }
  return faces;
}

}  // namespace

std::string Re2::bytes() const {
  const std::size_t count = elements.size();
  const std::size_t fluid = count - solid_elements;
  Words words(*this, version == 4
                         ? fmt::format("#v004{:16}{:3}{:16}{:4} hdr", count, dimension, fluid, blocks.size())
                         : fmt::format("#v00{}{:9}{:3}{:9} this is the hdr", version, count, dimension, fluid));
  for (const auto& corners : elements) {
    words.integer(0);
    for (int axis = 0; axis < dimension; ++axis) {
      for (int c = 0; c < 1 << dimension; ++c) words.real(corners[c][axis]);
    }
  }
  words.block(curves);
  for (const auto& block : blocks) words.block(block);
  return words.bytes();
}

Point Re2::face_centre(int element, int face) const {
  const int count = 1 << (dimension - 1);
  Point centre{};
  for (int c = 0; c < count; ++c) {
    for (int axis = 0; axis < 3; ++axis)
      centre[axis] += elements[element - 1][face_corners[face - 1][c] - 1][axis] / count;
  }
  return centre;
}

void Re2::move_corners(const std::function<Point(const Point&)>& to) {
  for (auto& corners : elements) std::transform(corners.begin(), corners.end(), corners.begin(), to);
}

void Re2::turn_elements(std::mt19937& random) {
  for (auto& c : elements) {
    for (int turn = 0; turn < 15; ++turn) {
      const auto choice = random() % 3;
      if (choice == 0) c = {c[1], c[2], c[3], c[0], c[5], c[6], c[7], c[4]};
      if (choice == 1 && dimension == 3) c = {c[3], c[2], c[6], c[7], c[0], c[1], c[5], c[4]};
    }
  }
}

void Re2::mark_plane(int axis, double level, const std::string& code, double number, int block) {
  blocks.resize(std::max<std::size_t>(blocks.size(), block + 1));
  for (const auto& [element, face] : faces_on_plane(*this, axis, level)) {
    blocks[block].push_back({1.0 * element, 1.0 * face, {0, 0, 0, 0, number}, code});
  }
}

void Re2::make_periodic(int axis, double length) {
  for (const auto& [element, face] : faces_on_plane(*this, axis, 0)) {
    Point image = face_centre(element, face);
    image[axis] = length;
    for (const auto& [far_element, far_face] : faces_on_plane(*this, axis, length)) {
      if (face_centre(far_element, far_face) != image) continue;
      blocks[0].push_back({1.0 * element, 1.0 * face, {1.0 * far_element, 1.0 * far_face}, "P"});
      blocks[0].push_back({1.0 * far_element, 1.0 * far_face, {1.0 * element, 1.0 * face}, "P"});
    }
  }
}

Re2 grid(const std::vector<int>& counts) {
  Re2 file;
  file.dimension = static_cast<int>(counts.size());
  for (int k = 0; k < (file.dimension == 3 ? counts[2] : 1); ++k) {
    for (int j = 0; j < counts[1]; ++j) {
      for (int i = 0; i < counts[0]; ++i) {
        const auto at = [&](double x, double y, double z) { return Point{i + x, j + y, k + z}; };
        file.elements.push_back({at(0, 0, 0), at(1, 0, 0), at(1, 1, 0), at(0, 1, 0),  //
                                 at(0, 0, 1), at(1, 0, 1), at(1, 1, 1), at(0, 1, 1)});
      }
    }
  }
  return file;
}

SharedFile::SharedFile(const std::string& bytes, const std::string& extension) {
  const Communicator world = Communicator::world();
  if (world.rank() == 0) {
    path_ = testing::TempDir() + "plenum-XXXXXX" + extension;
    close(mkstemps(path_.data(), static_cast<int>(extension.size())));
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  world.broadcast(path_, 0);
}

SharedFile::~SharedFile() {
  const Communicator world = Communicator::world();
  world.barrier();
  if (world.rank() == 0) std::remove(path_.c_str());
}

MeshSettings SharedFile::settings(int order) const { return settings_of(FileSettings{path_}, order); }

BoxSettings unit_box(const std::vector<int>& elements) {
  return {std::vector<double>(elements.size(), 0), std::vector<double>(elements.size(), 1), elements, {}, {}};
}

std::vector<expression::Expression> formulas(const std::vector<std::string>& texts) {
  return std::vector<expression::Expression>(texts.begin(), texts.end());
}

Mesh build(const MeshSettings& settings) { return build_mesh(Communicator::world(), settings); }
Mesh build(const Re2& file, int order) { return build(SharedFile(file.bytes()).settings(order)); }
MeshSummary summary_of(const Mesh& mesh) { return summarise(Communicator::world(), mesh); }

std::string refusal(const MeshSettings& settings) {
  std::string message = "accepted";
  try {
    build(settings);
  } catch (const InputError& error) {
    message = error.what();
  }
  std::string first = message;
  Communicator::world().broadcast(first, 0);
  EXPECT_EQ(message, first);
  return message;
}

std::string refusal(const Re2& file) { return refusal(SharedFile(file.bytes()).settings()); }

FaceCounts face_counts(const Mesh& mesh) {
  FaceCounts counts;
  for (const BoundarySummary& boundary : summary_of(mesh).boundaries) counts[boundary.name] = boundary.faces;
  return counts;
}

Point node_position(const Mesh& mesh, int element, int node) {
  Point position{};
  for (int axis = 0; axis < mesh.dimension; ++axis) {
    position[axis] = mesh.coordinates[(element * mesh.dimension + axis) * mesh.nodes_per_element() + node];
  }
  return position;
}

GlobalIndex count_nodes(const Mesh& mesh, int order) {
  const std::vector<GlobalIndex> numbers = gathered(number_nodes(mesh, order));
  std::set<GlobalIndex> distinct(numbers.begin(), numbers.end());
  distinct.erase(unshared);
  return static_cast<GlobalIndex>(distinct.size()) + std::count(numbers.begin(), numbers.end(), unshared);
}

void expect_numbers_match_positions(const Mesh& mesh, const Point& periods) {
  using Cell = std::array<long long, 3>;
  const auto rounded = [](double x) { return std::llround(x * 1e7 + 0.137); };
  std::vector<Cell> cells;
  for (int element = 0; element < mesh.elements(); ++element) {
    for (int node = 0; node < mesh.nodes_per_element(); ++node) {
      Cell& cell = cells.emplace_back();
      for (int axis = 0; axis < 3; ++axis) {
        cell[axis] = rounded(node_position(mesh, element, node)[axis]);
        if (periods[axis] != 0) cell[axis] %= rounded(periods[axis]);
      }
    }
  }
  cells = gathered(cells);
  const std::vector<GlobalIndex> numbers = gathered(number_nodes(mesh, mesh.order));
  std::map<GlobalIndex, Cell> cell_of_number;
  int misplaced = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (numbers[i] != unshared && cell_of_number.emplace(numbers[i], cells[i]).first->second != cells[i]) ++misplaced;
  }
  EXPECT_EQ(misplaced, 0);
  EXPECT_EQ(count_nodes(mesh, mesh.order), static_cast<GlobalIndex>(std::set<Cell>(cells.begin(), cells.end()).size()));
}

}  // namespace plenum::mesh::test
