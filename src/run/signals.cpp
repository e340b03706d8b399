#include <atomic>
#include <plenum/run/signals.hpp>

namespace plenum::run {
namespace {

// A signal handler can reach nothing but globals.
std::atomic<bool> checkpoint_requested{false};
std::atomic<bool> stop_requested{false};

void request_checkpoint(int /*signal*/) { checkpoint_requested = true; }
void request_stop(int /*signal*/) { stop_requested = true; }

}  // namespace

Signals::Signals() {
  take();
  handle(SIGUSR1, request_checkpoint);
  handle(SIGUSR2, request_stop);
  handle(SIGXFSZ, SIG_IGN);
}

Signals::~Signals() {
  for (const auto& [signal, action] : earlier_) sigaction(signal, &action, nullptr);
}

void Signals::catch_termination() {
  handle(SIGTERM, request_stop);
  handle(SIGINT, request_stop, static_cast<int>(SA_RESETHAND));
}

Signals::Requests Signals::take() { return {checkpoint_requested.exchange(false), stop_requested.exchange(false)}; }

void Signals::handle(int signal, void (*handler)(int), int flags) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | flags;
  sigaction(signal, &action, &earlier_.emplace_back(signal, action).second);
}

}  // namespace plenum::run
