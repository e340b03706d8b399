// The boundary conditions of a flow, as values at nodes.
#pragma once
#include <plenum/sem/constraints.hpp>
#include <plenum/sem/flow_settings.hpp>

namespace plenum::sem {

/// Expressions at a fixed set of points, evaluated again only if they depend on time.
class SampledExpressions {
 public:
  SampledExpressions(const expression::Points& points, const std::vector<expression::Expression>& components);

  /// One component after another, in device memory.
  const double* at(double time);
  [[nodiscard]] bool steady() const { return steady_; }

 private:
  expression::Points points_;
  std::vector<expression::Evaluator> evaluators_;
  Array<double> values_;
  bool steady_ = true;
  std::optional<double> time_;
};

class FlowBoundaries {
 public:
  FlowBoundaries(const Space& space, const FlowSettings& settings);

  /// Whether any rank has a boundary face.
  [[nodiscard]] bool any() const { return any_; }
  [[nodiscard]] bool velocity_is_steady() const { return velocity_is_steady_; }
  /// Marks the boundaries that fix the pressure.
  [[nodiscard]] const std::vector<bool>& outflows() const { return outflows_; }
  [[nodiscard]] const Constraints& velocity_constraints() const { return velocity_constraints_; }

  void impose_velocity(double time, double* velocity);
  /// Sets the pressure over density on outflows.
  void impose_pressure(double time, double* pressure);
  /// The spread of the given pressure over density on outflows.
  [[nodiscard]] double pressure_range(double time);
  /// Adds scale times the integral of (basis function) velocity . n over walls and inflows.
  void add_flux(double scale, const double* velocity, double* integrals) const;

  struct Balance {
    double net_inflow;
    /// What the net inflow is small against, if it is only discretisation error.
    double tolerance;
  };
  [[nodiscard]] Balance balance(const double* velocity) const;

 private:
  /// The nodes whose values one boundary sets.
  struct Patch {
    Array<LocalIndex> places;
    Array<double> coordinates;
    SampledExpressions values;
  };
  [[nodiscard]] Patch make_patch(const std::vector<LocalIndex>& places,
                                 const std::vector<expression::Expression>& values) const;
  void add_velocity_patches(const std::vector<BoundaryCondition>& conditions);
  void list_flux_nodes(const std::vector<bool>& given_velocity);

  const Space& space_;
  double density_;
  bool any_;
  bool velocity_is_steady_ = true;
  std::vector<bool> outflows_;
  Constraints velocity_constraints_;
  std::vector<Patch> velocity_patches_;
  std::vector<Patch> pressure_patches_;
  Array<LocalIndex> flux_places_;
  Array<double> flux_areas_;
};

}  // namespace plenum::sem
