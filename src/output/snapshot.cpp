#include <fmt/core.h>

#include <limits>
#include <optional>
#include <plenum/core/files.hpp>
#include <plenum/output/checksum.hpp>
#include <plenum/output/grid_identity.hpp>
#include <plenum/output/row_places.hpp>
#include <plenum/output/snapshot.hpp>
#include <plenum/output/xdmf.hpp>

namespace plenum::output {
namespace {

namespace fs = std::filesystem;
using physics::Box;
using physics::PatchGrid;
using physics::RectilinearGrid;

/// Goes up when an array is removed or changes its meaning.
constexpr int format_version = 1;

Box widened(Box box, GlobalIndex width) {
  box.shape.push_back(width);
  box.start.push_back(0);
  box.count.push_back(width);
  return box;
}

/// Viewers know no curved cells on these nodes, so a patch is shown as the straight cells between them.
class PatchLayout {
 public:
  PatchLayout(const Communicator& comm, const PatchGrid& grid)
      : grid_(grid), corners_(1 << grid.patch_dimension), patches_(in_turn(comm, grid.numbers.size())) {}

  static constexpr bool on_cells = false;
  [[nodiscard]] Box values() const { return per_patch(grid_.nodes_per_patch()); }

  void write(Hdf5File& file) const {
    file.write_list("grid/dimension", std::vector{grid_.dimension});
    file.write_list("grid/patch_dimension", std::vector{grid_.patch_dimension});
    file.write_list("grid/order", std::vector{grid_.order});
    file.write("grid/numbers", patches_, grid_.numbers.data());
    file.write("grid/points", widened(values(), 3), points().data());
    has_few_points() ? write_cells<std::int32_t>(file) : write_cells<std::int64_t>(file);
  }

  [[nodiscard]] std::string describe(const std::string& file) const {
    return xdmf::unstructured({file + ":/grid/points", widened(values(), 3).shape},
                              {file + ":/grid/cells", cells().shape, true, has_few_points() ? 4 : 8});
  }

  void add_to(Checksum& checksum) const {
    checksum.add(per_patch(grid_.nodes_per_patch() * grid_.dimension), grid_.coordinates.data(), sizeof(double));
  }

 private:
  [[nodiscard]] Box per_patch(GlobalIndex count) const {
    return {{patches_.shape[0] * count}, {patches_.start[0] * count}, {patches_.count[0] * count}};
  }
  [[nodiscard]] Box cells() const {
    return widened(per_patch(static_cast<GlobalIndex>(cells_of_patch().size()) / corners_), corners_);
  }
  [[nodiscard]] bool has_few_points() const { return values().shape[0] <= std::numeric_limits<std::int32_t>::max(); }

  [[nodiscard]] std::vector<double> points() const {
    const std::size_t nodes = grid_.nodes_per_patch();
    std::vector<double> points(3 * values().size());
    const double* next = grid_.coordinates.data();
    for (std::size_t patch = 0; patch < grid_.numbers.size(); ++patch) {
      for (int axis = 0; axis < grid_.dimension; ++axis) {
        for (std::size_t node = 0; node < nodes; ++node) points[3 * (patch * nodes + node) + axis] = *next++;
      }
    }
    return points;
  }

  /// [cell][corner], with the corners in VTK's order.
  [[nodiscard]] std::vector<int> cells_of_patch() const {
    const int n = grid_.order + 1;
    const int offsets[] = {0, 1, n + 1, n, n * n, n * n + 1, n * n + n + 1, n * n + n};
    std::vector<int> cells;
    for (int node = 0; node < grid_.nodes_per_patch(); ++node) {
      if (node % n == grid_.order || node / n % n == grid_.order || node / (n * n) == grid_.order) continue;
      for (int corner = 0; corner < corners_; ++corner) cells.push_back(node + offsets[corner]);
    }
    return cells;
  }

  template <class Number>
  void write_cells(Hdf5File& file) const {
    const std::vector<int> pattern = cells_of_patch();
    std::vector<Number> numbers;
    numbers.reserve(cells().size());
    for (GlobalIndex patch = 0; patch < patches_.count[0]; ++patch) {
      const GlobalIndex first = (patches_.start[0] + patch) * grid_.nodes_per_patch();
      for (const int node : pattern) numbers.push_back(static_cast<Number>(first + node));
    }
    file.write("grid/cells", cells(), numbers.data());
  }

