// The layout: a 132-byte header, a byte-order tag, the element numbers, one section per field as
// [element][component][node], and in 3-D one section per field of ranges as [element][component][min, max].
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <plenum/output/nek_field.hpp>
#include <plenum/output/row_places.hpp>
#include <plenum/physics/settings.hpp>

namespace plenum::output {
namespace {

using physics::PatchGrid;

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

/// Element e's nodes of component c start at components[c] + e * stride.
struct Field {
  std::vector<const double*> components;
  std::size_t stride;
};

Field coordinates_of(const PatchGrid& grid) {
  const std::size_t nodes = grid.nodes_per_patch();
  Field coordinates{{}, nodes * grid.dimension};
  for (int axis = 0; axis < grid.dimension; ++axis) {
    coordinates.components.push_back(grid.numbers.empty() ? nullptr : &grid.coordinates[axis * nodes]);
  }
  return coordinates;
}

std::string field_code(const Fields& fields) {
  const bool has_temperature = fields.size() > 2 && fields[2].name == physics::temperature_name;
  const std::size_t scalars = fields.size() - (has_temperature ? 3 : 2);
  return std::string(has_temperature ? "XUPT" : "XUP") + (scalars > 0 ? fmt::format("S{:02}", scalars) : "");
}

void write_header(File& file, const PatchGrid& grid, GlobalIndex elements, const Fields& fields, Moment moment,
                  Precision precision) {
  const int points = grid.order + 1;
  std::string header =
      fmt::format("#std {} {:2} {:2} {:2} {:10} {:10} {:20.13E} {:9} {:6} {:6} {:10}{:15.7E} F",
                  precision == Precision::float32 ? 4 : 8, points, points, grid.dimension == 3 ? points : 1, elements,
                  elements, moment.time, moment.step, 0, 1, field_code(fields), 1.0);
  header.resize(nek_header_bytes, ' ');
  file.write(header);
  file.write(&nek_byte_order_tag, sizeof nek_byte_order_tag);
}

/// Writes this rank's run of elements in one section after another.
class SectionWriter {
 public:
  SectionWriter(File& file, const PatchGrid& grid, const physics::Box& elements, Precision precision)
      : file_(file), grid_(grid), elements_(elements), precision_(precision) {}

  void element_numbers() {
    section<std::int32_t>(1, [&](GlobalIndex element, std::vector<std::int32_t>& words) {
      words.push_back(static_cast<std::int32_t>(grid_.numbers[element] + 1));
    });
  }

  void values(const Field& field) {
    precision_ == Precision::float32 ? values_as<float>(field) : values_as<double>(field);
  }

  /// Of all the fields so far.
  void ranges() {
    for (const auto& field : ranges_) {
      const std::size_t width = field.first;
      section<float>(width, [&](GlobalIndex element, std::vector<float>& words) {
        const float* first = &field.second[element * width];
        words.insert(words.end(), first, first + width);
      });
    }
  }

 private:
  template <class Word>
  void values_as(const Field& field) {
    const std::size_t nodes = grid_.nodes_per_patch();
    std::vector<float>& ranges = ranges_.emplace_back(2 * field.components.size(), std::vector<float>()).second;
    section<Word>(field.components.size() * nodes, [&](GlobalIndex element, std::vector<Word>& words) {
      for (const double* component : field.components) {
        const double* first = component + element * field.stride;
        words.insert(words.end(), first, first + nodes);
        const auto [least, most] = std::minmax_element(first, first + nodes);
        ranges.insert(ranges.end(), {static_cast<float>(*least), static_cast<float>(*most)});
      }
    });
  }

  template <class Word, class Append>
  void section(std::size_t words_per_element, const Append& append) {
    const auto element_bytes = static_cast<std::int64_t>(words_per_element * sizeof(Word));
    file_.seek(section_start_ + elements_.start[0] * element_bytes);
    std::vector<Word> words;
    for (GlobalIndex element = 0; element < elements_.count[0]; ++element) {
      append(element, words);
      if (words.size() * sizeof(Word) < buffer_bytes && element + 1 < elements_.count[0]) continue;
      file_.write(words.data(), words.size() * sizeof(Word));
      words.clear();
    }
    section_start_ += elements_.shape[0] * element_bytes;
  }

  File& file_;
  const PatchGrid& grid_;
  const physics::Box& elements_;
  Precision precision_;
  std::int64_t section_start_ = nek_header_bytes + sizeof nek_byte_order_tag;
  /// For each field, the words per element and all of them.
  std::vector<std::pair<std::size_t, std::vector<float>>> ranges_;
};

}  // namespace

void write_nek_field(const Communicator& comm, const std::filesystem::path& path, const PatchGrid& grid,
                     const Fields& fields, Moment moment, Precision precision) {
  const physics::Box elements = in_turn(comm, grid.numbers.size());
  if (elements.shape[0] > std::numeric_limits<std::int32_t>::max()) {
    throw ComputationError("a Nek field file cannot number 2^31 elements; set output.format = \"hdf5\"");
  }
  NewFile result(comm, path);
  std::optional<File> file;
  comm.agree([&] { file.emplace(result.partial(), File::Mode::join); });
  SectionWriter writer(*file, grid, elements, precision);
  comm.agree([&] {
    if (comm.rank() == 0) write_header(*file, grid, elements.shape[0], fields, moment, precision);
    writer.element_numbers();
    writer.values(coordinates_of(grid));
  });
  for (const physics::NamedField& named : fields) {
    std::vector<std::vector<double>> components(named.components);
    Field field{{}, static_cast<std::size_t>(grid.nodes_per_patch())};
    for (int c = 0; c < named.components; ++c) field.components.push_back((components[c] = named.values(c)).data());
    comm.agree([&] { writer.values(field); });
  }
  comm.agree([&] {
    if (grid.dimension == 3) writer.ranges();
    file->sync();
    file->close();
  });
  result.publish();
}

}  // namespace plenum::output
