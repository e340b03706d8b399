// The boundary conditions of a flow, as values at nodes.
#pragma once
#include <plenum/sem/constraints.hpp>
#include <plenum/sem/flow_settings.hpp>
#include <plenum/sem/patches.hpp>

namespace plenum::sem {

/// The nodes at which each boundary gives the velocity, in ascending order.
std::map<int, std::vector<LocalIndex>> claim_velocity_nodes(const Space& space,
                                                            const std::vector<BoundaryCondition>& conditions);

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
  void add_velocity_patches(const std::vector<BoundaryCondition>& conditions);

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
