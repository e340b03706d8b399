#pragma once
#include <plenum/kernels/detail/kernel.hpp>
#include <plenum/kernels/detail/sweep.hpp>

namespace plenum::kernels::detail {

template <class T, int Dim, class Extent>
struct Kernel<Helmholtz<T>, Dim, Extent> {
  static constexpr const char* label = "plenum::kernels::helmholtz";
  Helmholtz<T> op;
  Planes<Dim, Extent> planes;

  [[nodiscard]] int scratch_size() const { return Sweep<T, Dim, Extent>::scratch_size(planes); }

  KOKKOS_FUNCTION void operator()(const Team& team, int group) const {
    const Sweep<T, Dim, Extent> sweep(team, planes, op.elements.basis);
    const Factors<T, Dim> stiffness(op.elements.stiffness, group);
    const Factors<T, Dim> jacobian(op.elements.jacobian, group);
    const Nodes<const T> diffusion(op.diffusion_field, planes.nodes(), group);
    const Nodes<const T> reaction(op.reaction_field, planes.nodes(), group);
    const auto at_node = [&](const Node& node, Pack<T>& value, Pack<T>* slopes) {
      const T weight = planes.weight(op.elements.basis.weights, node);
      Pack<T> flux[Dim];
      repeat(Fixed<Dim>{}, [&](int a) {
        flux[a] = slopes[a] * (weight * op.diffusion);
        if (diffusion) flux[a] *= diffusion[planes.number(node)];
      });
      const Pack<T>* factors = stiffness[node];
      repeat(Fixed<Dim>{}, [&](int a) {
        slopes[a] = -Pack<T>{};
        repeat(Fixed<Dim>{}, [&](int b) { slopes[a] += factors[symmetric_index(Dim, a, b)] * flux[b]; });
      });
      value = op.reaction == 0 ? Pack<T>{} : value * (weight * op.reaction) * *jacobian[node];
      if (reaction) value *= reaction[planes.number(node)];
    };
    // Components after the first find the factors in cache.
    for (int component = 0; component < op.components; ++component) {
      const Index offset = component * op.elements.layout.points();
      const Nodes<const T> in(op.in, planes.nodes(), group, offset);
      const Nodes<const T> base(op.base, planes.nodes(), group, offset);
      const Nodes<T> out(op.out, planes.nodes(), group, offset);
      sweep.read([&](int node) { return in[node]; });
      sweep.template visit<true, true>(at_node);
      sweep.write([&](int node, Pack<T> value) { out.set(node, base ? base[node] + value : value); });
    }
  }
};

}  // namespace plenum::kernels::detail
