// The order of contractions that Helmholtz, the derivatives and the weak divergence share: differentiate along each
// reference axis, do something at each node, and apply the transposed derivatives.
#pragma once
#include <plenum/kernels/detail/line.hpp>
#include <plenum/kernels/operators.hpp>
#include <plenum/kernels/team.hpp>

namespace plenum::kernels::detail {

template <class T, int Dim, class Extent>
class Sweep {
 public:
  using Value = Pack<T>;

  static int scratch_size(Planes<Dim, Extent> planes) {
    return planes.pitch() * (2 * planes.n + Team::planes_at_once(planes.n));
  }

  KOKKOS_FORCEINLINE_FUNCTION Sweep(const Team& team, Planes<Dim, Extent> planes, const BasisView<T>& basis)
      : team_(team),
        planes_(planes),
        basis_(basis),
        values_(team.scratch<Value>()),
        across_(values_ + planes.pitch() * planes.n),
        sideways_(across_ + planes.pitch() * planes.n) {}

  KOKKOS_FORCEINLINE_FUNCTION void read(const Nodes<const T>& in) const {
    team_.each(planes_.size(), [&](Index column) {
      const auto keep = [&](Index k) {
        return values_[k * planes_.pitch() + column] = in[k * planes_.size() + column];
      };
      differentiate(keep, strided(across_ + column, planes_.pitch()));
    });
  }

  /// Calls at_node(node, value, slopes). If `Read`, they hold the field and its reference derivatives. If `Write`,
  /// what it leaves in them is tested against the basis functions and their reference derivatives.
  template <bool Read, bool Write, class AtNode>
  KOKKOS_FORCEINLINE_FUNCTION void visit(const AtNode& at_node) const {
    const Extent n = planes_.n;
    const int pitch = planes_.pitch();
    team_.slabs(n, [&](const auto& lines) {
      if constexpr (Read && Dim == 3) {
        lines(n, [&](Index plane, Index slot, Index row) {
          differentiate(strided(values_ + plane * pitch + row * n, 1), strided(sideways_ + slot * pitch + row * n, 1));
        });
      }
      lines(planes_.lines(),
            [&](Index plane, Index slot, Index line) { visit_line<Read, Write>(plane, slot, line, at_node); });
      if constexpr (Write && Dim == 3) {
        lines(n, [&](Index plane, Index slot, Index row) {
          Value* sum = values_ + plane * pitch + row * n;
          integrate(strided(sideways_ + slot * pitch + row * n, 1), [&](Index i, Value term) { sum[i] += term; });
        });
      }
    });
  }

  /// out = base + scale times the integrals. `base` may be empty.
  KOKKOS_FORCEINLINE_FUNCTION void write(T scale, const Nodes<const T>& base, const Nodes<T>& out) const {
    const auto write_columns = [&](const auto& finish) {
      team_.each(planes_.size(), [&](Index column) {
        const T* weights = basis_.weights;
        const T plane_weight = Dim == 3 ? weights[column % planes_.n] * weights[column / planes_.n] : weights[column];
        const Value column_scale = scale * plane_weight - Value{};
        integrate(strided(across_ + column, planes_.pitch()), [&](Index k, Value term) {
          finish(k * planes_.size() + column,
                 (values_[k * planes_.pitch() + column] + term) * (column_scale * weights[k]));
        });
      });
    };
    if (base) {
      write_columns([&](Index node, Value value) { out.set(node, base[node] + value); });
    } else {
      write_columns([&](Index node, Value value) { out.set(node, value); });
    }
  }

 private:
  template <class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void differentiate(const Load& load, const Store& store) const {
    contract<Mirror::negated>(basis_.derivative, planes_.n, planes_.n, load, store);
  }
  template <class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void integrate(const Load& load, const Store& store) const {
    contract<Mirror::negated>(basis_.derivative_adjoint, planes_.n, planes_.n, load, store);
  }

  template <bool Read, bool Write, class AtNode>
  KOKKOS_FORCEINLINE_FUNCTION void visit_line(Index plane, Index slot, Index line, const AtNode& at_node) const {
    const auto values = strided(values_ + plane * planes_.pitch() + line, planes_.lines());
    const auto across = strided(across_ + plane * planes_.pitch() + line, planes_.lines());
    const auto sideways = strided(sideways_ + slot * planes_.pitch() + line, planes_.lines());
    Value along[Extent::capacity];
    if constexpr (Read) differentiate(values, strided(along, 1));
    repeat(planes_.n, [&](Index j) {
      Value value{};
      Value slopes[Dim] = {};
      if constexpr (Read) {
        value = values(j);
        if constexpr (Dim == 3) slopes[0] = sideways(j);
        slopes[Dim - 2] = along[j];
        slopes[Dim - 1] = across(j);
      }
      at_node(Node{line, j, plane}, value, slopes);
      if constexpr (Write) {
        values(j) = value;
        if constexpr (Dim == 3) sideways(j) = slopes[0];
        along[j] = slopes[Dim - 2];
        across(j) = slopes[Dim - 1];
      }
    });
    if constexpr (Write) integrate(strided(along, 1), [&](Index j, Value term) { values(j) += term; });
  }

  const Team& team_;
  Planes<Dim, Extent> planes_;
  BasisView<T> basis_;
  Value* values_;    // the field, then the result
  Value* across_;    // derivatives along the last axis
  Value* sideways_;  // derivatives along the first axis in 3-D, for the planes in hand
};

}  // namespace plenum::kernels::detail
