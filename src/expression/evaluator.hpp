// Evaluates an expression over many points with a Kokkos kernel.
#pragma once
#include <plenum/core/kokkos.hpp>
#include <plenum/expression/expression.hpp>

namespace plenum::expression {

class Evaluator {
 public:
  explicit Evaluator(const Expression& expression);

  /// Writes points.count values to device memory. Allocates nothing and does not wait for the device.
  void evaluate(const Points& points, double time, double* values) const;

 private:
  struct DeviceProgram;
  std::shared_ptr<const DeviceProgram> program_;
};

}  // namespace plenum::expression
