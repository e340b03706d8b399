// What the readers of all formats use.
#pragma once
#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <plenum/core/communicator.hpp>

namespace plenum::mesh {

/// Throws an InputError.
[[noreturn]] void fail_in_file(const std::filesystem::path& path, const std::string& fault);

/// Whether a number from a file is a whole one from `least` to `most`.
inline bool is_whole_in(double value, GlobalIndex least, GlobalIndex most) {
  return value >= static_cast<double>(least) && value <= static_cast<double>(most) && value == std::floor(value);
}

template <class T>
T from_bytes(const char* bytes, bool swapped) {
  std::array<char, sizeof(T)> ordered{};
  std::copy_n(bytes, sizeof(T), ordered.begin());
  if (swapped) std::reverse(ordered.begin(), ordered.end());
  T value{};
  std::memcpy(&value, ordered.data(), sizeof(T));
  return value;
}

}  // namespace plenum::mesh
