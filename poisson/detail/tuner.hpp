// Chooses among plans by timing them.
#pragma once
#include <plenum/poisson/detail/direct.hpp>

namespace plenum::poisson::detail {

/// Starts from the first of `choices`, and changes one thing at a time while that is clearly faster. Collective.
Plan fastest_plan(const Communicator& comm, const Problem& problem, Operators& operators,
                  const std::vector<Choice>& choices, bool in_float);

}  // namespace plenum::poisson::detail
