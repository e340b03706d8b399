// Over-integrated advection. Only the last axis is refined for the whole element. Each of the resulting planes is
// refined, multiplied and projected back on its own, so the fine grid is never stored.
#pragma once
#include <plenum/kernels/detail/kernel.hpp>

namespace plenum::kernels::detail {

template <class T, int Dim, class Extent>
struct Kernel<Advection<T>, Dim, Extent> {
  static constexpr const char* label = "plenum::kernels::advection";
  using Value = Pack<T>;
  Advection<T> op;
  Planes<Dim, Extent> planes;

  // Scratch holds stacks of coarse planes: the velocity, then each component and its derivative along the last axis.
  // For the planes in hand it also holds the velocity on the fine plane and, in 3-D, three half-refined planes.
  [[nodiscard]] KOKKOS_FUNCTION auto fine() const { return Planes<Dim, decltype(gauss(planes.n))>{gauss(planes.n)}; }
  [[nodiscard]] KOKKOS_FUNCTION int stack_size() const { return fine().n * planes.pitch(); }
  [[nodiscard]] KOKKOS_FUNCTION int half_size() const { return Dim == 3 ? fine().n * planes.n : 0; }
  [[nodiscard]] KOKKOS_FUNCTION int slot_size() const { return (Dim * fine().size() + 3 * half_size()) | 1; }
  [[nodiscard]] KOKKOS_FUNCTION int slots_size() const { return Team::planes_at_once(fine().n) * slot_size(); }
  [[nodiscard]] int scratch_size() const { return slots_size() + (Dim + 2 * op.components) * stack_size(); }

  [[nodiscard]] KOKKOS_FUNCTION Value* stack(const Team& team, int which, int plane = 0) const {
    return team.scratch<Value>() + slots_size() + which * stack_size() + plane * planes.pitch();
  }
  [[nodiscard]] KOKKOS_FUNCTION Value* fine_velocity(const Team& team, Index slot, int axis) const {
    return team.scratch<Value>() + slot * slot_size() + axis * fine().size();
  }
  /// Stack `source` with its first axis refined. In 2-D there is no such axis, and that is the plane itself.
  [[nodiscard]] KOKKOS_FUNCTION Value* half_refined(const Team& team, Index slot, int which, int source,
                                                    Index plane) const {
    return Dim == 3 ? fine_velocity(team, slot, Dim) + which * half_size() : stack(team, source, plane);
  }

  template <class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void refine(const Load& load, const Store& store) const {
    contract<Mirror::same>(op.elements.basis.to_gauss, fine().n, planes.n, load, store);
  }
  template <class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void refine_with_slope(const Load& load, const Store& values, const Store& slopes) const {
    const FoldedLine<T, Extent> line(planes.n, load);
    line.template multiply<Mirror::same>(op.elements.basis.to_gauss, fine().n, values);
    line.template multiply<Mirror::negated>(op.elements.basis.derivative_to_gauss, fine().n, slopes);
  }
  template <class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void project(const Load& load, const Store& store) const {
    contract<Mirror::same>(op.elements.basis.from_gauss, planes.n, fine().n, load, store);
  }

  KOKKOS_FORCEINLINE_FUNCTION void refine_columns(const Team& team, int group) const {
    const Factors<T, Dim> metrics(op.elements.metrics, group);
    const auto read = vector_reader(op.elements.layout, planes, op.velocity, group);
    team.each(planes.size(), [&](Index column) {
      const auto column_of = [&](int which) { return strided(stack(team, which) + column, planes.pitch()); };
      const auto node = [&](Index k) { return Node{column % planes.lines(), column / planes.lines(), k}; };
      Value velocity[Extent::capacity][Dim];
      repeat(planes.n, [&](Index k) { read(node(k), velocity[k]); });
      repeat(Dynamic{Dim}, [&](int axis) {
        refine([&](Index k) { return contravariant<Dim>(metrics[node(k)], axis, velocity[k]); }, column_of(axis));
      });
      repeat(Dynamic{op.components}, [&](int c) {
        const Nodes<const T> in(op.in, planes.nodes(), group, c * op.elements.layout.points());
        refine_with_slope([&](Index k) { return in[k * planes.size() + column]; }, column_of(Dim + 2 * c),
                          column_of(Dim + 2 * c + 1));
      });
    });
  }

