// The shared description of a flow, under short names.
#pragma once
#include <plenum/physics/flow.hpp>

namespace plenum::sem {

using physics::Advection;
using physics::BoundaryCondition;
using physics::BoundaryType;
using physics::ErrorNorms;
using physics::FlowField;
using physics::FlowMeasures;
using physics::FlowSettings;
using physics::SolverSettings;
using physics::StepReport;
using physics::VectorExpression;

}  // namespace plenum::sem
