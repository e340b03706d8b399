#include <plenum/expression/spelling.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/mesh/detail/gmsh_groups.hpp>

namespace plenum::mesh::gmsh {
namespace {

std::set<Membership> memberships_in_use(const Communicator& comm, const Contents& contents, int dimension) {
  std::vector<bool> used(contents.memberships.size());
  for (const Cell& cell : contents.cells) {
    if (cell.shape->dimension() == dimension) used[cell.membership] = true;
  }
  constexpr int end_mark = 0;
  std::vector<int> own;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    own.insert(own.end(), contents.memberships[i].begin(), contents.memberships[i].end());
    own.push_back(end_mark);
  }
  std::set<Membership> all;
  Membership tags;
  for (const int tag : gather_everywhere(comm, own)) {
    if (tag == end_mark) {
      all.insert(tags);
      tags.clear();
    } else {
      tags.push_back(tag);
    }
  }
  return all;
}

std::string name_of(const Contents& contents, int dimension, const Membership& tags) {
  std::vector<std::string> parts;
  for (const int tag : tags) {
    const auto named = contents.names.find({dimension, tag});
    parts.push_back(named == contents.names.end() || named->second.empty() ? std::to_string(tag) : named->second);
  }
  return fmt::format("{}", fmt::join(parts, ":"));
}

}  // namespace

Groups::Groups(const Communicator& comm, const Contents& contents, int dimension, const std::string& rest) {
  std::map<Membership, int> indices;
  for (const Membership& tags : memberships_in_use(comm, contents, dimension)) {
    const std::string name = tags.empty() ? rest : name_of(contents, dimension, tags);
    if (name.empty()) continue;
    const auto index = static_cast<std::size_t>(std::find(names_.begin(), names_.end(), name) - names_.begin());
    if (index == names_.size()) {
      names_.push_back(name);
      tags_.emplace_back();
    }
    tags_[index].insert(tags_[index].end(), tags.begin(), tags.end());
    indices[tags] = static_cast<int>(index);
  }
  for (const Membership& tags : contents.memberships) {
    by_membership_.push_back(indices.count(tags) == 0 ? no_boundary : indices[tags]);
  }
}

std::map<std::string, int> Groups::numbers() const {
  std::map<std::string, int> numbers;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (!tags_[i].empty()) numbers[names_[i]] = tags_[i].front();
  }
  return numbers;
}

std::vector<Region> Groups::regions(const FileSettings& file) const {
  std::vector<Region> regions;
  for (const std::string& name : names_) {
    const bool solid = (':' + expression::lower_case(name)).find(":solid") != std::string::npos;
    regions.push_back(solid ? Region::solid : Region::fluid);
  }
  std::vector<std::string> numbers;
  for (const Membership& tags : tags_) numbers.push_back(fmt::format("{}", fmt::join(tags, ":")));
  for (const std::string& solid : file.solids) {
    std::vector<int> found = boundaries_named(names_, solid);
    if (found.empty()) found = boundaries_named(numbers, solid);
    if (found.empty()) {
      fail_in_file(file.path, fmt::format("it has no group of elements '{}' to make solid{}\nIts groups are: {}", solid,
                                          expression::did_you_mean(solid, names_), fmt::join(names_, ", ")));
    }
    for (const int index : found) regions[index] = Region::solid;
  }
  return regions;
}

}  // namespace plenum::mesh::gmsh
