// The part of a mesh's description that only a rod bundle has.
#pragma once
#include <plenum/mesh/bundle.hpp>

#include "json.hpp"

namespace plenum::app {

std::string bundle_text(const mesh::BundleSummary& bundle);
Json bundle_json(const mesh::BundleSummary& bundle);

}  // namespace plenum::app
