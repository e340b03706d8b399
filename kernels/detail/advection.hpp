// Over-integrated advection. Only the last axis is refined for the whole element. Each of the resulting planes is
// refined, multiplied and projected back on its own, so the fine grid is never stored.
#pragma once
#include <plenum/kernels/detail/kernel.hpp>

namespace plenum::kernels::detail {

template <class T, int Dim, class Extent>
struct Kernel<Advection<T>, Dim, Extent> {
  static constexpr const char* label = "plenum::kernels::advection";
  using Value = Pack<T>;
  /// The order in which a plane is refined in 3-D. A GPU starts across the rows, so that a warp reads whole ones.
  static constexpr int first_axis = interleaved ? 0 : 1;
  static constexpr int second_axis = Dim == 3 ? 1 - first_axis : 0;
  /// In one launch on a GPU, whose shared memory is laid out when it is compiled.
  static constexpr int most_components = 4;
  Advection<T> op;
  Planes<Dim, Extent> planes;

  // Scratch holds stacks of coarse planes: the velocity, then each component and its derivative along the last axis.
  // For the planes in hand it also holds the velocity on the fine plane and, in 3-D, three half-refined planes.
  [[nodiscard]] KOKKOS_FUNCTION auto fine() const { return Planes<Dim, decltype(gauss(planes.n))>{gauss(planes.n)}; }
  [[nodiscard]] KOKKOS_FUNCTION int stack_size() const { return fine().n * planes.pitch(); }
  [[nodiscard]] KOKKOS_FUNCTION int stacks_size(int components) const { return (Dim + 2 * components) * stack_size(); }
  [[nodiscard]] KOKKOS_FUNCTION int half_size() const { return Dim == 3 ? fine().step() * planes.n : 0; }
  [[nodiscard]] KOKKOS_FUNCTION int slot_size() const {
    const int size = Dim * fine().size() + 3 * half_size();
    // On a GPU, each plane's lines go on in the bank where those of the plane before ended.
    constexpr int banks = 128 / sizeof(T);
    return interleaved || Dim == 2 ? size | 1 : size + banks - 1 - (size - fine().n + banks - 1) % banks;
  }
  /// How many values shared memory holds beside the matrices.
  [[nodiscard]] KOKKOS_FUNCTION int room() const {
    return (fast_scratch_bytes - 64) / bytes_of<T>(1) - 3 * folded_size(fine().n + 1, planes.n + 1);
  }
  /// A GPU takes as many planes as shared memory holds, in slabs of about equal size.
  [[nodiscard]] KOKKOS_FUNCTION int planes_at_once() const {
    const int most = larger(1, smaller(Team::planes_at_once(fine().n), room() / slot_size()));
    const int slabs = (fine().n + most - 1) / most;
    return (fine().n + slabs - 1) / slabs;
  }
  [[nodiscard]] KOKKOS_FUNCTION int slots_size() const {
    return interleaved ? slot_size() : planes_at_once() * slot_size();
  }
  /// Stacks are written once and read once, so on a GPU they give way to the planes in hand.
  [[nodiscard]] KOKKOS_FUNCTION bool stacks_are_slow() const {
    return !interleaved && slots_size() + stacks_size(most_components) > room();
  }

  [[nodiscard]] KOKKOS_FUNCTION Needs needs() const {
    const int threads = planes_at_once() * fine().lines();
    if (stacks_are_slow()) return {threads, bytes_of<T>(slots_size()), bytes_of<T>(stacks_size(op.components))};
    return {threads, bytes_of<T>(slots_size() + stacks_size(interleaved ? op.components : most_components))};
  }

  template <class Keep>
  KOKKOS_FORCEINLINE_FUNCTION void constants(const Keep& keep) {
    keep(op.elements.basis.to_gauss, folded_size(fine().n, planes.n));
    keep(op.elements.basis.derivative_to_gauss, folded_size(fine().n, planes.n));
    keep(op.elements.basis.from_gauss, folded_size(planes.n, fine().n));
  }

