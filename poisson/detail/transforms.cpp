#include <plenum/poisson/detail/transforms.hpp>

namespace plenum::poisson::detail {

void Transforms::add(int axis, const Eigenbasis& basis, Method method, bool in_float, Index lines) {
  if (basis.size() == 1) return;  // the value is its own mode
  if (device_layout || method == Method::gemm) {
    batched_.push_back({axis, make_batch_transform(basis, method, in_float, lines)});
    return;
  }
  tiled_.push_back({axis, make_tile_transform(basis, in_float)});
  // A core reads far ahead of its own tiles, and would keep taking the next one's from it.
  constexpr std::size_t apart = 1 << 15;
  const std::size_t bytes = threads_ * (tiled_.back().transform->scratch_bytes() + apart);
  if (bytes > scratch_.size()) scratch_ = HostArray<char>("plenum::poisson::tiles", bytes);
}

// Transforms along different axes commute, so both directions start with the one that reads memory in order.
void Transforms::apply(Direction direction, const Block& block) const {
  if (block.size() == 0) return;
  if (!tiled_.empty()) apply_tiled(direction, block);
  for (const auto& [axis, transform] : batched_) transform->apply(direction, block, axis);
}

void Transforms::apply_tiled(Direction direction, const Block& block) const {
  // Where a plane has too few lines to fill a tile, or they do not lie side by side, tiles take lines of several.
  bool thin = plane_axis_ == 0;
  for (const Tiled& tiled : tiled_) thin = thin || block.lane_axis(tiled.axis) == plane_axis_;
  const int group = thin ? 32 : 1;
  const int planes = block.extent[plane_axis_];
  const auto work = [&](int thread) {
    char* scratch = scratch_.data() + scratch_.size() / threads_ * thread;
    const Range groups = share((planes + group - 1) / group, threads_, thread);
    for (int first = groups.first * group; first < groups.end() * group; first += group) {
      const Block slab = block.part(plane_axis_, {first, std::min(group, planes - first)});
      for (const Tiled& tiled : tiled_) tiled.transform->apply(direction, slab, tiled.axis, scratch);
    }
  };
  Kokkos::parallel_for("plenum::poisson::transform",
                       Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, threads_), work);
}

}  // namespace plenum::poisson::detail
