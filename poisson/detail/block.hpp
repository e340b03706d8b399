// Boxes of values, and how they are cut up.
#pragma once
#include <algorithm>
#include <cstdint>
#include <plenum/poisson/plan.hpp>

namespace plenum::poisson::detail {

inline constexpr std::array<char, 3> axis_names{'x', 'y', 'z'};

enum Direction { forward, backward };

struct Range {
  int first = 0;
  int count = 0;

  [[nodiscard]] constexpr int end() const { return first + count; }
};

/// One of `parts` nearly equal runs of `count`. The longer ones come last, where face unknowns lose an entry.
constexpr Range share(int count, int parts, int part) {
  const int shorter = parts - count % parts;
  return {count / parts * part + std::max(0, part - shorter), count / parts + (part >= shorter ? 1 : 0)};
}

/// A rank's share of an axis, without the entry that face unknowns do not use.
inline Range unknowns_of(const Axis& axis, int parts, int part) {
  Range range = share(axis.cells(), parts, part);
  range.count = std::min(range.end(), axis.unknowns()) - range.first;
  return range;
}

/// The two axes besides `axis`, in order.
constexpr std::array<int, 2> other_axes(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

/// Values in the memory that kernels run in. The stride along x is 1.
struct Block {
  double* data = nullptr;
  int extent[3] = {};
  std::int64_t stride[3] = {};

  static Block packed(double* data, const std::array<int, 3>& extent) {
    return {data, {extent[0], extent[1], extent[2]}, {1, extent[0], std::int64_t{extent[0]} * extent[1]}};
  }

  [[nodiscard]] std::array<int, 3> shape() const { return {extent[0], extent[1], extent[2]}; }
  [[nodiscard]] constexpr std::int64_t size() const { return std::int64_t{extent[0]} * extent[1] * extent[2]; }
  [[nodiscard]] constexpr double* row(std::int64_t j, std::int64_t k) const {
    return data + j * stride[1] + k * stride[2];
  }

  [[nodiscard]] Block part(int axis, Range range) const {
    Block part = *this;
    if (size() > 0) part.data += range.first * stride[axis];
    part.extent[axis] = range.count;
    return part;
  }

  /// The axis across `along` whose lines are best taken side by side: the earlier one, unless it is too short.
  [[nodiscard]] int lane_axis(int along) const {
    const auto [near, far] = other_axes(along);
    return extent[near] >= std::min(extent[far], 8) ? near : far;
  }
};

}  // namespace plenum::poisson::detail
