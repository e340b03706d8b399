#include <plenum/core/errors.hpp>
#include <plenum/run/run.hpp>

#include "commands.hpp"

namespace plenum::app {

Report run_command(const Communicator& comm, const RunArguments& arguments, std::FILE* progress) {
  if (arguments.resume) throw InputError("--resume is not available yet: Plenum writes no checkpoints");
  const cases::Case study = cases::read_case(comm, arguments.study.path, arguments.study.overrides);
  const run::Summary summary = run::run_case(comm, study, {arguments.output, arguments.overwrite, progress});
  return {run::to_text(summary), run::to_json(summary)};
}

}  // namespace plenum::app
