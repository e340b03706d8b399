// Large arrays. Their page faults cost as much as the work on them, so threads must share those too.
#pragma once
#include <memory>
#include <vector>

namespace plenum::partition::detail {

/// prefer_huge_pages, for files that include no Kokkos.
void prefer_large_pages(void* data, std::size_t bytes);

/// Has the threads fault in memory that holds nothing yet.
void touch_pages(void* data, std::size_t bytes);

template <class T>
struct Uninitialised {
  using value_type = T;

  Uninitialised() = default;
  template <class Other>
  Uninitialised(const Uninitialised<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    T* data = std::allocator<T>().allocate(count);
    prefer_large_pages(data, count * sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a pointer
    return data;
  }
  void deallocate(T* data, std::size_t count) { std::allocator<T>().deallocate(data, count); }
  template <class Item>
  void construct(Item* at) {
    ::new (static_cast<void*>(at)) Item;
  }
  bool operator==(const Uninitialised& /*other*/) const { return true; }
  bool operator!=(const Uninitialised& /*other*/) const { return false; }
};

/// A vector that leaves new items of a plain type unset.
template <class T>
using Buffer = std::vector<T, Uninitialised<T>>;

}  // namespace plenum::partition::detail
