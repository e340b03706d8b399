// What a resumed run compares, to tell whether it still computes the same flow.
#pragma once
#include <plenum/case/node.hpp>

namespace plenum::cases {

/// A "key = value" line for each entry that the equations or their solves depend on, whatever the file's layout.
std::string definition_of(const Node& root);

}  // namespace plenum::cases
