#include <plenum/sem/scalar_set.hpp>

namespace plenum::sem {

ScalarSet::ScalarSet(const Space& fluid, const mesh::Mesh& mesh, const FlowSettings& settings)
    : fluid_(fluid), has_temperature_(settings.has_temperature()) {
  for (int number = 0; number < static_cast<int>(settings.scalars.size()); ++number) {
    const bool conjugate = !settings.scalars[number].solids.empty() && fluid.global_elements < mesh.global_elements;
    if (conjugate && !with_solids_)
      with_solids_.emplace(fluid.comm, mesh, fluid.selection.with_solids(fluid.comm, mesh));
    equations.emplace_back(fluid, conjugate ? *with_solids_ : fluid, mesh, settings, number);
  }
}

Surroundings ScalarSet::surroundings(const FlowState& state, const double* eddy_viscosity) const {
  return {state.time, state.velocity.values(), temperature(state), temperature(state), eddy_viscosity};
}

void ScalarSet::load(const TimeScheme& scheme, FlowState& state, std::vector<Cargo>& cargo) const {
  for (std::size_t k = 0; k < equations.size(); ++k) {
    const ScalarEquation& equation = equations[k];
    double* result = equation.right_side.data();
    if (&equation.space != &fluid_) state.scalars[k].history.combine(equation.space.scalar(), scheme.history, result);
    cargo.push_back({&state.scalars[k], 1, result});
  }
}

// The temperature comes first, so the others see its new value.
int ScalarSet::advance(const TimeScheme& scheme, const double* eddy_viscosity,
                       const std::function<krylov::Stopping(double)>& stop_for, FlowState& state,
                       const FlowWork& work) {
  int iterations = 0;
  for (std::size_t k = 0; k < equations.size(); ++k) {
    ScalarEquation& equation = equations[k];
    Transported& scalar = state.scalars[k];
    const Shape shape = equation.space.scalar();
    Surroundings around = surroundings(state, eddy_viscosity);
    double* extrapolated = work.tail(1);
    if (equation.depends_on_temperature()) scalar.history.combine(shape, scheme.extrapolation, extrapolated);
    if (k == 0 && has_temperature_) around.temperature = extrapolated;
    equation.update(around, extrapolated, work);
    equation.complete_right_side(around, work);
    scalar.history.push(shape, scheme.guess, scheme.step);

    iterations += equation.solve(state.time, scheme.implicit, stop_for(scalar.guess_error), scalar, work).iterations;
  }
  return iterations;
}

}  // namespace plenum::sem
