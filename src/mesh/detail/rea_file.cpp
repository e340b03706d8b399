#include <locale>
#include <plenum/expression/spelling.hpp>
#include <plenum/mesh/detail/curves.hpp>
#include <plenum/mesh/detail/rea_file.hpp>

namespace plenum::mesh {
namespace {

bool mentions(std::string_view line, const char* words) {
  return expression::lower_case(std::string(line)).find(words) != std::string::npos;
}

bool is_title(std::string_view line) {
  return mentions(line, "boundary") || mentions(line, "restart") || mentions(line, "initial");
}

bool is_digit(char letter) { return std::isdigit(letter, std::locale::classic()); }

/// The numbers at the start of a line, as Fortran's free format reads them.
template <std::size_t count>
std::array<double, count> leading_numbers(std::string_view line) {
  std::string without_commas;
  if (line.find(',') != std::string_view::npos) {
    without_commas.append(line) += '\n';
    std::replace(without_commas.begin(), without_commas.end(), ',', ' ');
    line = {without_commas.data(), line.size()};
  }
  Words words(line);
  std::array<double, count> numbers{};
  for (double& number : numbers) number = words.finite_number();
  if (!without_commas.empty() && count == 4 && !words.empty() && is_digit(words.word().back())) {
    throw LineError("there are more than four coordinates, if commas part them; numbers take a decimal point");
  }
  return numbers;
}

GlobalIndex as_count(double number) {
  constexpr GlobalIndex most = GlobalIndex{1} << 50;
  if (!is_whole_in(number, -most, most)) throw LineError(fmt::format("expected a count but found {}", number));
  return static_cast<GlobalIndex>(number);
}

/// Takes fields of fixed widths from the start of a line.
class Columns {
 public:
  /// Tabs stop at every eighth column, as in the editors that write them.
  explicit Columns(std::string_view line) : rest_(line) {
    if (line.find('\t') == std::string_view::npos) return;
    for (const char letter : line) {
      letter == '\t' ? expanded_.append(8 - expanded_.size() % 8, ' ') : expanded_.append(1, letter);
    }
    rest_ = expanded_;
  }
  Columns(const Columns&) = delete;
  Columns& operator=(const Columns&) = delete;

  std::string_view text(std::size_t width) {
    const std::string_view field = rest_.substr(0, width);
    rest_.remove_prefix(field.size());
    return trimmed(field);
  }

  /// A blank field is zero.
  double number(std::size_t width) {
    const std::string field = std::string(text(width)) + '\n';
    Words words({field.data(), field.size() - 1});
    const double value = words.empty() ? 0 : words.finite_number();
    if (!words.empty()) throw LineError("the numbers are not in the columns that Nek5000 reads them from");
    return value;
  }

