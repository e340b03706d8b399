// The one place that includes Kokkos and knows how its versions and back ends differ.
#pragma once
#include <Kokkos_Core.hpp>
#include <string>
#include <vector>

namespace plenum {

using Execution = Kokkos::DefaultExecutionSpace;
using Memory = Execution::memory_space;
inline constexpr bool on_gpu = !Kokkos::SpaceAccessibility<Kokkos::HostSpace, Memory>::accessible;

/// A flat array in the memory that kernels run in.
template <class T>
using Array = Kokkos::View<T*, Memory>;

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// Asks for large pages where whole ones fit, which saves page faults at first touch and TLB misses later.
void prefer_huge_pages(void* data, std::size_t bytes);

/// An array of zeros.
template <class T>
Array<T> allocate(const std::string& label, std::size_t count) {
  Array<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
  if (!on_gpu) prefer_huge_pages(array.data(), count * sizeof(T));
  Kokkos::deep_copy(array, T{});
  return array;
}

/// A flat array for set-up work on the host. Copies share their values.
template <class T>
using HostArray = Kokkos::View<T*, Kokkos::HostSpace>;

/// Not initialised, so that pages which are never written cost no memory.
template <class T>
HostArray<T> allocate_host(const std::string& label, std::size_t count) {
  HostArray<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
  prefer_huge_pages(array.data(), count * sizeof(T));
  return array;
}

/// The array itself on a CPU, and a copy on a GPU.
template <class T>
Array<T> on_device(const HostArray<T>& array) {
  return Kokkos::create_mirror_view_and_copy(Memory(), array);
}

template <class T>
Array<T> to_device(const std::string& label, const std::vector<T>& values) {
  Array<T> array(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), values.size());
  Kokkos::deep_copy(array, HostSpan<const T>(values.data(), values.size()));
  return array;
}

template <class T>
std::vector<T> to_host(const T* data, std::size_t count) {
  std::vector<T> values(count);
  Kokkos::deep_copy(HostSpan<T>(values.data(), count), Array<const T>(data, count));
  return values;
}

template <class T>
std::vector<std::remove_const_t<T>> to_host(const Array<T>& array) {
  return to_host(array.data(), array.size());
}

inline void start_kokkos(int threads, int device) {
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_num_threads(threads).set_device_id(device).set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.num_threads = threads;
  arguments.device_id = device;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

inline int gpu_count() {
  int count = 0;
#ifdef KOKKOS_ENABLE_CUDA
  cudaGetDeviceCount(&count);
#endif
  return count;
}

}  // namespace plenum
