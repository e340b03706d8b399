// Fetches the next group's data into cache, a little with each line of this group's work. Without it a CPU would
// alternate between waiting for memory and leaving it idle, since kernels read in bursts and across planes.
#pragma once
#include <plenum/core/loops.hpp>

namespace plenum::kernels {

class Lookahead {
 public:
  /// A null pointer adds nothing.
  void add(const void* first, std::size_t bytes) {
    if (first == nullptr || count_ == capacity) return;
    const auto* start = static_cast<const char*>(first);
    waiting_[count_++] = {start, start + bytes};
    bytes_ += bytes;
  }

  /// Spreads what was added over this many calls of step().
  void pace(int steps) {
    step_bytes_ = count_ == 0 ? 0 : static_cast<int>(bytes_ / steps) + 1;
    current_ = count_ == 0 ? Range{} : waiting_[0];
  }

  void step() {
    for (owed_ += step_bytes_; owed_ > 0; owed_ -= burst_bytes) {
      for (int offset = 0; offset < burst_bytes; offset += line_bytes) __builtin_prefetch(current_.next + offset, 0, 2);
      current_.next += burst_bytes;
      if (current_.next < current_.end) continue;
      if (++done_ == count_) {
        step_bytes_ = owed_ = 0;
      } else {
        current_ = waiting_[done_];
      }
    }
  }

 private:
  static constexpr int capacity = 14;
  static constexpr int line_bytes = 64;
  static constexpr int burst_bytes = 2 * line_bytes;

  struct Range {
    const char* next;
    const char* end;
  };

  Range waiting_[capacity];
  Range current_{};
  int count_ = 0;
  int done_ = 0;
  int step_bytes_ = 0;
  int owed_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace plenum::kernels
