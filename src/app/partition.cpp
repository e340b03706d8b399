#include <fmt/core.h>

#include <plenum/core/errors.hpp>
#include <plenum/core/runtime.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/expression/spelling.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/mesh/dual_graph.hpp>
#include <plenum/partition/files.hpp>
#include <plenum/sparse/matrix_market.hpp>

#include "commands.hpp"
#include "json.hpp"

namespace plenum::app {
namespace {

std::string extension_of(const std::filesystem::path& path) {
  return expression::lower_case(path.extension().string());
}

partition::Graph read_graph(const Communicator& comm, const std::filesystem::path& path) {
  if (extension_of(path) != ".re2") return partition::read_metis_graph(comm, path);
  mesh::MeshSettings settings;
  settings.source = mesh::FileSettings{path};
  settings.order = 2;  // the lowest at which curved elements keep their shape for the mesh's checks
  return mesh::dual_graph(comm, mesh::build_mesh(comm, settings));
}

}  // namespace

Report partition_command(const Communicator& comm, const PartitionArguments& arguments) {
  const std::filesystem::path output = arguments.output.value();
  if (extension_of(output) == ".ma2" || extension_of(output) == ".map") {
    throw InputError("--output: Nek5000's map files cannot be written yet; give a name such as mesh.parts");
  }
  sparse::check_output(comm, output, {arguments.path});
  const Stopwatch reading;
  const partition::Graph graph = read_graph(comm, arguments.path);
  const double read_seconds = reading.seconds();
  const Stopwatch dividing;
  const std::vector<int> part_of = partition::partition_graph(comm, graph, arguments.settings);
  comm.barrier();
  const double seconds = dividing.seconds();
  const int parts = arguments.settings.parts;
  const partition::Quality quality = partition::measure(comm, graph, part_of, parts);
  partition::write_parts(comm, output, part_of);
  const std::size_t vertices = comm.sum(part_of.size());
  return {fmt::format("{:21}{}\n{:21}{} ({} disconnected)\n{:21}{}\n{:21}{:.2f}%\n"
                      "Reading took {:.3f} s and partitioning {:.3f} s.\n",
                      "vertices", vertices, "parts", parts, quality.disconnected_parts, "cut", quality.cut, "imbalance",
                      100 * quality.imbalance, read_seconds, seconds),
          dump({{"vertices", vertices},
                {"parts", parts},
                {"cut", quality.cut},
                {"imbalance", quality.imbalance},
                {"disconnected_parts", quality.disconnected_parts},
                {"seconds", seconds},
                {"read_seconds", read_seconds},
                {"ranks", comm.size()},
                {"threads", thread_count()}})};
}

}  // namespace plenum::app
