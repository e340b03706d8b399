#include <algorithm>
#include <plenum/run/watchman.hpp>

namespace plenum::run {

Watchman::Watchman(Communicator comm, const cases::CheckpointSettings& settings, bool handle_signals)
    : comm_(std::move(comm)), settings_(settings) {
  if (handle_signals) signals_.emplace();
}

void Watchman::steps_begin() {
  if (signals_) signals_->catch_termination();
  since_checkpoint_ = since_look_ = Stopwatch();
}

Watchman::Orders Watchman::look(Ending wish) {
  longest_round_ = std::max(longest_round_, std::exchange(since_look_, Stopwatch()).seconds());
  const Signals::Requests requests = signals_ ? Signals::take() : Signals::Requests();
  if (requests.stop) wish = std::max(wish, Ending::signal);
  if (time_is_short()) wish = std::max(wish, Ending::wall_limit);
  const bool is_overdue = since_checkpoint_.seconds() >= 60 * settings_.every_minutes;
  std::int64_t orders[] = {requests.checkpoint || is_overdue, static_cast<std::int64_t>(wish)};
  comm_.reduce(Reduction::max, orders, 2);
  return {orders[0] > 0, static_cast<Ending>(orders[1])};
}

// Going on takes another step with its output, and then a checkpoint, which may be the first and so not yet timed.
bool Watchman::time_is_short() const {
  constexpr double usable = 0.98;
  constexpr double spare_rounds = 4;
  return settings_.wall_limit_minutes &&
         since_start_.seconds() + spare_rounds * longest_round_ > usable * 60 * *settings_.wall_limit_minutes;
}

}  // namespace plenum::run
