// A property or a source at the nodes of a space whose elements are of several materials.
#pragma once
#include <plenum/sem/flow_fields.hpp>

namespace plenum::sem {

/// A scalar field whose address is not null even on a rank with no elements, so that all ranks see alike whether a
/// Coefficient varies.
inline Array<double> make_coefficient_field(const Space& space, const std::string& label) {
  return allocate<double>(label, std::max<Index>(space.points(), 1));
}

class MaterialField {
 public:
  enum class Range { finite, positive };
  struct Part {
    physics::Property property;
    double scale = 1;
  };

  /// `materials` has an index into `parts` for each element of the space. `name` is for messages.
  MaterialField(const Space& space, const std::vector<int>& materials, const std::vector<Part>& parts, std::string name,
                Range range);

  /// Evaluates what may have changed, and returns whether all is in range. `work` is a scalar field. Collective.
  [[nodiscard]] bool try_update(double time, const double* temperature, double* work);
  /// The same, but throws a ComputationError that says where it is not.
  void update(double time, const double* temperature, double* work);

  [[nodiscard]] Coefficient coefficient() const { return {constant_, uniform_ ? nullptr : values_.data()}; }
  [[nodiscard]] bool steady() const { return steady_; }
  [[nodiscard]] bool depends_on_temperature() const { return depends_on_temperature_; }

 private:
  struct Formula {
    expression::Evaluator evaluator;
    /// Rows of temperature and value.
    Array<double> table;
    double scale;
    bool steady;
  };

  const Space& space_;
  std::string name_;
  Range range_;
  bool uniform_ = true;
  bool steady_ = true;
  bool depends_on_temperature_ = false;
  bool evaluated_ = false;
  double constant_ = 1;
  std::vector<Formula> formulas_;
  /// The material of each point; none in the padding.
  Array<std::int16_t> materials_;
  Array<double> values_;
};

}  // namespace plenum::sem
