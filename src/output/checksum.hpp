// A checksum of an array that ranks can work out in parts, however the array is spread over them.
#pragma once
#include <plenum/physics/grid.hpp>

namespace plenum::output {

/// The sum, modulo 2^64, of a hash of each value's bits and its place in the whole array.
class Checksum {
 public:
  /// Words have 1, 4 or 8 bytes.
  void add(const physics::Box& box, const void* values, std::size_t word_bytes);
  /// Over all ranks. Collective.
  [[nodiscard]] std::uint64_t total(const Communicator& comm) const;

 private:
  std::uint64_t sum_ = 0;
};

}  // namespace plenum::output
