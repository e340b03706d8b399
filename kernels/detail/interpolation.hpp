#pragma once
#include <plenum/kernels/detail/kernel.hpp>

namespace plenum::kernels::detail {

template <class T, int Dim, class From, class To>
struct InterpolationKernel {
  static constexpr const char* label = "plenum::kernels::interpolation";
  Interpolation<T> op;
  Planes<Dim, From> planes;
  Planes<Dim, To> result;

  [[nodiscard]] KOKKOS_FUNCTION int half_size() const { return (planes.n * result.n) | 1; }
  [[nodiscard]] int scratch_size() const {
    return planes.pitch() * result.n + Team::planes_at_once(result.n) * half_size();
  }

  KOKKOS_FUNCTION void operator()(const Team& team, int group) const {
    const Nodes<const T> in(op.in, planes.nodes(), group);
    const Nodes<const T> weight(op.in_weight, planes.nodes(), group);
    const Nodes<const T> base(op.base, result.nodes(), group);
    const Nodes<T> out(op.out, result.nodes(), group);
    auto* stack = team.scratch<Pack<T>>();
    Pack<T>* halves = stack + planes.pitch() * result.n;
    const auto interpolate = [&](const auto& load, const auto& store) {
      contract<Mirror::same>(op.matrix, result.n, planes.n, load, store);
    };
    team.each(planes.size(), [&](Index column) {
      const auto load = [&](Index k) {
        const Index node = k * planes.size() + column;
        return weight ? in[node] * weight[node] : in[node];
      };
      interpolate(load, strided(stack + column, planes.pitch()));
    });
    team.slabs(result.n, [&](const auto& lines) {
      if constexpr (Dim == 3) {
        lines(planes.n, [&](Index plane, Index slot, Index row) {
          interpolate(strided(stack + plane * planes.pitch() + row * planes.n, 1),
                      strided(halves + slot * half_size() + row * result.n, 1));
        });
      }
      lines(result.lines(), [&](Index plane, Index slot, Index line) {
        Pack<T>* source = Dim == 3 ? halves + slot * half_size() : stack + plane * planes.pitch();
        interpolate(strided(source + line, result.lines()), [&](Index j, Pack<T> value) {
          const Index node = result.number({line, j, plane});
          out.set(node, base ? base[node] + value : value);
        });
      });
    });
  }
};

}  // namespace plenum::kernels::detail