  template <class Lines>
  KOKKOS_FORCEINLINE_FUNCTION void refine_velocity(const Team& team, const Lines& lines, int axis) const {
    const int width = fine().lines();
    if constexpr (Dim == 3) {
      lines(planes.n, [&](Index plane, Index slot, Index row) {
        refine(strided(stack(team, axis, plane) + row * planes.n, 1),
               strided(half_refined(team, slot, 0, axis, plane) + row * width, 1));
      });
    }
    lines(width, [&](Index plane, Index slot, Index line) {
      refine(strided(half_refined(team, slot, 0, axis, plane) + line, width),
             strided(fine_velocity(team, slot, axis) + line, width));
    });
  }

  /// Replaces the planes of stack `own` by their advection terms.
  template <class Lines>
  KOKKOS_FORCEINLINE_FUNCTION void advect(const Team& team, const Lines& lines, int own) const {
    const int width = fine().lines();
    if constexpr (Dim == 3) {
      lines(planes.n, [&](Index plane, Index slot, Index row) {
        const auto from = [&](int which) { return strided(stack(team, which, plane) + row * planes.n, 1); };
        const auto to = [&](int which) {
          return strided(half_refined(team, slot, which, own, plane) + row * width, 1);
        };
        refine_with_slope(from(own), to(0), to(2));
        refine(from(own + 1), to(1));
      });
    }
    lines(width, [&](Index plane, Index slot, Index line) {
      const auto from = [&](int which) {
        return strided(half_refined(team, slot, which, own + which, plane) + line, width);
      };
      const auto speed = [&](int axis) { return strided(fine_velocity(team, slot, axis) + line, width); };
      Value sum[decltype(fine().n)::capacity];
      contract<Mirror::negated>(op.elements.basis.derivative_to_gauss, fine().n, planes.n, from(0),
                                [&](Index j, Value slope) { sum[j] = speed(Dim - 2)(j) * slope; });
      refine(from(1), [&](Index j, Value slope) { sum[j] += speed(Dim - 1)(j) * slope; });
      if constexpr (Dim == 3) refine(from(2), [&](Index j, Value slope) { sum[j] += speed(0)(j) * slope; });
      project(strided(sum, 1), from(0));
    });
    if constexpr (Dim == 3) {
      lines(planes.n, [&](Index plane, Index slot, Index row) {
        project(strided(half_refined(team, slot, 0, own, plane) + row * width, 1),
                strided(stack(team, own, plane) + row * planes.n, 1));
      });
    }
  }

  void look_ahead(Lookahead& ahead, int group) const {
    const Layout& layout = op.elements.layout;
    add_table(ahead, group, op.elements.metrics);
    add_field(ahead, layout, group, op.velocity, Dim);
    if (op.in != op.velocity) add_field(ahead, layout, group, op.in, op.components);
    add_field(ahead, layout, group - 1, op.out, op.components);
    ahead.pace(fine().size() * (Dim + op.components));
  }

  KOKKOS_FUNCTION void operator()(const Team& team, int group) const {
    refine_columns(team, group);
    team.slabs(fine().n, [&](const auto& lines) {
      repeat(Dynamic{Dim}, [&](int axis) { refine_velocity(team, lines, axis); });
      repeat(Dynamic{op.components}, [&](int c) { advect(team, lines, Dim + 2 * c); });
    });
    repeat(Dynamic{op.components}, [&](int c) {
      const Nodes<T> out(op.out, planes.nodes(), group, c * op.elements.layout.points());
      team.each(planes.size(), [&](Index column) {
        project(strided(stack(team, Dim + 2 * c) + column, planes.pitch()),
                [&](Index k, Value value) { out.set(k * planes.size() + column, value); });
      });
    });
  }
};

}  // namespace plenum::kernels::detail
