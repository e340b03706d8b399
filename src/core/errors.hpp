// The two ways a run fails. Both are thrown on every rank together: see Communicator::agree.
#pragma once
#include <stdexcept>

namespace plenum {

/// A fault in what the user gave: a case, a mesh, an option. The command line exits with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A computation that diverged, did not converge or could not be stored. The command line exits with status 1.
class ComputationError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace plenum
