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

  /// Reads the field, as load(node number).
  template <class Load>
  KOKKOS_FORCEINLINE_FUNCTION void read(const Load& load) const {
    team_.each(planes_.size(), [&](int column) {
      const auto keep = [&](int k) {
        return values_[k * planes_.pitch() + column] = load(k * planes_.size() + column);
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
        lines(n, [&](int plane, int slot, int row) {
          differentiate(strided(values_ + plane * pitch + row * n, 1), strided(sideways_ + slot * pitch + row * n, 1));
        });
      }
      lines(planes_.lines(),
            [&](int plane, int slot, int line) { visit_line<Read, Write>(plane, slot, line, at_node); });
      if constexpr (Write && Dim == 3) {
        lines(n, [&](int plane, int slot, int row) {
          Value* sum = values_ + plane * pitch + row * n;
          integrate(strided(sideways_ + slot * pitch + row * n, 1), [&](int i, Value term) { sum[i] += term; });
        });
      }
    });
  }

  /// Hands over the result, as store(node number, value).
  template <class Store>
  KOKKOS_FORCEINLINE_FUNCTION void write(const Store& store) const {
    team_.each(planes_.size(), [&](int column) {
      integrate(strided(across_ + column, planes_.pitch()), [&](int k, Value term) {
        store(k * planes_.size() + column, values_[k * planes_.pitch() + column] + term);
      });
    });
  }

 private:
  template <class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void differentiate(const Load& load, const Store& store) const {
    contract<Mirror::negated>(basis_.derivative, planes_.n, planes_.n, load, store);
  }
  template <class Load, class Store>
  KOKKOS_FORCEINLINE_FUNCTION void integrate(const Load& load, const Store& store) const {
    contract<Mirror::negated>(basis_.derivative_transposed, planes_.n, planes_.n, load, store);
  }

  template <bool Read, bool Write, class AtNode>
  KOKKOS_FORCEINLINE_FUNCTION void visit_line(int plane, int slot, int line, const AtNode& at_node) const {
    const auto values = strided(values_ + plane * planes_.pitch() + line, planes_.lines());
    const auto across = strided(across_ + plane * planes_.pitch() + line, planes_.lines());
    const auto sideways = strided(sideways_ + slot * planes_.pitch() + line, planes_.lines());
    Value along[Extent::capacity];
    if constexpr (Read) differentiate(values, strided(along, 1));
    repeat(planes_.n, [&](int j) {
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
    if constexpr (Write) integrate(strided(along, 1), [&](int j, Value term) { values(j) += term; });
  }

  const Team& team_;
  Planes<Dim, Extent> planes_;
  BasisView<T> basis_;
  Value* values_;    // the field, then the result
  Value* across_;    // derivatives along the last axis
  Value* sideways_;  // derivatives along the first axis in 3-D, for the planes in hand
};

}  // namespace plenum::kernels::detail
