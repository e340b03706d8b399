// Every rank walks through the headers of all sections and blocks, and reads only its slice of the records.
#include <memory>
#include <plenum/mesh/detail/gmsh_element_list.hpp>
#include <plenum/mesh/detail/gmsh_file.hpp>

namespace plenum::mesh::gmsh {
namespace {

class Parser {
 public:
  Parser(const Communicator& comm, Input& input) : comm_(comm), in_(input) {}

  Contents parse() {
    bool has_elements = false;
    for (std::string name = in_.begin_section(); !name.empty(); name = in_.begin_section()) {
      if ((name == "Elements" && has_elements) || name == "MeshFormat") {
        // Post-processing files repeat the format before their data.
        if (name == "MeshFormat" && has_elements) break;
        throw LineError(fmt::format("a second ${}: the file must hold one mesh", name));
      }
      if (read_section(name)) {
        in_.end_section(name);
      } else if (in_.is_binary() && has_elements) {
        break;  // results follow, whose bytes cannot be passed over as lines
      } else {
        in_.skip_section(name);
      }
      has_elements = has_elements || name == "Elements";
    }
    if (!has_elements) throw LineError("the file ends without $Elements; was the geometry meshed before it was saved?");
    return std::move(contents_);
  }

 private:
  /// What format 4.1 says of a curve, surface or volume.
  struct Entity {
    int tag;
    int membership;
  };

  bool read_section(const std::string& name) {
    const bool old = in_.version() == 2;
    if (name == "PhysicalNames") {
      read_names();
    } else if (name == "Entities" || name == "PartitionedEntities") {
      read_entities(name != "Entities");
    } else if (name == "Nodes") {
      old ? read_node_list() : read_node_blocks();
    } else if (name == "Elements") {
      old ? read_element_list() : read_element_blocks();
    } else if (name == "Periodic") {
      read_links();
    } else {
      return false;
    }
    return true;
  }

  GlobalIndex read_count(const char* things, std::int64_t least_bytes) {
    in_.begin_record("a count");
    const GlobalIndex count = in_.count("a count");
    in_.end_record();
    in_.require_room(count, least_bytes, things);
    return count;
  }

  int read_dimension() {
    const int dimension = in_.integer("a dimension");
    if (dimension < 0 || dimension > 3) throw LineError(fmt::format("expected a dimension but found {}", dimension));
    return dimension;
  }

  /// A count, and as many tags. A sign gives only an orientation.
  std::vector<int> read_tags() {
    std::vector<int> tags;
    for (GlobalIndex left = in_.count("a number of tags"); left > 0; --left)
      tags.push_back(std::abs(in_.integer("a tag")));
    return tags;
  }

  int membership_of(Membership groups) {
    std::sort(groups.begin(), groups.end());
    groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
    groups.erase(std::remove(groups.begin(), groups.end(), 0), groups.end());
    const auto [entry, added] = memberships_.try_emplace(groups, static_cast<int>(memberships_.size()));
    if (added) contents_.memberships.push_back(groups);
    return entry->second;
  }

  void read_names() {
    for (GlobalIndex left = read_count("names", 1); left > 0; --left) {
      const std::string_view line = in_.text("a physical name");
      Words words(line);
      const auto dimension = static_cast<int>(words.whole_number("a dimension"));
      const auto tag = static_cast<int>(words.whole_number("a physical tag"));
      const std::size_t open = line.find('"');
      const std::size_t close = line.rfind('"');
      if (open == close) throw LineError("expected a name in double quotes");
      contents_.names[{dimension, tag}] = line.substr(open + 1, close - open - 1);
    }
  }

  void read_entities(bool partitioned) {
    in_.begin_data();
    if (partitioned) {
      in_.skip_records(1, in_.count_bytes());  // the number of parts
      in_.skip_records(read_count("ghost entities", 8), 8);
    }
    in_.begin_record("the numbers of entities");
    std::array<GlobalIndex, 4> counts{};
    for (GlobalIndex& count : counts) count = in_.count("a number of entities");
    for (int dimension = 0; dimension < 4; ++dimension) {
      in_.require_room(counts[dimension], 4, "entities");
      for (GlobalIndex i = 0; i < counts[dimension]; ++i) read_entity(dimension, partitioned);
    }
  }

