#include <plenum/core/files.hpp>
#include <plenum/mesh/detail/curves.hpp>
#include <plenum/mesh/detail/re2_output.hpp>

namespace plenum::mesh {
namespace {

using Record = Re2Contents::Record;

template <class T>
void append(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Makes this rank's part of each section of the file.
class Encoder {
 public:
  Encoder(const Communicator& comm, Re2Contents& contents)
      : comm_(comm),
        contents_(contents),
        slices_{contents.global_elements, comm.size()},
        elements_(deal(comm, slices_, std::move(contents.elements))) {
    const auto is_fluid = [](const Re2Contents::Corners& element) { return element.region == Region::fluid; };
    const GlobalIndex own_fluid = std::count_if(elements_.begin(), elements_.end(), is_fluid);
    fluid_elements_ = comm.sum(own_fluid);
    GlobalIndex next_fluid = comm.sum_before(own_fluid);
    GlobalIndex next_solid = fluid_elements_ + slices_.begin(comm.rank()) - next_fluid;
    places_.reserve(elements_.size());
    for (const auto& element : elements_) {
      places_.push_back({element.number, is_fluid(element) ? next_fluid++ : next_solid++});
    }
  }

  std::vector<std::string> sections() {
    std::vector<std::string> sections{comm_.rank() == 0 ? header() : ""};
    for (const Region region : {Region::fluid, Region::solid}) sections.push_back(element_section(region));
    elements_ = {};
    sections.push_back(block(std::move(contents_.curves)));
    for (std::vector<Record>& records : contents_.boundary_blocks) sections.push_back(block(std::move(records)));
    return sections;
  }

 private:
  struct Place {
    GlobalIndex number;
    GlobalIndex in_file;
  };

  // Every release of Nek5000 reads version 2. Only version 4 can tell it that a missing block is no fault.
  [[nodiscard]] std::string header() const {
    constexpr GlobalIndex too_wide_for_version_2 = 100'000'000;
    const GlobalIndex elements = contents_.global_elements;
    std::string bytes = contents_.has_placeholders || elements >= too_wide_for_version_2
                            ? fmt::format("#v004{:16}{:3}{:16}{:4} hdr", elements, contents_.dimension, fluid_elements_,
                                          contents_.boundary_blocks.size())
                            : fmt::format("#v002{:9}{:3}{:9} hdr", elements, contents_.dimension, fluid_elements_);
    bytes.resize(80, ' ');
    append(bytes, 6.54321F);
    return bytes;
  }

  [[nodiscard]] std::string element_section(Region region) const {
    const int dimension = contents_.dimension;
    std::string bytes;
    bytes.reserve(elements_.size() * (1 + (dimension << dimension)) * sizeof(double));
    for (const auto& element : elements_) {
      if (element.region != region) continue;
      append(bytes, 0.0);  // the group number
      for (int axis = 0; axis < dimension; ++axis) {
        for (int c = 0; c < 1 << dimension; ++c) append(bytes, element.points[corner_of_nek_corner[c]][axis]);
      }
    }
    return bytes;
  }

  [[nodiscard]] std::string block(std::vector<Record> records) const {
    records = deal(comm_, slices_, std::move(records));
    std::vector<GlobalIndex> partners;
    for (const Record& record : records) {
      if (record.partner != no_partner) partners.push_back(record.partner / 6);
    }
    const std::vector<Place> partner_places = fetch(comm_, slices_, places_, partners);
    auto partner = partner_places.begin();

    const std::size_t count = comm_.sum(records.size());
    std::string bytes;
    bytes.reserve((1 + 8 * records.size()) * sizeof(double));
    if (comm_.rank() == 0) append(bytes, static_cast<double>(count));
    for (Record& record : records) {
      if (record.partner != no_partner) {
        record.parameters[0] = static_cast<double>((partner++)->in_file + 1);
        record.parameters[1] = nek_face_of_face[record.partner % 6] + 1;
      }
      append(bytes, static_cast<double>(places_[record.number - slices_.begin(comm_.rank())].in_file + 1));
      append(bytes, record.side + 1.0);
      append(bytes, record.parameters);
      bytes += record.code.data();
      bytes.append(sizeof(double) - std::strlen(record.code.data()), ' ');
    }
    return bytes;
  }

  const Communicator& comm_;
  Re2Contents& contents_;
  Slices slices_;
  std::vector<Re2Contents::Corners> elements_;
  std::vector<Place> places_;
  GlobalIndex fluid_elements_ = 0;
};

}  // namespace

void write_contents(const Communicator& comm, const std::filesystem::path& path, Re2Contents contents) {
  const std::vector<std::string> sections = Encoder(comm, contents).sections();
  write_sections(comm, path, {sections.begin(), sections.end()});
}

}  // namespace plenum::mesh
