// The meaning of a .re2 or .rea file. Each rank reads a slice of every block and sends the records to their
// elements' holders.
#include <plenum/core/quadrature.hpp>
#include <plenum/mesh/detail/curves.hpp>
#include <plenum/mesh/detail/nek_file.hpp>
#include <set>

namespace plenum::mesh {
namespace {

using Record = NekFile::Record;

/// What a file calls a boundary. Either part may be absent.
struct Label {
  std::array<char, 4> code{};
  int number = 0;

  bool operator<(const Label& other) const { return std::tie(number, code) < std::tie(other.number, other.code); }
  [[nodiscard]] std::string name() const {
    if (number == 0) return code.data();
    return code[0] == '\0' ? std::to_string(number) : fmt::format("{}:{}", code.data(), number);
  }
};

/// A face's boundary or periodic partner.
struct Mark {
  GlobalIndex element;
  int face;
  GlobalIndex partner;
  Label label;
};

bool has_number(const Record& record) { return is_whole_in(record.parameters[4], 1, std::numeric_limits<int>::max()); }

class Reader {
 public:
  Reader(const Communicator& comm, NekFile& file) : comm_(comm), file_(file), slices_{file.elements(), comm.size()} {
    check_element_count(comm, static_cast<double>(file.elements()));
    source_ = numbered_source(comm, file.dimension(), file.elements());
  }

  Source read(bool with_curves) {
    comm_.agree([&] { file_.read_corners(source_.slice); });
    const GlobalIndex first_solid = std::max(file_.fluid_elements(), slices_.begin(comm_.rank()));
    for (GlobalIndex e = first_solid; e < slices_.end(comm_.rank()); ++e) held(e).region = Region::solid;
    read_boundaries();
    if (!with_curves) return std::move(source_);
    std::vector<Curve> own_curves = read_curves();
    const auto is_parabola = [](const Curve& curve) { return curve.type == 'm'; };
    if (comm_.min(std::all_of(own_curves.begin(), own_curves.end(), is_parabola))) source_.shape_order = 2;
    source_.place_nodes = [curves = std::move(own_curves), slices = slices_](
                              const Communicator& comm, const std::vector<Element>& elements, Mesh& mesh) {
      place_nodes(elements, fetch(comm, slices, curves, mesh.element_numbers), mesh);
    };
    return std::move(source_);
  }

 private:
  static void place_nodes(const std::vector<Element>& elements, const std::vector<Curve>& curves, Mesh& mesh) {
    const Lattice lattice = nodes_of(mesh);
    const std::vector<double> points = lobatto_rule(lattice.side).points;
    auto next = curves.begin();
    for (std::size_t e = 0; e < elements.size(); ++e) {
      const ElementNodes<double> nodes(mesh.coordinates.data(), lattice, e);
      const auto first = next;
      while (next != curves.end() && next->number == elements[e].number) ++next;
      place_straight(elements[e], lattice, points, nodes);
      bend(elements[e], {first, next}, lattice, points, nodes);
    }
  }

  Element& held(GlobalIndex number) { return source_.slice[number - slices_.begin(comm_.rank())]; }

  /// Those of this rank's slice of elements, sorted by element and side.
  std::vector<Curve> read_curves() {
    Mail<Curve> mail;
    comm_.agree([&] {
      for (const auto& [element, side, p, code] : file_.read_curves(comm_)) {
        if (!code.empty()) mail[slices_.holder(element)].push_back({element, side, code[0], {p[0], p[1], p[2], p[3]}});
      }
    });
    std::vector<Curve> curves = deliver_joined(comm_, mail);
    // Of two records for one side, the later one holds.
    const auto place = [](const Curve& curve) { return std::pair{curve.number, curve.side}; };
    std::reverse(curves.begin(), curves.end());
    std::stable_sort(curves.begin(), curves.end(), [&](auto& a, auto& b) { return place(a) < place(b); });
    curves.erase(std::unique(curves.begin(), curves.end(), [&](auto& a, auto& b) { return place(a) == place(b); }),
                 curves.end());
    comm_.agree([&] {
      for (const Curve& curve : curves) {
        const std::string fault = curve_fault(curve, held(curve.number), file_.dimension());
        if (!fault.empty()) file_.fail(fmt::format("element {}: {}", curve.number + 1, fault));
      }
    });
    return curves;
  }

