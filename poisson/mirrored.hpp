// For callers whose arrays are in host memory.
#pragma once
#include <cstddef>
#include <memory>

namespace plenum::poisson {

/// A host array as the solver needs it: the array itself on a CPU, and a copy on a GPU.
class Mirrored {
 public:
  Mirrored(const double* host, std::size_t count);

  [[nodiscard]] double* data() const { return data_; }
  /// Gives the values back to the array that it was made from.
  void copy_back(double* host) const;

 private:
  std::shared_ptr<void> copy_;
  double* data_;
  std::size_t count_;
};

}  // namespace plenum::poisson
