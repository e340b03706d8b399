// [power]: the heat that each pin of a bundle gives off.
#pragma once
#include <plenum/case/values.hpp>

namespace plenum::cases {

PinPower read_power(const Node& table, Values& values, const Case& study);

/// Makes it a source in the fuel or, without fuel, a flux through each pin's innermost surface. Either is scaled so
/// that its integral on the mesh is the pin's power. Collective; throws one InputError on every rank.
void apply_power(const Communicator& comm, const PinPower& power, const mesh::Mesh& mesh,
                 physics::ScalarSettings& temperature);

}  // namespace plenum::cases
