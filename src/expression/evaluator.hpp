// Evaluates an expression over many points with a Kokkos kernel.
#pragma once
#include <plenum/core/kokkos.hpp>
#include <plenum/expression/expression.hpp>

namespace plenum::expression {

/// Arrays in device memory. A null one reads as zeros.
struct Points {
  std::size_t count = 0;
  const double* x = nullptr;
  const double* y = nullptr;
  const double* z = nullptr;
  const double* temperature = nullptr;
};

class Evaluator {
 public:
  explicit Evaluator(Expression expression);

  /// Writes points.count values to device memory. Allocates nothing and does not wait for the device.
  void evaluate(const Points& points, double time, double* values) const;

 private:
  struct DeviceProgram;
  std::shared_ptr<const DeviceProgram> program_;
};

}  // namespace plenum::expression
