#include <fmt/core.h>

#include <plenum/core/runtime.hpp>

#include "commands.hpp"
#include "json.hpp"

namespace plenum::app {

Report version_command() {
  return {fmt::format("plenum {} ({})\n", PLENUM_VERSION, backend_name()),
          dump({{"version", PLENUM_VERSION}, {"backend", backend_name()}})};
}

}  // namespace plenum::app
