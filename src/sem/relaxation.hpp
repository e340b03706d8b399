// Large-eddy simulation by a force that damps the highest modes of each element (Schlatter, Stolz and Kleiser, Int. J.
// Heat Fluid Flow 25, 2004).
#pragma once
#include <plenum/sem/advection.hpp>

namespace plenum::sem {

class Relaxation {
 public:
  Relaxation(const Space& space, const physics::LesSettings& settings);

  /// Damps the history term, which makes the force implicit. `work` has two fields.
  void apply(const Cargo& cargo, double implicit, double cfl_rate, float* work) const;

 private:
  const Space& space_;
  std::optional<double> rate_;
  Array<float> low_pass_;
};

}  // namespace plenum::sem