  void read_entity(int dimension, bool partitioned) {
    in_.begin_record("an entity");
    const int tag = in_.integer("an entity's tag");
    // A cut between parts inherits the groups of what it cuts.
    const bool is_cut = partitioned && read_dimension() != dimension;
    const int parent = partitioned ? in_.integer("an entity's tag") : tag;
    if (partitioned) read_tags();
    for (int i = 0; i < (dimension == 0 ? 3 : 6); ++i) in_.skip_real();
    const Membership groups = read_tags();
    if (dimension > 0) read_tags();
    entities_[{dimension, tag}] = is_cut ? Entity{0, membership_of({})} : Entity{parent, membership_of(groups)};
  }

  /// Of `count` records that follow `before` others of `total`, calls read() for those in this rank's slice.
  template <class Read>
  void read_share(GlobalIndex total, GlobalIndex before, GlobalIndex count, std::int64_t bytes, const Read& read) {
    const Slices slices{total, comm_.size()};
    const GlobalIndex begin = std::clamp<GlobalIndex>(slices.begin(comm_.rank()) - before, 0, count);
    const GlobalIndex end = std::clamp<GlobalIndex>(slices.end(comm_.rank()) - before, 0, count);
    in_.skip_records(begin, bytes);
    for (GlobalIndex i = begin; i < end; ++i) {
      in_.begin_record("a record");
      read();
      in_.end_record();
    }
    in_.skip_records(count - end, bytes);
  }

  Vector read_position() { return {in_.real(), in_.real(), in_.real()}; }

  void read_node_list() {
    constexpr int bytes = 28;
    const GlobalIndex total = read_count("nodes", bytes);
    in_.begin_data();
    contents_.nodes.reserve(total / comm_.size() + 1);
    read_share(total, 0, total, bytes, [&] {
      contents_.nodes.push_back({in_.count("a node's tag"), read_position()});
    });
  }

  /// What heads a block of nodes or elements, and where the block stands in its section.
  struct Block {
    int dimension;
    int entity;
    /// Whether nodes have parameters, or the type of the elements.
    int kind;
    GlobalIndex count;
    GlobalIndex before;
    GlobalIndex total;
  };

  template <class Read>
  void read_blocks(const char* things, const Read& read) {
    in_.begin_data();
    in_.begin_record("the number of blocks");
    const GlobalIndex blocks = in_.count("the number of blocks");
    const GlobalIndex total = in_.count("a count");
    in_.count("the least tag");
    in_.count("the greatest tag");
    in_.end_record();
    in_.require_room(blocks, 16, "blocks");
    in_.require_room(total, std::int64_t{2} * in_.count_bytes(), things);
    GlobalIndex before = 0;
    for (GlobalIndex b = 0; b < blocks; ++b) {
      in_.begin_record("a block");
      const Block block{
          read_dimension(), in_.integer("an entity's tag"), in_.integer("a type"), in_.count("a count"), before, total};
      in_.end_record();
      if (block.count > total - before)
        throw LineError(fmt::format("the blocks hold more than the {} {} announced", total, things));
      read(block);
      before += block.count;
    }
    if (before < total)
      throw LineError(fmt::format("the blocks hold {} of the {} {} announced", before, total, things));
  }

  void read_node_blocks() {
    std::vector<Node>& nodes = contents_.nodes;
    read_blocks("nodes", [&](const Block& block) {
      nodes.reserve(block.total / comm_.size() + 1);
      std::size_t next = nodes.size();
      read_share(block.total, block.before, block.count, in_.count_bytes(), [&] {
        nodes.push_back({in_.count("a node's tag"), {}});
      });
      const int parameters = block.kind == 0 ? 0 : block.dimension;
      read_share(block.total, block.before, block.count, std::int64_t{8} * (3 + parameters), [&] {
        nodes[next++].position = read_position();
        for (int i = 0; i < parameters; ++i) in_.skip_real();
      });
    });
  }

