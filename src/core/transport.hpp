// Starting and stopping the message layer. Only Runtime calls these.
#pragma once

namespace plenum::detail {

/// Returns false if the calling program had started it already.
bool start_transport();
void stop_transport();
bool transport_has_stopped();

}  // namespace plenum::detail
