#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/output/grid_identity.hpp>

namespace plenum::output {
namespace {

using physics::ArchiveReader;
using physics::PatchGrid;
using physics::RectilinearGrid;

/// Relative to the largest coordinate. It allows for a file in single precision.
constexpr double tolerance = 1e-6;

[[noreturn]] void refuse(const std::string& file, const std::string& difference) {
  throw InputError(fmt::format("{} is from another mesh: {}", file, difference));
}

physics::Rows rows_of(const PatchGrid& grid) { return {"grid/numbers", grid.numbers}; }

/// [patch][axis]: the mean of the nodes, which tells elements apart that are curved differently between equal corners.
std::vector<double> centres_of(const PatchGrid& grid) {
  const int nodes = grid.nodes_per_patch();
  std::vector<double> centres;
  for (auto first = grid.coordinates.begin(); first != grid.coordinates.end(); first += nodes) {
    centres.push_back(std::accumulate(first, first + nodes, 0.0) / nodes);
  }
  return centres;
}

double largest_magnitude(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

/// Both hold the same number of coordinates for each patch.
void require_close(const Communicator& comm, const std::string& file, const PatchGrid& grid,
                   const std::vector<double>& own, const std::vector<double>& stored) {
  const double allowed = tolerance * comm.max(largest_magnitude(own));
  comm.agree([&] {
    for (std::size_t i = 0; i < own.size(); ++i) {
      const double distance = std::abs(own[i] - stored.at(i));
      if (distance <= allowed) continue;
      const GlobalIndex number = grid.numbers[i / (own.size() / grid.numbers.size())];
      refuse(file, fmt::format("its element {} lies {:.3g} from this mesh's", number + 1, distance));
    }
  });
}

void require_same(const Communicator& comm, const ArchiveReader& archive, const std::string& file,
                  const PatchGrid& grid) {
  if (!archive.has("grid/corners")) refuse(file, "it has a Cartesian grid, and this case has elements");
  const std::vector<GlobalIndex> shape = archive.shape("grid/centres");
  require_same_patches(comm, file, grid, shape.front(), static_cast<int>(shape.back()),
                       [&] { return archive.rows("grid/corners", rows_of(grid)); });
  if (archive.number("grid/order") != grid.order) return;
  require_close(comm, file, grid, centres_of(grid), archive.rows("grid/centres", rows_of(grid)));
}

void require_same(const Communicator& /*comm*/, const ArchiveReader& archive, const std::string& file,
                  const RectilinearGrid& grid) {
  if (!archive.has(face_names[0])) refuse(file, "it has elements, and this case has a Cartesian grid");
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& own = grid.faces[axis];
    const std::vector<double> stored = archive.numbers(face_names[axis]);
    if (stored.size() != own.size()) {
      refuse(file, fmt::format("it has {} cells along {}, not {}", stored.size() - 1, "xyz"[axis], own.size() - 1));
    }
    const double allowed = tolerance * largest_magnitude(own);
    const auto is_close = [&](double a, double b) { return std::abs(a - b) <= allowed; };
    if (!std::equal(own.begin(), own.end(), stored.begin(), is_close)) {
      refuse(file, fmt::format("its cells lie elsewhere along {}", "xyz"[axis]));
    }
  }
}

}  // namespace

std::vector<double> corners_of(const PatchGrid& grid) {
  const int n = grid.order + 1;
  std::vector<double> corners;
  for (std::size_t first = 0; first < grid.coordinates.size(); first += grid.nodes_per_patch()) {
    for (int corner = 0; corner < 1 << grid.patch_dimension; ++corner) {
      corners.push_back(grid.coordinates[first + grid.order * (corner % 2 + corner / 2 % 2 * n + corner / 4 * n * n)]);
    }
  }
  return corners;
}

void save_identity(physics::ArchiveWriter& archive, const physics::Grid& grid) {
  if (const auto* patches = std::get_if<PatchGrid>(&grid)) {
    const physics::Rows rows = rows_of(*patches);
    archive.put_number("grid/order", patches->order);
    archive.put_rows("grid/corners", rows, patches->dimension << patches->patch_dimension, corners_of(*patches).data());
    return archive.put_rows("grid/centres", rows, patches->dimension, centres_of(*patches).data());
  }
  for (int axis = 0; axis < 3; ++axis)
    archive.put_numbers(face_names[axis], std::get<RectilinearGrid>(grid).faces[axis]);
}

void require_same_grid(const Communicator& comm, const ArchiveReader& archive, const std::string& file,
                       const physics::Grid& grid) {
  std::visit([&](const auto& kind) { require_same(comm, archive, file, kind); }, grid);
}

void require_same_patches(const Communicator& comm, const std::string& file, const PatchGrid& grid,
                          GlobalIndex elements, int dimension,
                          const std::function<std::vector<double>()>& read_corners) {
  const auto own_elements = static_cast<GlobalIndex>(comm.sum(grid.numbers.size()));
  if (dimension != grid.dimension) refuse(file, fmt::format("it is {}-D, not {}-D", dimension, grid.dimension));
  if (elements != own_elements) refuse(file, fmt::format("it has {} elements, not {}", elements, own_elements));
  if (read_corners) require_close(comm, file, grid, corners_of(grid), read_corners());
}

}  // namespace plenum::output
