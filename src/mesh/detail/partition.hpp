// Dealing a mesh's elements to the ranks that will work on them.
#pragma once
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

/// The numbers of the elements that this rank is to own: fluid, then solid, each balanced over the ranks to within one
/// and ordered so that consecutive groups of 8 and 16 are compact. Collective.
std::vector<GlobalIndex> partition(const Communicator& comm, const Source& source,
                                   const std::vector<PeriodicPair>& periodic);

}  // namespace plenum::mesh
