// A stepper's state in an archive. Fields are [z][y][x] without ghosts, with velocities on their upper faces and the
// pressure over density. All calls are collective.
#pragma once
#include <plenum/cartesian/stepper.hpp>

namespace plenum::cartesian {

void save_state(const Stepper& stepper, physics::ArchiveWriter& archive);

/// Takes the fields that the archive has, without their ghosts. Returns whether the velocity was among them.
bool load_fields(Stepper& stepper, const physics::ArchiveReader& archive);
/// Takes the rest.
void load_clock(State& state, const physics::ArchiveReader& archive);

/// A field's owned values in some planes across z, on the host, at the centres and in users' units. Not collective.
std::vector<double> centred_values(const Stepper& stepper, physics::FlowField field, int first_plane, int planes);

}  // namespace plenum::cartesian
