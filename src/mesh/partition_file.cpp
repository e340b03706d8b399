#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/expression/spelling.hpp>
#include <plenum/mesh/build.hpp>
#include <plenum/mesh/detail/nek_file.hpp>
#include <plenum/mesh/detail/nek_map.hpp>
#include <plenum/mesh/detail/stars.hpp>
#include <plenum/mesh/partition_file.hpp>
#include <plenum/partition/files.hpp>

namespace plenum::mesh {
namespace {

namespace fs = std::filesystem;
using plenum::partition::Settings;

std::string extension_of(const fs::path& path) { return expression::lower_case(path.extension().string()); }

PartitionedFile divide_graph(const Communicator& comm, const fs::path& input, const fs::path& output,
                             const Settings& settings) {
  PartitionedFile result;
  const Stopwatch watch;
  const plenum::partition::Graph graph = plenum::partition::read_metis_graph(comm, input);
  result.read_seconds = watch.seconds();
  const std::vector<int> part_of = partition_graph(comm, graph, settings);
  result.quality = measure(comm, graph, part_of, settings.parts);
  result.seconds = watch.seconds() - result.read_seconds;
  result.vertices = comm.sum(GlobalIndex{graph.vertices()});
  plenum::partition::write_parts(comm, output, part_of);
  return result;
}

Source read_outlines(const Communicator& comm, const fs::path& path) {
  if (format_of(path) == Format::gmsh) return make_source(comm, FileSettings{path});
  return nek_source(comm, *open_nek_file(comm, path), false);
}

PartitionedFile divide_mesh(const Communicator& comm, const fs::path& input, const fs::path& output,
                            const Settings& settings) {
  const bool for_nek = extension_of(output) == ".ma2";
  PartitionedFile result;
  const Stopwatch watch;
  const Adjacency adjacency = find_adjacency(comm, read_outlines(comm, input), {});
  if (for_nek) check_nek_map(comm, adjacency, settings);
  result.read_seconds = watch.seconds();
  const std::vector<int> part_of = partition_share(comm, face_graph(adjacency), settings, &result.quality);
  const Sharing sharing = count_sharing(comm, adjacency, part_of);
  result.seconds = watch.seconds() - result.read_seconds;
  result.vertices = adjacency.global_elements;
  result.quality.cut = sharing.cut;
  result.shared_nodes = sharing.nodes;
  if (for_nek) {
    write_nek_map(comm, output, adjacency, part_of, settings.parts);
  } else {
    plenum::partition::write_parts(comm, output, in_file_order(comm, adjacency, part_of));
  }
  return result;
}

}  // namespace

PartitionedFile partition_file(const Communicator& comm, const fs::path& input, const fs::path& output,
                               const Settings& settings) {
  if (extension_of(output) == ".map") {
    throw InputError("Nek5000's text maps are not written: name the output .ma2, and remove any .map file beside it");
  }
  if (extension_of(output) == ".ma2" && extension_of(input) != ".re2") {
    throw InputError(fmt::format("a .ma2 map belongs to a .re2 mesh, which {} is not", input.string()));
  }
  check_output(comm, output, {input});
  return format_of(input) ? divide_mesh(comm, input, output, settings) : divide_graph(comm, input, output, settings);
}

}  // namespace plenum::mesh
