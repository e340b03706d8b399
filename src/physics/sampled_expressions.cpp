#include <plenum/physics/sampled_expressions.hpp>

namespace plenum::physics {

SampledExpressions::SampledExpressions(const expression::Points& points,
                                       const std::vector<expression::Expression>& components)
    : points_(points), values_(allocate<double>("plenum::physics::sampled", points.count * components.size())) {
  for (const expression::Expression& component : components) {
    evaluators_.emplace_back(component);
    follows_time_ = follows_time_ || component.depends_on(expression::Variable::t);
    follows_temperature_ = follows_temperature_ || component.depends_on(expression::Variable::temperature);
  }
}

const double* SampledExpressions::at(double time, const double* temperature) {
  if (!time_ || follows_temperature_ || (follows_time_ && *time_ != time)) {
    points_.temperature = temperature;
    for (std::size_t k = 0; k < evaluators_.size(); ++k)
      evaluators_[k].evaluate(points_, time, values_.data() + k * points_.count);
    time_ = time;
  }
  return values_.data();
}

}  // namespace plenum::physics
