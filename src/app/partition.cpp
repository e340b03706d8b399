#include <fmt/core.h>

#include <plenum/core/runtime.hpp>
#include <plenum/mesh/partition_file.hpp>

#include "commands.hpp"
#include "json.hpp"

namespace plenum::app {

Report partition_command(const Communicator& comm, const PartitionArguments& arguments) {
  const mesh::PartitionedFile done =
      mesh::partition_file(comm, arguments.path, arguments.output.value(), arguments.settings);
  const partition::Quality& quality = done.quality;
  const int parts = arguments.settings.parts;
  std::string text = fmt::format("{:21}{}\n{:21}{} ({} disconnected)\n{:21}{}\n", "vertices", done.vertices, "parts",
                                 parts, quality.disconnected_parts, "cut", quality.cut);
  Json json{{"vertices", done.vertices},
            {"parts", parts},
            {"cut", quality.cut},
            {"imbalance", quality.imbalance},
            {"disconnected_parts", quality.disconnected_parts},
            {"seconds", done.seconds},
            {"read_seconds", done.read_seconds},
            {"peak_memory_bytes", comm.sum(peak_memory_bytes())},
            {"ranks", comm.size()},
            {"threads", thread_count()}};
  if (done.shared_nodes) {
    text += fmt::format("{:21}{}\n", "shared nodes", *done.shared_nodes);
    json["shared_nodes"] = *done.shared_nodes;
  }
  text += fmt::format("{:21}{:.2f}%\nReading took {:.3f} s and partitioning {:.3f} s.\n", "imbalance",
                      100 * quality.imbalance, done.read_seconds, done.seconds);
  return {text, dump(json)};
}

}  // namespace plenum::app