  const PatchGrid& grid_;
  int corners_;
  Box patches_;
};

/// VTK's reader cannot take values on the cells of a flat rectilinear grid, so those are also listed as quads or lines.
class FlatCells {
 public:
  FlatCells(const Communicator& comm, const RectilinearGrid& grid) : grid_(grid) {
    GlobalIndex points = 1;
    for (const std::vector<double>& faces : grid.faces) {
      points *= static_cast<GlobalIndex>(faces.size());
      if (row_ == 1) row_ = points;
    }
    corners_ = points > row_ ? 4 : 2;
    points_ = even_share(comm, points);
    cells_ = even_share(comm, static_cast<GlobalIndex>(Box{{}, {}, grid.cells.shape}.size()));
  }

  void write(Hdf5File& file) const {
    std::vector<double> points;
    for (GlobalIndex k = 0; k < points_.count[0]; ++k) {
      std::size_t rest = points_.start[0] + k;
      for (const std::vector<double>& faces : grid_.faces) {
        points.push_back(faces[rest % faces.size()]);
        rest /= faces.size();
      }
    }
    file.write("grid/flat_points", widened(points_, 3), points.data());
    std::vector<GlobalIndex> cells;
    for (GlobalIndex cell = cells_.start[0]; cell < cells_.start[0] + cells_.count[0]; ++cell) {
      const GlobalIndex first = cell + cell / (row_ - 1);
      const GlobalIndex corners[] = {first, first + 1, first + row_ + 1, first + row_};
      cells.insert(cells.end(), corners, corners + corners_);
    }
    file.write("grid/flat_cells", widened(cells_, corners_), cells.data());
  }

  [[nodiscard]] std::string describe(const std::string& file) const {
    return xdmf::unstructured({file + ":/grid/flat_points", widened(points_, 3).shape},
                              {file + ":/grid/flat_cells", widened(cells_, corners_).shape, true});
  }

 private:
  const RectilinearGrid& grid_;
  /// Points along the first axis that is not flat.
  GlobalIndex row_ = 1;
  int corners_ = 4;
  Box points_;
  Box cells_;
};

class RectilinearLayout {
 public:
  RectilinearLayout(const Communicator& comm, const RectilinearGrid& grid) : grid_(grid), is_first_(comm.rank() == 0) {
    for (int axis = 0; axis < 3; ++axis) {
      if (face_count(axis) == 1) flat_.emplace(comm, grid);
    }
  }

  static constexpr bool on_cells = true;
  [[nodiscard]] Box values() const { return grid_.cells; }

  void write(Hdf5File& file) const {
    for (int axis = 0; axis < 3; ++axis) file.write_list(face_names[axis], grid_.faces[axis]);
    if (flat_) flat_->write(file);
  }

  [[nodiscard]] std::string describe(const std::string& file) const {
    if (flat_) return flat_->describe(file);
    std::array<xdmf::Array, 3> faces;
    for (int axis = 0; axis < 3; ++axis)
      faces[axis] = {fmt::format("{}:/{}", file, face_names[axis]), {face_count(axis)}};
    return xdmf::rectilinear(faces);
  }

  void add_to(Checksum& checksum) const {
    for (int axis = 0; axis < 3 && is_first_; ++axis) {
      checksum.add({{face_count(axis), 3}, {0, axis}, {face_count(axis), 1}}, grid_.faces[axis].data(), sizeof(double));
    }
  }

 private:
  [[nodiscard]] GlobalIndex face_count(int axis) const { return static_cast<GlobalIndex>(grid_.faces[axis].size()); }

