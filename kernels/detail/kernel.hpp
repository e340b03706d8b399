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

template <class T>
void add_field(Lookahead& ahead, const Layout& layout, int group, const T* field, int components = 1) {
  if (field == nullptr) return;
  const Index size = group_size<T> * layout.nodes();
  for (int c = 0; c < components; ++c) ahead.add(field + c * layout.points() + group * size, size * sizeof(T));
}

template <class T>
void add_table(Lookahead& ahead, int group, const TableView<T>& table) {
  const Placement& placement = table.placements[group];
  ahead.add(packs(table.values) + placement.offset, placement.size * sizeof(Pack<T>));
}

/// The sum of a[k * stride] b[k].
template <int Count, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value inner(const Value* a, int stride, const Value* b) {
  Value sum = -Value{};
  repeat(Fixed<Count>{}, [&](int k) { sum += a[k * stride] * b[k]; });
  return sum;
}

/// Reads all components of a vector field at one node.
template <class T, int Dim, class Extent>
KOKKOS_FORCEINLINE_FUNCTION auto vector_reader(const Layout& layout, Planes<Dim, Extent> planes, const T* field,
                                               int group) {
  const Index points = layout.points();
  return [=](const Node& node, Pack<T>* vector) {
    repeat(Fixed<Dim>{},
           [&](int b) { vector[b] = Nodes<const T>(field, planes.nodes(), group, b * points)[planes.number(node)]; });
  };
}

/// A vector's component along a reference axis, times the Jacobian.
template <int Dim, class Value>
KOKKOS_FORCEINLINE_FUNCTION Value contravariant(const Value* metrics, int axis, const Value* vector) {
  return inner<Dim>(metrics + axis * Dim, 1, vector);
}

}  // namespace plenum::kernels::detail
