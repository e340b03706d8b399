// On a power of two of ranks, Nek5000 divides each region's leaves evenly, up to the last that the region uses. On any
// other number it sorts the elements by leaf and deals equal shares, the larger ones last.
#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/core/files.hpp>
#include <plenum/mesh/detail/nek_map.hpp>
#include <plenum/mesh/detail/stars.hpp>

namespace plenum::mesh {
namespace {

bool is_power_of_two(int count) { return (count & (count - 1)) == 0; }

int depth_of(GlobalIndex elements) { return std::ilogb(static_cast<double>(elements)); }

// Nek5000 knows edges and faces by their corners, which must therefore tell them apart.
void check_periods(const Adjacency& adjacency) {
  const int sides = adjacency.faces_per_element();
  const auto place_of = [&](int e) {
    if (e < adjacency.size()) return std::pair{-1, e};
    return std::pair{adjacency.ghosts[e - adjacency.size()].rank, adjacency.ghosts[e - adjacency.size()].row};
  };
  plenum::partition::detail::for_each_row(adjacency.size(), [&](int e) {
    for (int side = 0; side < sides; side += 2) {
      const int lower = adjacency.beyond[e * sides + side].element;
      const int upper = adjacency.beyond[e * sides + side + 1].element;
      if (lower == Beyond::nothing || place_of(lower) != place_of(upper)) continue;
      throw InputError(
          fmt::format("Nek5000 needs 3 elements or more along a periodic direction, and element {} is one of {}",
                      adjacency.numbers[e] + 1, lower == e ? 1 : 2));
    }
  });
}

// The sums over the ranks before this one, by halving the ranks again and again.
std::vector<GlobalIndex> sums_before(Communicator comm, const std::vector<GlobalIndex>& own) {
  std::vector<GlobalIndex> before(own.size());
  while (comm.size() > 1) {
    const bool upper = comm.rank() >= comm.size() / 2;
    std::vector<GlobalIndex> lower = upper ? std::vector<GlobalIndex>(own.size()) : own;
    comm.reduce(Reduction::sum, lower.data(), static_cast<int>(lower.size()));
    if (upper) std::transform(lower.begin(), lower.end(), before.begin(), before.begin(), std::plus<>());
    comm = comm.split(upper ? 1 : 0);
  }
  return before;
}

// Each part has a run of leaves, over which its elements of one region are spread in the order of the curve.
void find_leaves(const Communicator& comm, const Adjacency& adjacency, const std::vector<int>& part_of, int parts,
                 Region region, Buffer<int>& leaves) {
  const GlobalIndex count = GlobalIndex{1} << depth_of(adjacency.global_elements);
  std::vector<GlobalIndex> sizes(parts);
  for (int e = 0; e < adjacency.size(); ++e) sizes[part_of[e]] += adjacency.regions[e] == region ? 1 : 0;
  std::vector<GlobalIndex> placed = sums_before(comm, sizes);
  comm.reduce(Reduction::sum, sizes.data(), parts);
  if (*std::max_element(sizes.begin(), sizes.end()) == 0) return;
  std::vector<int> order(parts);
  std::iota(order.begin(), order.end(), 0);
  if (!is_power_of_two(parts))
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return sizes[a] < sizes[b]; });
  std::vector<GlobalIndex> firsts(parts);
  std::vector<GlobalIndex> lengths(parts);
  int last_part = 0;
  for (int k = 0; k < parts; ++k) {
    firsts[order[k]] = k * count / parts;
    lengths[order[k]] = (k + 1) * count / parts - k * count / parts;
    if (sizes[order[k]] > 0) last_part = order[k];
  }
  for (int e = 0; e < adjacency.size(); ++e) {
    if (adjacency.regions[e] != region) continue;
    const int part = part_of[e];
    const GlobalIndex place = ++placed[part];
    const GlobalIndex leaf = firsts[part] + std::max<GlobalIndex>(0, place * lengths[part] - 1) / sizes[part];
    leaves[e] = static_cast<int>(part == last_part && place == sizes[part] ? count - 1 : leaf);
  }
}

std::string header_of(const Adjacency& adjacency, GlobalIndex nodes) {
  constexpr float byte_order_tag = 6.54321F;
  const GlobalIndex elements = adjacency.global_elements;
  const int depth = depth_of(elements);
  std::string header = fmt::format("#v001{:12}{:12}{:12}{:12}{:12}{:12}{:12}", elements, nodes, depth,
                                   GlobalIndex{1} << depth, elements << adjacency.dimension, nodes, 0);
  header.resize(132, ' ');
  return header.append(reinterpret_cast<const char*>(&byte_order_tag), sizeof byte_order_tag);
}

}  // namespace

void check_nek_map(const Communicator& comm, const Adjacency& adjacency, const plenum::partition::Settings& settings) {
  comm.agree([&] { check_periods(adjacency); });
  if (adjacency.global_elements > std::numeric_limits<int>::max()) {
    throw InputError(fmt::format("a .ma2 file cannot hold {} elements", adjacency.global_elements));
  }
  if (settings.parts < 1 || is_power_of_two(settings.parts)) return;
  if (comm.sum(std::count(adjacency.regions.begin(), adjacency.regions.end(), Region::solid)) > 0) {
    throw InputError(
        fmt::format("Nek5000 runs a mesh with solid elements only on a power of two of ranks, not {}", settings.parts));
  }
  if (settings.imbalance > 0) {
    throw InputError(
        fmt::format("Nek5000 gives {} ranks equal shares: an imbalance needs a power of two", settings.parts));
  }
}

void write_nek_map(const Communicator& comm, const std::filesystem::path& path, const Adjacency& adjacency,
                   const std::vector<int>& part_of, int parts) {
  using Record = std::array<std::int32_t, 9>;
  const CornerNumbers corners = number_corners(comm, adjacency);
  Buffer<int> leaves(adjacency.size());
  for (const Region region : {Region::fluid, Region::solid})
    find_leaves(comm, adjacency, part_of, parts, region, leaves);

  std::string bytes = comm.rank() == 0 ? header_of(adjacency, corners.count) : "";
  const std::size_t header_bytes = bytes.size();
  const std::size_t record_bytes = sizeof(std::int32_t) * (1 + (1 << adjacency.dimension));
  const Slices slices{adjacency.global_elements, comm.size()};
  const std::size_t body_bytes = record_bytes * (slices.end(comm.rank()) - slices.begin(comm.rank()));
  bytes.reserve(header_bytes + body_bytes);
  plenum::partition::detail::touch_pages(bytes.data() + header_bytes, body_bytes);
  bytes.resize(header_bytes + body_bytes);
  const auto record_of = [&](int e) {
    Record record{leaves[e]};
    for (int c = 0; c < 1 << adjacency.dimension; ++c) record[1 + c] = corners.of[8 * e + c] + 1;
    return record;
  };
  send_to_slices(comm, adjacency, record_of, [&](int place, const Record& record) {
    std::memcpy(&bytes[header_bytes + place * record_bytes], record.data(), record_bytes);
  });
  write_in_turn(comm, path, bytes);
}

}  // namespace plenum::mesh
