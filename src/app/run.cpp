#include <plenum/run/run.hpp>

#include "commands.hpp"

namespace plenum::app {

Report run_command(const Communicator& comm, const RunArguments& arguments, std::FILE* progress) {
  const cases::Case study = cases::read_case(comm, arguments.study.path, arguments.study.overrides);
  run::RunOptions options;
  options.output = arguments.output;
  options.progress = progress;
  if (arguments.overwrite) options.earlier_run = output::EarlierRun::overwrite;
  if (arguments.resume) options.earlier_run = output::EarlierRun::resume;
  const run::Summary summary = run::run_case(comm, study, options);
  return {run::to_text(summary), run::to_json(summary)};
}

}  // namespace plenum::app
