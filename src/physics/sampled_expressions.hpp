// Expressions at a fixed set of points, evaluated again only if they depend on time or temperature.
#pragma once
#include <optional>
#include <plenum/expression/evaluator.hpp>

namespace plenum::physics {

class SampledExpressions {
 public:
  /// The points must outlive this object.
  SampledExpressions(const expression::Points& points, const std::vector<expression::Expression>& components);

  /// One component after another, in device memory. `temperature` has a value for each point.
  const double* at(double time, const double* temperature = nullptr);
  [[nodiscard]] bool steady() const { return !follows_time_ && !follows_temperature_; }

 private:
  expression::Points points_;
  std::vector<expression::Evaluator> evaluators_;
  Array<double> values_;
  bool follows_time_ = false;
  bool follows_temperature_ = false;
  std::optional<double> time_;
};

}  // namespace plenum::physics
