// What the outside world asks of a run.
#pragma once
#include <csignal>
#include <utility>
#include <vector>

namespace plenum::run {

/// While it lives, SIGUSR1 asks for a checkpoint, SIGUSR2 for a stop, and a limit on file size gives a write error
/// instead of a signal. The earlier handlers then return. One process can have one at a time.
class Signals {
 public:
  Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  /// Makes SIGTERM and SIGINT ask for a stop too; a second SIGINT ends the process at once. Until this call there is
  /// nothing to save, so they keep their usual effect.
  void catch_termination();

  struct Requests {
    bool checkpoint = false;
    bool stop = false;
  };
  /// Those that have reached this rank since the last call.
  static Requests take();

 private:
  void handle(int signal, void (*handler)(int), int flags = 0);

  std::vector<std::pair<int, struct sigaction>> earlier_;
};

}  // namespace plenum::run
