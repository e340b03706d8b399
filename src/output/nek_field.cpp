// The layout: a 132-byte header, a byte-order tag, the element numbers, one section per field as
// [element][component][node], and in 3-D one section per field of ranges as [element][component][min, max].
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <plenum/output/nek_field.hpp>

namespace plenum::output {
namespace {

constexpr float byte_order_tag = 6.54321F;
constexpr std::int64_t header_bytes = 132;
constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

/// Element e's nodes of component c start at components[c] + e * stride.
struct Field {
  std::vector<const double*> components;
  std::size_t stride;
};

std::vector<Field> fields_of(const mesh::Mesh& mesh, const Snapshot& snapshot) {
  const std::size_t nodes = mesh.nodes_per_element();
  Field coordinates{{}, nodes * mesh.dimension};
  Field velocity{{}, nodes};
  for (int axis = 0; axis < mesh.dimension; ++axis) {
    coordinates.components.push_back(mesh.elements() > 0 ? &mesh.coordinates[axis * nodes] : nullptr);
    velocity.components.push_back(snapshot.velocity[axis].data());
  }
  return {coordinates, velocity, {{snapshot.pressure.data()}, nodes}};
}

void write_header(File& file, const mesh::Mesh& mesh, const Snapshot& snapshot, Precision precision) {
  const int points = mesh.order + 1;
  std::string header =
      fmt::format("#std {} {:2} {:2} {:2} {:10} {:10} {:20.13E} {:9} {:6} {:6} {:10}{:15.7E} F",
                  precision == Precision::float32 ? 4 : 8, points, points, mesh.dimension == 3 ? points : 1,
                  mesh.global_elements, mesh.global_elements, snapshot.time, snapshot.step, 0, 1, "XUP", 1.0);
  header.resize(header_bytes, ' ');
  file.write(header);
  file.write(&byte_order_tag, sizeof byte_order_tag);
}

/// Writes this rank's run of elements in one section after another.
class SectionWriter {
 public:
  SectionWriter(File& file, const mesh::Mesh& mesh, GlobalIndex first_element)
      : file_(file), mesh_(mesh), first_element_(first_element) {}

  void element_numbers() {
    section<std::int32_t>(1, [&](int element, std::vector<std::int32_t>& words) {
      words.push_back(static_cast<std::int32_t>(mesh_.element_numbers[element] + 1));
    });
  }

  template <class Word>
  void values(const Field& field) {
    const std::size_t nodes = mesh_.nodes_per_element();
    section<Word>(field.components.size() * nodes, [&](int element, std::vector<Word>& words) {
      for (const double* component : field.components) {
        const double* first = component + element * field.stride;
        words.insert(words.end(), first, first + nodes);
      }
    });
  }

  void ranges(const Field& field) {
    section<float>(2 * field.components.size(), [&](int element, std::vector<float>& words) {
      for (const double* component : field.components) {
        const double* first = component + element * field.stride;
        const auto [least, most] = std::minmax_element(first, first + mesh_.nodes_per_element());
        words.insert(words.end(), {static_cast<float>(*least), static_cast<float>(*most)});
      }
    });
  }

 private:
  template <class Word, class Append>
  void section(std::size_t words_per_element, const Append& append) {
    const auto element_bytes = static_cast<std::int64_t>(words_per_element * sizeof(Word));
    file_.seek(section_start_ + first_element_ * element_bytes);
    std::vector<Word> words;
    for (int element = 0; element < mesh_.elements(); ++element) {
      append(element, words);
      if (words.size() * sizeof(Word) < buffer_bytes && element + 1 < mesh_.elements()) continue;
      file_.write(words.data(), words.size() * sizeof(Word));
      words.clear();
    }
    section_start_ += mesh_.global_elements * element_bytes;
  }

  File& file_;
  const mesh::Mesh& mesh_;
  GlobalIndex first_element_;
  std::int64_t section_start_ = header_bytes + sizeof byte_order_tag;
};

void write_share(File& file, const mesh::Mesh& mesh, const Snapshot& snapshot, Precision precision,
                 GlobalIndex first_element) {
  const std::vector<Field> fields = fields_of(mesh, snapshot);
  SectionWriter writer(file, mesh, first_element);
  writer.element_numbers();
  for (const Field& field : fields) {
    precision == Precision::float32 ? writer.values<float>(field) : writer.values<double>(field);
  }
  if (mesh.dimension == 2) return;
  for (const Field& field : fields) writer.ranges(field);
}

}  // namespace

void write_nek_field(const Communicator& comm, const std::filesystem::path& path, const mesh::Mesh& mesh,
                     const Snapshot& snapshot, Precision precision) {
  if (mesh.global_elements > std::numeric_limits<std::int32_t>::max()) {
    throw ComputationError("a Nek field file cannot number 2^31 elements; set output.fields = false");
  }
  const GlobalIndex first_element = comm.sum_before(mesh.elements());
  NewFile result(comm, path);
  comm.agree([&] {
    File file(result.partial(), File::Mode::join);
    if (comm.rank() == 0) write_header(file, mesh, snapshot, precision);
    write_share(file, mesh, snapshot, precision, first_element);
    file.close();
  });
  result.publish();
}

}  // namespace plenum::output
