// A flow's state in an archive; docs/files.md lists the names. Every call is collective.
#pragma once
#include <plenum/physics/archive.hpp>
#include <plenum/sem/flow_stepper.hpp>

namespace plenum::sem {

/// A flow's parts, which must outlive the call that they are given to.
struct FlowParts {
  const FlowSettings& settings;
  const Space& space;
  const FlowStepper& stepper;
};

void save_state(physics::ArchiveWriter& archive, const FlowParts& flow, const FlowState& state);

/// `state` is at its initial values, which a scalar keeps where the archive has none. Returns whether the state is now
/// exactly what was saved. If not, what is derived from the fields, such as the CFL rate, has yet to be found.
bool resume_state(const physics::ArchiveReader& archive, const FlowParts& flow, FlowState& state);

/// Replaces the pressure and the newest levels with those that the archive has.
void load_fields(const physics::ArchiveReader& archive, const FlowParts& flow, FlowState& state);

}  // namespace plenum::sem
