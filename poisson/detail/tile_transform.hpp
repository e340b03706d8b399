// Transforms along one axis on the calling CPU thread, in place, a tile at a time.
#pragma once
#include <memory>
#include <plenum/poisson/detail/eigenbasis.hpp>

namespace plenum::poisson::detail {

class TileTransform {
 public:
  virtual ~TileTransform() = default;

  /// A multiple of 64, which is also the alignment that the scratch needs.
  [[nodiscard]] virtual std::size_t scratch_bytes() const = 0;
  virtual void apply(Direction direction, const Block& block, int axis, void* scratch) const = 0;
};

std::unique_ptr<TileTransform> make_tile_transform(const Eigenbasis& basis, bool in_float);

}  // namespace plenum::poisson::detail