  void read_element_blocks() {
    read_blocks("elements", [&](const Block& block) {
      const Shape& shape = shape_of(block.kind);
      const auto listed = entities_.find({block.dimension, block.entity});
      const Entity entity = listed == entities_.end() ? Entity{block.entity, membership_of({})} : listed->second;
      contents_.cells.reserve(block.total / comm_.size() + 1);
      if (contents_.cells.empty()) contents_.cell_nodes = with_room<GlobalIndex>(8 * contents_.cells.capacity());
      read_share(block.total, block.before, block.count, std::int64_t{in_.count_bytes()} * (1 + shape.nodes()), [&] {
        in_.count("an element's tag");
        contents_.cells.push_back({&shape, contents_.cell_nodes.size(), entity.tag, entity.membership});
        for (int n = 0; n < shape.nodes(); ++n) contents_.cell_nodes.push_back(in_.count("a node's tag"));
      });
    });
  }

  /// An element of several groups is listed once for each, in a row. The row goes to the rank that has its start.
  void read_element_list() {
    const GlobalIndex total = read_count("elements", 8);
    in_.begin_data();
    const Slices slices{total, comm_.size()};
    const GlobalIndex begin = slices.begin(comm_.rank());
    ElementList list(in_);
    GlobalIndex next = std::max<GlobalIndex>(begin - 1, 0);
    list.skip(next);
    bool is_own = false;
    for (ElementList::Entry previous; next < total;) {
      const GlobalIndex index = next++;
      const ElementList::Entry entry = list.next();
      const bool repeats = entry.shape == previous.shape && entry.nodes == previous.nodes;
      if (!repeats && index >= slices.end(comm_.rank())) break;
      if (!repeats) is_own = index >= begin;
      if (is_own) add_entry(entry, repeats);
      previous = entry;
    }
    list.skip(total - next);
  }

  void add_entry(const ElementList::Entry& entry, bool repeats) {
    Membership groups = repeats ? contents_.memberships[contents_.cells.back().membership] : Membership();
    groups.push_back(entry.group);
    if (!repeats) {
      contents_.cells.push_back({entry.shape, contents_.cell_nodes.size(), entry.entity, 0});
      contents_.cell_nodes.insert(contents_.cell_nodes.end(), entry.nodes.begin(),
                                  entry.nodes.begin() + entry.shape->nodes());
    }
    contents_.cells.back().membership = membership_of(std::move(groups));
  }

  void read_links() {
    if (in_.version() == 4) in_.begin_data();
    for (GlobalIndex left = read_count("links", 1); left > 0; --left) {
      in_.begin_record("a periodic link");
      PeriodicLink link{read_dimension(), in_.integer("an entity's tag"), in_.integer("an entity's tag"), {}, {}};
      const GlobalIndex pairs = in_.version() == 4 ? read_affine(link) : read_optional_affine(link);
      if (pairs > 0) {
        in_.begin_record("a pair of nodes");
        link.node_pair = {in_.count("a node's tag"), in_.count("a node's tag")};
        in_.skip_records(pairs - 1, in_.version() == 4 ? 2 * in_.count_bytes() : 4);
      }
      contents_.links.push_back(std::move(link));
    }
  }

  /// These two return the number of node pairs, which comes next.
  GlobalIndex read_affine(PeriodicLink& link) {
    in_.begin_record("an affine map");
    const GlobalIndex count = in_.count("the size of an affine map");
    if (count != 0 && count != 16) throw LineError(fmt::format("an affine map has 16 numbers, not {}", count));
    for (GlobalIndex i = 0; i < count; ++i) link.affine.push_back(in_.real());
    return read_count("pairs of nodes", 4);
  }

  GlobalIndex read_optional_affine(PeriodicLink& link) {
    const Words line(in_.text("an affine map"));
    Words words = line;
    if (words.word() != "affine") return Words(line).whole_number("the number of pairs of nodes");
    for (int i = 0; i < 16; ++i) link.affine.push_back(words.finite_number());
    return read_count("pairs of nodes", 4);
  }

  const Communicator& comm_;
  Input& in_;
  Contents contents_;
  std::map<Membership, int> memberships_;
  /// By dimension and tag.
  std::map<std::pair<int, int>, Entity> entities_;
};

}  // namespace

Contents read_contents(const Communicator& comm, const std::filesystem::path& path) {
  std::unique_ptr<Input> input;
  comm.agree([&] { input = std::make_unique<Input>(path); });
  input->index(comm);
  Contents contents;
  comm.agree([&] {
    try {
      input->together([&] { contents = Parser(comm, *input).parse(); });
    } catch (const LineError& error) {
      input->fail(error.what());
    }
  });
  return contents;
}

}  // namespace plenum::mesh::gmsh
