#pragma once
#include <plenum/sparse/detail/csr.hpp>

namespace plenum::sparse::detail {

/// The inverse of a small matrix with no ghosts. If it is singular, the result solves consistent systems, with zero for
/// the unknowns that are free.
Csr dense_inverse(const Csr& matrix);

}  // namespace plenum::sparse::detail
