// What the kernel of each operator provides, and how it is launched.
#pragma once
#include <plenum/kernels/detail/line.hpp>
#include <plenum/kernels/operators.hpp>
#include <plenum/kernels/team.hpp>

namespace plenum::kernels::detail {

/// Specialised per operator, as an aggregate of the operator and its Planes with a `label`, a scratch_size() in
/// packs, and operator()(team, group).
template <class Operator, int Dim, class Extent>
struct Kernel;

template <class Work>
void launch(const Work& kernel, ElementRange range) {
  using T = typename decltype(kernel.op)::Real;
  launch_teams(Work::label, range.begin / group_size<T>, range.end / group_size<T>, kernel.planes.size(),
               kernel.scratch_size() * sizeof(Pack<T>), kernel);
}

/// The sum of a[k * stride] b[k].
template <int Count, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value inner(const Value* a, int stride, const Value* b) {
  Value sum = -Value{};
  repeat(Fixed<Count>{}, [&](int k) { sum += a[k * stride] * b[k]; });
  return sum;
}

/// A vector field's components along the reference axes, times the Jacobian.
template <class T, int Dim, class Extent>
KOKKOS_FORCEINLINE_FUNCTION auto contravariant(const Elements<T>& elements, Planes<Dim, Extent> planes, const T* field,
                                               int group) {
  const Factors<T, Dim> metrics(elements.metrics, group);
  const Index points = elements.layout.points();
  return [=](const Node& node, int axis) {
    Pack<T> vector[Dim];
    repeat(Fixed<Dim>{},
           [&](int b) { vector[b] = Nodes<const T>(field, planes.nodes(), group, b * points)[planes.number(node)]; });
    return inner<Dim>(metrics[node] + axis * Dim, 1, vector);
  };
}

}  // namespace plenum::kernels::detail