  void read_boundaries() {
    // The first block is the velocity's, so solid elements are described by the second, the temperature's.
    const bool conjugate = file_.fluid_elements() < file_.elements();
    const int blocks = std::min(file_.boundary_blocks(), conjugate ? 2 : 1);
    std::vector<Mark> marks;
    for (int block = 0; block < blocks; ++block) {
      const std::vector<Mark> more = read_marks(block, blocks - 1);
      marks.insert(marks.end(), more.begin(), more.end());
    }
    const std::vector<Label> labels = distinct_labels(marks);
    for (const Label& label : labels) {
      source_.boundary_names.push_back(label.name());
      if (label.number != 0) source_.boundary_numbers[label.name()] = label.number;
    }
    for (const Mark& mark : marks) {
      const auto boundary = std::lower_bound(labels.begin(), labels.end(), mark.label) - labels.begin();
      held(mark.element).partners[mark.face] = mark.partner;
      held(mark.element).boundaries[mark.face] = mark.partner == no_partner ? static_cast<int>(boundary) : no_boundary;
    }
  }

  std::vector<Mark> read_marks(int block, int solid_block) {
    std::vector<Record> records;
    comm_.agree([&] { records = file_.read_boundaries(comm_, block); });
    records.erase(std::remove_if(records.begin(), records.end(), std::mem_fn(&Record::is_interior)), records.end());
    // Next to a letter code, a number is often a leftover. It counts only if the whole block is numbered.
    const auto numbered = [](const Record& record) { return record.is_periodic() || has_number(record); };
    const bool all_numbered = comm_.min(std::all_of(records.begin(), records.end(), numbered));

    Mail<Mark> mail;
    comm_.agree([&] {
      for (const Record& record : records) {
        const bool solid = record.element >= file_.fluid_elements();
        // Only the first block is sure to name periodic partners.
        const bool applies = record.is_periodic() ? block == 0 || (solid && record.parameters[0] != 0)
                                                  : block == (solid ? solid_block : 0);
        if (applies) mail[slices_.holder(record.element)].push_back(mark_of(record, all_numbered));
      }
    });
    return deliver_joined(comm_, mail);
  }

  [[nodiscard]] Mark mark_of(const Record& record, bool all_numbered) const {
    Mark mark{record.element, face_of_nek_face[record.side], no_partner, {}};
    const auto fail = [&](const std::string& fault) {
      file_.fail(fmt::format("face {} of element {} {}", record.side + 1, record.element + 1, fault));
    };
    if (record.is_periodic()) {
      const double element = record.parameters[0];
      const double face = record.parameters[1];
      if (!is_whole_in(element, 1, file_.elements()) || !is_whole_in(face, 1, GlobalIndex{2} * file_.dimension())) {
        fail(fmt::format("is periodic with face {} of element {}, which does not exist", face, element));
      }
      mark.partner = face_number(static_cast<GlobalIndex>(element) - 1, face_of_nek_face[static_cast<int>(face) - 1]);
      return mark;
    }
    if (std::any_of(record.code.begin(), record.code.end(), [](char c) { return c < ' ' || c > '~'; })) {
      fail("has a boundary code that is not text");
    }
    const bool number_only = record.is_placeholder() && has_number(record);
    if (number_only || all_numbered) mark.label.number = static_cast<int>(record.parameters[4]);
    if (!number_only) std::copy(record.code.begin(), record.code.end(), mark.label.code.begin());
    return mark;
  }

  /// Sorted, and the same on every rank.
  [[nodiscard]] std::vector<Label> distinct_labels(const std::vector<Mark>& marks) const {
    std::set<Label> distinct;
    for (const Mark& mark : marks) {
      if (mark.partner == no_partner) distinct.insert(mark.label);
    }
    return united(comm_, distinct);
  }

  const Communicator& comm_;
  NekFile& file_;
  Slices slices_;
  Source source_;
};

}  // namespace

Source nek_source(const Communicator& comm, NekFile& file, bool with_curves) {
  return Reader(comm, file).read(with_curves);
}

}  // namespace plenum::mesh
