// The elements of format 2.2, one by one. In a binary file they come in runs of one type.
#pragma once
#include <plenum/mesh/detail/gmsh_input.hpp>
#include <plenum/mesh/detail/gmsh_shapes.hpp>

namespace plenum::mesh::gmsh {

class ElementList {
 public:
  struct Entry {
    const Shape* shape = nullptr;
    int group = 0;
    int entity = 0;
    std::array<GlobalIndex, most_nodes> nodes{};
  };

  explicit ElementList(Input& input) : in_(input) {}

  Entry next() {
    in_.begin_record("an element");
    if (in_.is_binary()) {
      enter_run();
      --left_in_run_;
    }
    in_.count("an element's tag");
    if (!in_.is_binary()) {
      shape_ = &shape_of(in_.count("an element type"));
      tags_ = in_.count("the number of tags");
    }
    Entry entry{shape_};
    for (GlobalIndex i = 0; i < tags_; ++i) {
      const int tag = std::abs(in_.integer("a tag"));
      if (i < 2) (i == 0 ? entry.group : entry.entity) = tag;
    }
    for (int n = 0; n < shape_->nodes(); ++n) entry.nodes[n] = in_.count("a node's tag");
    in_.end_record();
    return entry;
  }

  void skip(GlobalIndex count) {
    if (!in_.is_binary()) return in_.skip_records(count, 1);
    while (count > 0) {
      enter_run();
      const GlobalIndex passed = std::min(count, left_in_run_);
      in_.skip_records(passed, 4 * (1 + tags_ + shape_->nodes()));
      left_in_run_ -= passed;
      count -= passed;
    }
  }

 private:
  void enter_run() {
    while (left_in_run_ == 0) {
      shape_ = &shape_of(in_.count("an element type"));
      left_in_run_ = in_.count("a number of elements");
      tags_ = in_.count("the number of tags");
    }
  }

  Input& in_;
  const Shape* shape_ = nullptr;
  GlobalIndex tags_ = 0;
  GlobalIndex left_in_run_ = 0;
};

}  // namespace plenum::mesh::gmsh