  const RectilinearGrid& grid_;
  bool is_first_;
  std::optional<FlatCells> flat_;
};

template <class Work>
std::string with_layout(const Communicator& comm, const physics::Grid& grid, const Work& work) {
  if (const auto* patches = std::get_if<PatchGrid>(&grid)) return work(PatchLayout(comm, *patches));
  return work(RectilinearLayout(comm, std::get<RectilinearGrid>(grid)));
}

Hdf5File create(const Communicator& comm, const fs::path& path, const char* format) {
  Hdf5File file = Hdf5File::create(comm, path);
  file.set_attribute("format", format);
  file.set_attribute("version", format_version);
  return file;
}

/// Cut across the slowest index. None is larger than the last.
std::vector<Box> slices_of(const Box& box, int count) {
  std::vector<Box> slices(count, box);
  for (int k = 0; k < count; ++k) {
    slices[k].start[0] += box.count[0] * k / count;
    slices[k].count[0] = box.count[0] * (k + 1) / count - box.count[0] * k / count;
  }
  return slices;
}

/// Slices of a megabyte stay in cache, but each is a collective write. The count is the same on all ranks.
int slice_count(const Communicator& comm, const Box& box) {
  constexpr GlobalIndex most_slices = 64;
  constexpr GlobalIndex values_each = 1 << 17;
  const GlobalIndex share = static_cast<GlobalIndex>(Box{{}, {}, box.shape}.size()) / comm.size();
  return static_cast<int>(std::min(most_slices, share / values_each + 1));
}

/// A vector always gets three components, which is what viewers expect.
template <class Word>
void write_field(const Communicator& comm, Hdf5File& file, const std::string& name, const Box& box,
                 const WrittenField& field) {
  const std::size_t width = field.components > 1 ? 3 : 1;
  const std::vector<Box> slices = slices_of(box, field.planes ? slice_count(comm, box) : 1);
  std::vector<Word> words;
  words.reserve(slices.back().size());
  file.write_pieces<Word>(name, slices, [&](const Box& slice) {
    words.resize(slice.size());
    for (int component = 0; component < field.components; ++component) {
      const auto first = static_cast<int>(slice.start[0] - box.start[0]);
      const std::vector<double> values =
          field.planes ? field.planes(component, first, static_cast<int>(slice.count[0])) : field.values(component);
      if (values.size() * width != words.size()) throw std::logic_error(field.name + " does not fit its grid");
      for (std::size_t i = 0; i < values.size(); ++i) words[i * width + component] = static_cast<Word>(values[i]);
    }
    return words.data();
  });
}

/// Returns their XDMF. The grid goes into the same file if there is no `grid_file`.
template <class Layout>
std::string write_fields(const Communicator& comm, const fs::path& stem, const Layout& layout,
                         const std::string& grid_file, const Fields& fields, Moment moment, Precision precision) {
  const fs::path path = fs::path(stem) += ".h5";
  const std::string file_name = path.filename();
  Hdf5File file = create(comm, path, "plenum fields");
  file.set_attribute("step", static_cast<double>(moment.step));
  file.set_attribute("time", moment.time);
  grid_file.empty() ? layout.write(file) : file.link("grid", grid_file);
  std::string text = layout.describe(grid_file.empty() ? file_name : grid_file);
  const bool is_single = precision == Precision::float32;
  for (const WrittenField& field : fields) {
    const std::string name = "fields/" + field.name;
    const Box box = field.components > 1 ? widened(layout.values(), 3) : layout.values();
    is_single ? write_field<float>(comm, file, name, box, field) : write_field<double>(comm, file, name, box, field);
    text += xdmf::field(field.name, field.components > 1, Layout::on_cells,
                        {fmt::format("{}:/{}", file_name, name), box.shape, false, is_single ? 4 : 8});
  }
  file.commit();
  return text;
}

template <class Layout>
std::string provide_grid_file(const Communicator& comm, const fs::path& folder, const Layout& layout) {
  Checksum checksum;
  layout.add_to(checksum);
  std::string name = fmt::format("grid_{:016x}.h5", checksum.total(comm));
  std::error_code absent;
  if (comm.max(comm.rank() == 0 && fs::exists(folder / name, absent))) return name;
  Hdf5File file = create(comm, folder / name, "plenum grid");
  layout.write(file);
  file.commit();
  return name;
}

}  // namespace

void write_snapshot(const Communicator& comm, const fs::path& stem, const physics::Grid& grid, const Fields& fields,
                    Moment moment, Precision precision) {
  const std::string text = with_layout(
      comm, grid, [&](const auto& layout) { return write_fields(comm, stem, layout, "", fields, moment, precision); });
  write_text(comm, fs::path(stem) += ".xdmf", xdmf::single(text));
}

std::string write_series_member(const Communicator& comm, const fs::path& stem, const physics::Grid& grid,
                                const Fields& fields, Moment moment, Precision precision) {
  const std::string text = with_layout(comm, grid, [&](const auto& layout) {
    const std::string grid_file = provide_grid_file(comm, stem.parent_path(), layout);
    return write_fields(comm, stem, layout, grid_file, fields, moment, precision);
  });
  return xdmf::entry(stem.filename(), moment.time, text);
}

}  // namespace plenum::output
