#pragma once
#include <plenum/kernels/detail/kernel.hpp>

namespace plenum::kernels::detail {

template <class T, int Dim, class Extent>
struct Kernel<FastDiagonalisation<T>, Dim, Extent> {
  static constexpr const char* label = "plenum::kernels::fast_diagonalisation";
  FastDiagonalisation<T> op;
  Planes<Dim, Extent> planes;

  [[nodiscard]] int scratch_size() const { return planes.pitch() * planes.n; }

  void look_ahead(Lookahead& ahead, int group) const {
    const Index count = Dim * planes.n * (planes.n + 1);
    ahead.add(packs(op.eigensystems) + group * count, count * sizeof(Pack<T>));
    add_field(ahead, op.layout, group, op.in);
    add_field(ahead, op.layout, group, op.out);
    ahead.pace(planes.size() * (2 * Dim - 1));
  }

  KOKKOS_FUNCTION void operator()(const Team& team, int group) const {
    const Extent n = planes.n;
    const int pitch = planes.pitch();
    const auto vectors = [&](int axis) { return packs(op.eigensystems) + (Index{group} * Dim + axis) * n * (n + 1); };
    const auto values = [&](int axis) { return vectors(axis) + n * n; };
    const Nodes<const T> in(op.in, planes.nodes(), group);
    const Nodes<T> out(op.out, planes.nodes(), group);
    auto* modes = team.scratch<Pack<T>>();

    team.each(planes.size(), [&](Index column) {
      contract_dense<true>(
          vectors(Dim - 1), n, [&](Index k) { return in[k * planes.size() + column]; }, strided(modes + column, pitch));
    });
    team.slabs(n, [&](const auto& lines) {
      const auto row_of = [&](Index plane, Index row) { return strided(modes + plane * pitch + row * n, 1); };
      if constexpr (Dim == 3) {
        lines(n, [&](Index plane, Index /*slot*/, Index row) {
          contract_dense<true>(vectors(0), n, row_of(plane, row), row_of(plane, row));
        });
      }
      lines(planes.lines(), [&](Index plane, Index /*slot*/, Index line) {
        const auto along = strided(modes + plane * pitch + line, planes.lines());
        const Pack<T> others = Dim == 3 ? values(0)[line] + values(Dim - 1)[plane] : values(Dim - 1)[plane];
        Pack<T> scaled[Extent::capacity];
        contract_dense<true>(vectors(Dim - 2), n, along,
                             [&](Index j, Pack<T> mode) { scaled[j] = mode / (others + values(Dim - 2)[j]); });
        contract_dense<false>(vectors(Dim - 2), n, strided(scaled, 1), along);
      });
      if constexpr (Dim == 3) {
        lines(n, [&](Index plane, Index /*slot*/, Index row) {
          contract_dense<false>(vectors(0), n, row_of(plane, row), row_of(plane, row));
        });
      }
    });
    team.each(planes.size(), [&](Index column) {
      contract_dense<false>(vectors(Dim - 1), n, strided(modes + column, pitch),
                            [&](Index k, Pack<T> value) { out.set(k * planes.size() + column, value); });
    });
  }
};

}  // namespace plenum::kernels::detail
