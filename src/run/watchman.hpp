// Watches the wall clock and the signals. They decide only when a run saves itself or stops, never what it computes.
#pragma once
#include <plenum/case/run_settings.hpp>
#include <plenum/core/communicator.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/run/ending.hpp>
#include <plenum/run/signals.hpp>

namespace plenum::run {

class Watchman {
 public:
  /// The wall-clock limit counts from here.
  Watchman(Communicator comm, const cases::CheckpointSettings& settings, bool handle_signals);

  void steps_begin();
  void checkpoint_written() { since_checkpoint_ = Stopwatch(); }

  struct Orders {
    bool checkpoint = false;
    Ending ending = Ending::none;
  };
  /// Call once a step, with any reason that this rank has to end. Collective: every rank gets the same orders.
  Orders look(Ending wish);

 private:
  [[nodiscard]] bool time_is_short() const;

  Communicator comm_;
  cases::CheckpointSettings settings_;
  std::optional<Signals> signals_;
  Stopwatch since_start_;
  Stopwatch since_checkpoint_;
  Stopwatch since_look_;
  double longest_round_ = 0;
};

}  // namespace plenum::run
