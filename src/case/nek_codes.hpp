// A case's boundary conditions, as Nek5000 spells them.
#pragma once
#include <plenum/case/case.hpp>
#include <plenum/mesh/write_re2.hpp>

namespace plenum::cases {

/// By boundary name; empty if the case gives no conditions. Collective; throws as fit_to_mesh does.
std::map<std::string, mesh::NekCodes> nek_codes(const Communicator& comm, const Case& study, const mesh::Mesh& mesh);

}  // namespace plenum::cases
