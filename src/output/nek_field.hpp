// Nek5000's binary field file, which ParaView, VisIt and pymech read.
#pragma once
#include <plenum/output/snapshot.hpp>

namespace plenum::output {

inline constexpr std::int64_t nek_header_bytes = 132;
inline constexpr float nek_byte_order_tag = 6.54321F;

/// `fields` are the velocity, the pressure, any temperature and any other scalars, in that order. Each rank writes its
/// own part, and the file appears only once complete. Collective; throws one ComputationError on every rank.
void write_nek_field(const Communicator& comm, const std::filesystem::path& path, const physics::PatchGrid& grid,
                     const Fields& fields, Moment moment, Precision precision);

}  // namespace plenum::output
