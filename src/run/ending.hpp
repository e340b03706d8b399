// Why a run's steps came to an end.
#pragma once

namespace plenum::run {

/// If there are several reasons, the later one counts.
enum class Ending { none, wall_limit, signal, callback, end, steady };

/// Otherwise it was interrupted, and is meant to be resumed.
constexpr bool is_finished(Ending ending) { return ending >= Ending::callback; }

}  // namespace plenum::run
