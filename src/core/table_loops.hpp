// The loops of loops.hpp, for a body that holds a table and looks its pass up there. Those copy the body, which costs a
// CPU next to nothing per chunk, but makes a GPU write the whole table to memory for every point.
#pragma once
#include <plenum/core/loops.hpp>

namespace plenum {
namespace detail {

#ifdef PLENUM_DEVICE_LAYOUT
inline constexpr bool thread_per_point = true;
#else
inline constexpr bool thread_per_point = on_gpu;
#endif

template <class Body>
struct EachInPlace {
  Shape shape;
  int passes;
  Body body;

  KOKKOS_FUNCTION void operator()(Index point) const {
    for (int component = 0; component < shape.components; ++component) {
      for (int pass = 0; pass < passes; ++pass) body(At{component * shape.points + point, point, component, pass});
    }
  }
};

}  // namespace detail

template <class Body>
void for_each_with_table(const char* label, Shape shape, int passes, const Body& body) {
  if constexpr (detail::thread_per_point) {
    for_each_index(label, shape.points, detail::EachInPlace<Body>{shape, passes, body});
  } else {
    for_each(label, shape, passes, body);
  }
}

}  // namespace plenum
