#include <plenum/core/communicator.hpp>
#include <plenum/core/errors.hpp>

namespace plenum {

void Communicator::agree(const std::function<void()>& work) const {
  std::string message;
  bool failed = true;
  bool bad_input = false;
  try {
    work();
    failed = false;
  } catch (const InputError& error) {
    message = error.what();
    bad_input = true;
  } catch (const ComputationError& error) {
    message = error.what();
  }
  const int first = min(failed ? rank() : size());
  if (first == size()) return;
  broadcast(message, first);
  broadcast_bytes(&bad_input, sizeof bad_input, first);
  if (bad_input) throw InputError(message);
  throw ComputationError(message);
}

}  // namespace plenum
