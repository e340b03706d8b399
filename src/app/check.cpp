#include <fmt/core.h>

#include <plenum/run/check.hpp>
#include <plenum/run/progress.hpp>

#include "commands.hpp"
#include "json.hpp"

namespace plenum::app {

Report check_command(const Communicator& comm, const CaseArguments& arguments) {
  const cases::Case study = cases::read_case(comm, arguments.path, arguments.overrides);
  const run::CheckedCase checked = run::check_case(comm, study);
  const mesh::Mesh& mesh = checked.mesh;
  const std::int64_t memory = run::predicted_memory_bytes(comm, checked);
  return {fmt::format("{} is valid: {} elements of order {} in {}-D, {} nodes.\nA run needs up to {} of memory.\n",
                      study.path.string(), mesh.global_elements, mesh.order, mesh.dimension, checked.nodes(),
                      run::format_bytes(memory)),
          dump({{"case", study.name},
                {"dimension", mesh.dimension},
                {"elements", mesh.global_elements},
                {"order", mesh.order},
                {"nodes", checked.nodes()},
                {"predicted_memory_bytes", memory}})};
}

}  // namespace plenum::app
