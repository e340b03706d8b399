// The transforms along one or two axes that a rank holds whole.
#pragma once
#include <plenum/poisson/detail/batch_transform.hpp>
#include <plenum/poisson/detail/rows.hpp>
#include <plenum/poisson/detail/tile_transform.hpp>

namespace plenum::poisson::detail {

class Transforms {
 public:
  /// Planes lie across the axis of the tridiagonal solves.
  explicit Transforms(int plane_axis) : plane_axis_(plane_axis) {}

  /// `lines` is how many lines along the axis a call to apply usually brings.
  void add(int axis, const Eigenbasis& basis, Method method, bool in_float, Index lines);
  /// In place. A CPU thread takes a plane through both transforms while it is in cache.
  void apply(Direction direction, const Block& block) const;

 private:
  struct Tiled {
    int axis;
    std::shared_ptr<const TileTransform> transform;
  };
  struct Batched {
    int axis;
    std::shared_ptr<const BatchTransform> transform;
  };

  void apply_tiled(Direction direction, const Block& block) const;

  int plane_axis_;
  int threads_ = Kokkos::DefaultHostExecutionSpace().concurrency();
  std::vector<Tiled> tiled_;
  std::vector<Batched> batched_;
  HostArray<char> scratch_;
};

}  // namespace plenum::poisson::detail
