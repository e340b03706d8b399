// The temperature and the passive scalars of a flow, stepped together.
#pragma once
#include <deque>
#include <plenum/sem/advection.hpp>
#include <plenum/sem/scalar_equation.hpp>

namespace plenum::sem {

class ScalarSet {
 public:
  /// The arguments must outlive the set.
  ScalarSet(const Space& fluid, const mesh::Mesh& mesh, const FlowSettings& settings);

  [[nodiscard]] const Space& largest_space() const { return with_solids_ ? *with_solids_ : fluid_; }
  /// Null if there is none.
  [[nodiscard]] const double* temperature(const FlowState& state) const {
    return has_temperature_ ? state.scalars.front().values() : nullptr;
  }
  /// Those of the newest levels.
  [[nodiscard]] Surroundings surroundings(const FlowState& state, const double* eddy_viscosity) const;

  /// Lists each scalar for advection, and does in its place what the solids need.
  void load(const TimeScheme& scheme, FlowState& state, std::vector<Cargo>& cargo) const;
  /// Solves for the time of `state`, whose velocity has a new level already. Returns the iterations.
  int advance(const TimeScheme& scheme, const double* eddy_viscosity,
              const std::function<krylov::Stopping(double)>& stop_for, FlowState& state, const FlowWork& work);

  std::deque<ScalarEquation> equations;

 private:
  const Space& fluid_;
  std::optional<Space> with_solids_;
  bool has_temperature_;
};

}  // namespace plenum::sem
