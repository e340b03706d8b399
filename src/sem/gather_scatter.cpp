#include <plenum/core/runtime.hpp>
#include <plenum/kernels/team.hpp>
#include <plenum/sem/gather_scatter.hpp>

namespace plenum::sem {
namespace {

struct Sum {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T of(T a, T b) {
    return a + b;
  }
};

struct Maximum {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T of(T a, T b) {
    return larger(a, b);
  }
};

template <class T>
struct ListsView {
  const int* starts;
  const T* items;

  explicit ListsView(const Lists<T>& lists) : starts(lists.starts.data()), items(lists.items.data()) {}
  [[nodiscard]] KOKKOS_FUNCTION const T* begin(Index list) const { return items + starts[list]; }
  [[nodiscard]] KOKKOS_FUNCTION int size(Index list) const { return starts[list + 1] - starts[list]; }
};

template <class Combine, class T>
KOKKOS_FORCEINLINE_FUNCTION T gather(const LocalIndex* copies, int count, const T* field) {
  T result = field[copies[0]];
  for (int k = 1; k < count; ++k) result = Combine::of(result, field[copies[k]]);
  return result;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void scatter(const LocalIndex* copies, int count, T value, T* field) {
  for (int k = 0; k < count; ++k) field[copies[k]] = value;
}

// All loads come before any store, so the compiler makes one SIMD operation of each loop over the lanes.
template <class Combine, int Width, class T>
KOKKOS_FORCEINLINE_FUNCTION void combine_stencil(const LocalIndex* places, int copies, T* field) {
  T result[Width];
  for (int lane = 0; lane < Width; ++lane) result[lane] = (field + places[0])[lane];
  for (int k = 1; k < copies; ++k) {
    for (int lane = 0; lane < Width; ++lane) result[lane] = Combine::of(result[lane], (field + places[k])[lane]);
  }
  for (int k = 0; k < copies; ++k) {
    for (int lane = 0; lane < Width; ++lane) (field + places[k])[lane] = result[lane];
  }
}

/// Stencils [begin, end). Most nodes have two or four copies.
template <class Combine, int Width = kernels::lanes, class T>
KOKKOS_FORCEINLINE_FUNCTION void combine_stencils(Stencils stencils, int begin, int end, const LocalIndex* places,
                                                  T* field) {
  if constexpr (Width > 1) {
    if (stencils.width < Width) return combine_stencils<Combine, Width / 2>(stencils, begin, end, places, field);
  }
  const auto with_copies = [&](int copies) {
    for (Index k = begin; k < end; ++k)
      combine_stencil<Combine, Width>(places + stencils.first + k * copies, copies, field);
  };
  if (stencils.copies == 2) return with_copies(2);
  return stencils.copies == 4 ? with_copies(4) : with_copies(stencils.copies);
}

template <class Combine, class T>
struct CombineBlock {
  ListsView<Stencils> stencils;
  const LocalIndex* places;
  Shape shape;
  T* field;
  /// How many shared nodes an element amid a mesh has the last copy of.
  int usual_nodes;

  [[nodiscard]] KOKKOS_FUNCTION kernels::Needs needs() const { return {usual_nodes}; }
  template <class Keep>
  KOKKOS_FUNCTION void constants(const Keep& /*keep*/) {}

  KOKKOS_FUNCTION void operator()(const kernels::Team& team, int block) const {
    const Stencils* kinds = stencils.begin(block);
    for (int component = 0; component < shape.components; ++component) {
      T* values = field + component * shape.points;
      if constexpr (kernels::interleaved) {
        team.each(stencils.size(block),
                  [&](Index kind) { combine_stencils<Combine>(kinds[kind], 0, kinds[kind].count, places, values); });
      } else {
        // A GPU has all kinds in flight together, so that it waits for memory once.
        int all = 0;
        for (int kind = 0; kind < stencils.size(block); ++kind) all += kinds[kind].count;
        team.each(all, [&](int k) {
          const Stencils* kind = kinds;
          for (; k >= kind->count; ++kind) k -= kind->count;
          combine_stencils<Combine>(*kind, k, k + 1, places, values);
        });
      }
    }
  }
};

template <class T>
struct Buffers {
  T* early;
  T* late;
  int components;

  [[nodiscard]] KOKKOS_FUNCTION T* at(unsigned slot) const {
    return (slot % waves == 0 ? early : late) + Index{slot / waves} * components;
  }
};

template <class Combine, class T>
struct SharedNodes {
  const Couple* couples;
  ListsView<LocalIndex> copies;
  ListsView<Slots> slots;
  Shape shape;
  T* field;

  // The first copy of each node keeps this rank's part until the others arrive.
  KOKKOS_FUNCTION void pack(Index node, const Buffers<T>& outgoing) const {
    for (int component = 0; component < shape.components; ++component) {
      T* values = field + component * shape.points;
      const T part = values[*copies.begin(node)] = gather<Combine>(copies.begin(node), copies.size(node), values);
      for (int k = 0; k < slots.size(node); ++k) {
        const int slot = slots.begin(node)[k].sent;
        if (slot != Slots::own) outgoing.at(slot)[component] = part;
      }
    }
  }

  KOKKOS_FUNCTION void unpack(Index node, const Buffers<T>& incoming) const {
    for (int component = 0; component < shape.components; ++component) {
      T* values = field + component * shape.points;
      T result = 0;
      for (int k = 0; k < slots.size(node); ++k) {
        const int slot = slots.begin(node)[k].received;
        const T part = slot == Slots::own ? values[*copies.begin(node)] : incoming.at(slot)[component];
        result = k == 0 ? part : Combine::of(result, part);
      }
      scatter(copies.begin(node), copies.size(node), result, values);
    }
  }
};

// The couples and the others share a launch.
template <class Combine, class T>
void pack(SharedNodes<Combine, T> nodes, SharedCount first, SharedCount end, Buffers<T> outgoing) {
  const int couples = end.couples - first.couples;
  for_each_index(
      "plenum::sem::gather_scatter::pack", end.total() - first.total(), KOKKOS_LAMBDA(Index k) {
        if (k >= couples) return nodes.pack(first.others + k - couples, outgoing);
        const Couple couple = nodes.couples[first.couples + k];
        T* sent = outgoing.at(couple.slots.sent);
        for (int c = 0; c < nodes.shape.components; ++c) sent[c] = nodes.field[c * nodes.shape.points + couple.place];
      });
}

// Two parts give the same bits in either order.
template <class Combine, class T>
void unpack(SharedNodes<Combine, T> nodes, SharedCount count, Buffers<T> incoming) {
  for_each_index(
      "plenum::sem::gather_scatter::unpack", count.total(), KOKKOS_LAMBDA(Index k) {
        if (k >= count.couples) return nodes.unpack(k - count.couples, incoming);
        const Couple couple = nodes.couples[k];
        const T* received = incoming.at(couple.slots.received);
        for (int c = 0; c < nodes.shape.components; ++c) {
          T& value = nodes.field[c * nodes.shape.points + couple.place];
          value = Combine::of(value, received[c]);
        }
      });
}

// One thread sums a stretch of elements while they are still in its cache. Several would have to take each other's.
int stretch_elements(const Layout& layout, std::size_t bytes_per_node) {
  constexpr std::size_t cached_bytes = 1 << 20;
  if (!kernels::interleaved || thread_count() > 1) return layout.elements;
  return kernels::whole_blocks(static_cast<int>(cached_bytes / (bytes_per_node * layout.nodes())) + 1);
}

}  // namespace

template <class Combine, class T>
void GatherScatter::combine_after(const std::function<void(ElementRange)>& produce, int components, T* field,
                                  const std::function<void()>& meanwhile) const {
  const Shape shape = layout_.shape(components);
  const SharedNodes<Combine, T> shared{couples_.data(), ListsView(shared_copies_), ListsView(shared_slots_), shape,
                                       field};
  const DeviceExchange& early = waves_.front().exchange;
  const DeviceExchange& late = waves_.back().exchange;
  const Buffers<T> outgoing{early.outgoing<T>(), late.outgoing<T>(), components};
  int produced = 0;
  SharedCount packed;
  for (const Wave& wave : waves_) {
    if (wave.elements > produced) produce({produced, wave.elements});
    if (wave.nodes.total() > packed.total()) pack(shared, packed, wave.nodes, outgoing);
    wave.exchange.start(components * sizeof(T));
    produced = wave.elements;
    packed = wave.nodes;
  }
  const int inside = layout_.n - 2;
  const int usual_nodes = 1 + layout_.dimension * inside + (layout_.dimension == 3 ? 3 * inside * inside : 0);
  const CombineBlock<Combine, T> local{ListsView(local_stencils_), local_copies_.data(), shape, field, usual_nodes};
  const int stretch = stretch_elements(layout_, components * sizeof(T));
  for (int first = 0; first < layout_.elements; first += stretch) {
    const int end = std::min(first + stretch, layout_.elements);
    if (end > produced) produce({std::max(first, produced), end});
    kernels::launch_teams("plenum::sem::gather_scatter", first / kernels::block_size, end / kernels::block_size, local);
  }
  if (meanwhile) meanwhile();
  if (packed.total() == 0) return;
  for (const Wave& wave : waves_) wave.exchange.finish();
  unpack(shared, packed, Buffers<T>{early.incoming<T>(), late.incoming<T>(), components});
}

template <class T>
void GatherScatter::sum_after(const std::function<void(ElementRange)>& produce, int components, T* field,
                              const std::function<void()>& meanwhile) const {
  combine_after<Sum>(produce, components, field, meanwhile);
}

template <class Combine>
std::vector<double> GatherScatter::combined(const std::vector<double>& field) const {
  const Array<double> values = to_device("plenum::sem::combined", field);
  combine_after<Combine>([](ElementRange /*range*/) {}, 1, values.data(), {});
  return to_host(values);
}

std::vector<double> GatherScatter::sums(const std::vector<double>& field) const { return combined<Sum>(field); }
std::vector<double> GatherScatter::maxima(const std::vector<double>& field) const { return combined<Maximum>(field); }

template void GatherScatter::sum_after(const std::function<void(ElementRange)>&, int, float*,
                                       const std::function<void()>&) const;
template void GatherScatter::sum_after(const std::function<void(ElementRange)>&, int, double*,
                                       const std::function<void()>&) const;

}  // namespace plenum::sem
