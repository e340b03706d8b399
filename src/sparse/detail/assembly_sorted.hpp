// Assembly of sorted input, on threads. These do not communicate or throw: they return false for input that is not in
// order or not valid, which the general path then sorts or reports.
#pragma once
#include <plenum/sparse/assembly.hpp>
#include <plenum/sparse/detail/assembly_ranks.hpp>

namespace plenum::sparse::detail {

/// Leaves the couplings to the caller.
bool assemble_sorted(Matrix& matrix, const LduArrays& arrays);

/// The row starts must be valid. Sets `remote` to the entries in other ranks' columns if it succeeds.
template <class Integer>
bool assemble_sorted(Matrix& matrix, const CsrArrays<Integer>& arrays, std::vector<Entry>& remote);

/// Allocates all the arrays of a matrix, without setting them.
void allocate_faces(Matrix& matrix, int faces, bool one_triangle);

}  // namespace plenum::sparse::detail
