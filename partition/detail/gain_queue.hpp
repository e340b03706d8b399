// Vertices by the gain of moving them. Of equal gains the latest comes first, so a search stays in one place.
#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

namespace plenum::partition::detail {

/// An entry is not removed when its gain changes: whoever takes it checks that its stamp is the vertex's latest.
class GainQueue {
 public:
  struct Entry {
    float gain;
    int vertex;
    std::int64_t stamp;

    bool operator<(const Entry& other) const {
      return gain < other.gain || (gain == other.gain && stamp < other.stamp);
    }
  };

  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] const Entry& top() const { return heap_.front(); }
  void clear() { heap_.clear(); }
  void push(const Entry& entry) {
    heap_.push_back(entry);
    std::push_heap(heap_.begin(), heap_.end());
  }
  void pop() {
    std::pop_heap(heap_.begin(), heap_.end());
    heap_.pop_back();
  }

 private:
  std::vector<Entry> heap_;
};

}  // namespace plenum::partition::detail