  [[nodiscard]] KOKKOS_FUNCTION Value* stack(const Team& team, int which, int plane = 0) const {
    Value* stacks = stacks_are_slow() ? team.slow_scratch<Value>() : team.scratch<Value>() + slots_size();
    return stacks + which * stack_size() + plane * planes.pitch();
  }
  /// A line of a coarse plane along first_axis.
  [[nodiscard]] KOKKOS_FUNCTION Strided<Value> stack_row(const Team& team, int which, Index plane, Index row) const {
    Value* values = stack(team, which, plane);
    return first_axis == 0 ? strided(values + row * planes.n, 1) : strided(values + row, planes.n);
  }
  [[nodiscard]] KOKKOS_FUNCTION Value* fine_velocity(const Team& team, Index slot, int axis) const {
    return team.scratch<Value>() + slot * slot_size() + axis * fine().size();
  }
  /// Stack `source` with first_axis refined. In 2-D there is no such axis, and that is the plane itself.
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
    const Factors<T, Dim, Dim * Dim> metrics(op.elements.metrics, group);
    const auto read = vector_reader(op.elements.layout, planes, op.velocity, group);
    team.each(planes.size(), [&](Index column) {
      const auto column_of = [&](int which) { return strided(stack(team, which) + column, planes.pitch()); };
      const auto node = [&](Index k) { return planes.in_column(column, k); };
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
        refine(stack_row(team, axis, plane, row), fine().row(half_refined(team, slot, 0, axis, plane), 0, row));
      });
    }
    lines(width, [&](Index plane, Index slot, Index line) {
      refine(fine().line(half_refined(team, slot, 0, axis, plane), 0, line),
             strided(fine_velocity(team, slot, axis) + line, width));
    });
  }

  /// Replaces the planes of stack `own` by their advection terms.
  template <class Lines>
  KOKKOS_FORCEINLINE_FUNCTION void advect(const Team& team, const Lines& lines, int own) const {
    const int width = fine().lines();
    if constexpr (Dim == 3) {
      lines(planes.n, [&](Index plane, Index slot, Index row) {
        const auto from = [&](int which) { return stack_row(team, which, plane, row); };
        const auto to = [&](int which) { return fine().row(half_refined(team, slot, which, own, plane), 0, row); };
        refine_with_slope(from(own), to(0), to(2));
        refine(from(own + 1), to(1));
      });
    }
    lines(width, [&](Index plane, Index slot, Index line) {
      const auto from = [&](int which) {
        return fine().line(half_refined(team, slot, which, own + which, plane), 0, line);
      };
      const auto speed = [&](int axis) { return strided(fine_velocity(team, slot, axis) + line, width); };
      Value sum[decltype(fine().n)::capacity];
      contract<Mirror::negated>(op.elements.basis.derivative_to_gauss, fine().n, planes.n, from(0),
                                [&](Index j, Value slope) { sum[j] = speed(second_axis)(j) * slope; });
      const auto add_term = [&](int term) {
        const auto along = speed(term == 0 ? Dim - 1 : first_axis);
        refine(from(1 + term), [&](Index j, Value slope) { sum[j] += along(j) * slope; });
      };
      if constexpr (interleaved) {
        repeat(Fixed<Dim - 1>{}, add_term);
      } else {
        repeat(Dynamic{Dim - 1}, add_term);  // unrolled, it would hold the matrix in registers from one to the next
      }
      project(strided(sum, 1), from(0));
    });
    if constexpr (Dim == 3) {
      lines(planes.n, [&](Index plane, Index slot, Index row) {
        project(fine().row(half_refined(team, slot, 0, own, plane), 0, row), stack_row(team, own, plane, row));
      });
    }
  }

  void look_ahead(Lookahead& ahead, int group) const {
    const Layout& layout = op.elements.layout;
    add_table(ahead, group, op.elements.metrics);
    add_field(ahead, layout, group, op.velocity, Dim);
    if (op.in != op.velocity) add_field(ahead, layout, group, op.in, op.components);
    add_field(ahead, layout, group - 1, op.out, op.components);
    const int rows = Dim == 3 ? static_cast<int>(planes.n) : 0;
    ahead.pace(fine().n * ((Dim + op.components) * fine().lines() + (Dim + 2 * op.components) * rows));
  }

  KOKKOS_FUNCTION void operator()(const Team& team, int group) const {
    refine_columns(team, group);
    team.slabs(fine().n, planes_at_once(), [&](const auto& lines) {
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

template <class T, int Dim, class Extent>
void launch(Kernel<Advection<T>, Dim, Extent> kernel, ElementRange range) {
  Advection<T>& op = kernel.op;
  for (int left = op.components; left > 0; left -= op.components) {
    op.components = interleaved ? left : smaller(left, +kernel.most_components);
    launch<decltype(kernel)>(kernel, range);
    op.in += op.components * op.elements.layout.points();
    op.out += op.components * op.elements.layout.points();
  }
}

}  // namespace plenum::kernels::detail
