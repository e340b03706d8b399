// The second difference along one axis, as the solver takes it.
#pragma once
#include <plenum/core/eigen.hpp>
#include <plenum/poisson/problem.hpp>

namespace plenum::poisson {

/// The second difference is -M^-1 K.
Chain chain_of(const Axis& axis);

}  // namespace plenum::poisson