 private:
  std::string expanded_;
  std::string_view rest_;
};

}  // namespace

template <class Work>
void ReaFile::naming_the_line(const Work& work) {
  try {
    lines_.together(work);
  } catch (const LineError& error) {
    lines_.fail(error.what());
  }
}

ReaFile::ReaFile(const std::filesystem::path& path, TextLines lines) : NekFile(path), lines_(std::move(lines)) {
  naming_the_line([&] {
    read_counts();
    if (leaves_mesh_to_re2()) return;
    check_counts();
    corners_ = take_block(elements_ * lines_per_element(), fmt::format("{} elements", elements_));
    find_curves();
    find_boundaries();
  });
}

void ReaFile::read_counts() {
  for (std::string_view line; !mentions(line, "mesh data");) {
    if (!lines_.next(line)) fail("not a .rea mesh: no line says MESH DATA");
  }
  const auto [elements, dimension, fluid] = leading_numbers<3>(lines_.require("the number of elements"));
  if (dimension != 2 && dimension != 3) throw LineError(fmt::format("the dimension must be 2 or 3, not {}", dimension));
  elements_ = as_count(elements);
  dimension_ = static_cast<int>(dimension);
  fluid_elements_ = as_count(fluid);
}

ReaFile::Block ReaFile::take_block(GlobalIndex count, const std::string& contents) {
  if (count < 0 || count > lines_.remaining()) {
    throw LineError(
        fmt::format("truncated or damaged: {} take {} lines, and only {} follow", contents, count, lines_.remaining()));
  }
  const Block block{lines_.position(), count};
  lines_.seek(block.first + count);
  return block;
}

void ReaFile::find_curves() {
  if (!mentions(lines_.require("CURVED SIDE DATA"), "curve")) {
    throw LineError(fmt::format("expected CURVED SIDE DATA after {} elements", elements_));
  }
  const GlobalIndex count = as_count(leading_numbers<1>(lines_.require("the number of curved sides"))[0]);
  curves_ = take_block(count, fmt::format("{} curved sides", count));
}

void ReaFile::find_boundaries() {
  if (!mentions(lines_.require("BOUNDARY CONDITIONS"), "boundary")) {
    throw LineError(fmt::format("expected BOUNDARY CONDITIONS after {} curved sides", curves_.count));
  }
  const int faces = 2 * dimension_;
  std::string_view line = lines_.require("the title of the first boundary conditions");
  for (bool more = true; more && mentions(line, "boundary");) {
    const bool absent = mentions(line, "no ");
    if (!absent) boundaries_.push_back(take_block(faces * fluid_elements_, "the fluid's boundary conditions"));
    more = lines_.next(line);
    // Only what follows a block shows whether it covers the solids too.
    if (!absent && more && !is_title(line) && elements_ > fluid_elements_) {
      lines_.seek(lines_.position() - 1);
      boundaries_.back().count += take_block(faces * (elements_ - fluid_elements_), "the solids' conditions").count;
      more = lines_.next(line);
    }
    if (!absent && more && !is_title(line)) {
      throw LineError("expected a title, after one line of boundary conditions for each face");
    }
  }
}

void ReaFile::read_corners(std::vector<Element>& slice) {
  naming_the_line([&] {
    if (slice.empty()) return;
    lines_.seek(corners_.first + slice.front().number * lines_per_element());
    for (Element& element : slice) {
      lines_.require("an element's title");
      for (int row = 0; row + 1 < lines_per_element(); ++row) {
        const std::array<double, 4> values = leading_numbers<4>(lines_.require("coordinates"));
        for (int c = 0; c < 4; ++c) element.corners[corner_of_nek_corner[row / 3 * 4 + c]][row % 3] = values[c];
      }
    }
  });
}

template <class Visit>
void ReaFile::for_each_line(const Communicator& comm, const Block& block, const Visit& visit) {
  const Slices slices{block.count, comm.size()};
  naming_the_line([&] {
    lines_.seek(block.first + slices.begin(comm.rank()));
    for (GlobalIndex index = slices.begin(comm.rank()); index < slices.end(comm.rank()); ++index) {
      visit(index, Columns(lines_.require("a record")));
    }
  });
}

std::vector<NekFile::Record> ReaFile::read_curves(const Communicator& comm) {
  const std::size_t side_width = elements_ < 1000 ? 3 : 2;
  const std::size_t wide_element = elements_ < 1000000 ? 6 : 12;
  std::vector<Record> records;
  for_each_line(comm, curves_, [&](GlobalIndex /*index*/, Columns&& columns) {
    const double side = columns.number(side_width);
    Record record = record_at(columns.number(elements_ < 1000 ? 3 : wide_element), side, true);
    for (double& parameter : record.parameters) parameter = columns.number(14);
    record.code = columns.text(2);
    if (record.code.size() != 1) throw LineError("expected a letter for the curve's type, after five numbers 14 wide");
    records.push_back(std::move(record));
  });
  return records;
}

std::vector<NekFile::Record> ReaFile::read_boundaries(const Communicator& comm, int block) {
  const bool wide = elements_ >= 1000000;
  const int faces = 2 * dimension_;
  std::vector<Record> records;
  for_each_line(comm, boundaries_[block], [&](GlobalIndex index, Columns&& columns) {
    const bool is_indented = columns.text(1).empty();
    Record record{index / faces, static_cast<int>(index % faces), {}, std::string(columns.text(3))};
    if (record.is_interior() && (is_indented || !record.code.empty())) return;
    if (record.code.empty() || !std::isalpha(record.code[0], std::locale::classic())) {
      throw LineError("expected a boundary code in columns 2 to 4");
    }
    columns.text(wide ? 12 : 6);  // the element and the face, which the order of the lines settles
    for (double& parameter : record.parameters) parameter = columns.number(wide ? 18 : 14);
    records.push_back(std::move(record));
  });
  return records;
}

}  // namespace plenum::mesh
