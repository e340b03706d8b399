// Batches of small matrix products, one per element, wherever kernels run.
#pragma once
#include <plenum/core/kokkos.hpp>
#include <plenum/kernels/mxf/host.hpp>

namespace plenum::kernels {

/// Column-major matrices, indexed by (row, column, element).
template <class T>
using Matrices = Kokkos::View<T***, Kokkos::LayoutLeft, Memory>;

/// C(:, :, e) = A(:, :, e) B(:, :, e) for each element e of C, in float or double. An operand that holds one matrix is
/// shared by all elements. Like any Kokkos kernel, it may return before the work is done.
/// Throws std::invalid_argument if extents do not match, a view has gaps, or C overlaps A or B.
template <class T>
void mxf(const Execution& execution, const typename Matrices<T>::const_type& a,
         const typename Matrices<T>::const_type& b, const Matrices<T>& c);

}  // namespace plenum::kernels
