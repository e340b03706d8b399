// Uniform refinement. The children of an element are numbered together, as a lattice with r running fastest.
#pragma once
#include <plenum/mesh/detail/source.hpp>

namespace plenum::mesh {

inline Lattice children_of(int dimension, int levels) { return {dimension, 1 << levels}; }

/// Halves every element along each axis, `levels` times. The children follow their parent's curved shape. Collective.
Source refine(const Communicator& comm, Source coarse, int levels);

}  // namespace plenum::mesh
