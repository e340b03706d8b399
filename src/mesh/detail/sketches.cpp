#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/mesh/detail/faces.hpp>
#include <plenum/mesh/detail/sketches.hpp>
#include <plenum/partition/detail/local_graph.hpp>

namespace plenum::mesh {
namespace {

using plenum::partition::detail::for_each_row;
using plenum::partition::detail::Runs;
using plenum::partition::detail::scramble;

constexpr int key_bits = 60;

struct Survey {
  Bounds centres;
  /// Summed over the elements.
  Vector widths{};
  double shortest_edge = infinity;
};

// The runs are fixed, so that the threads have no effect on the sums.
Survey survey(const Communicator& comm, const Source& source, Buffer<Vector>& centres) {
  const Runs runs{static_cast<int>(source.slice.size()), 16384};
  std::vector<Survey> of_runs(runs.count());
  comm.agree([&] {
    runs.for_each([&](int run, int begin, int end) {
      Survey seen;
      for (int e = begin; e < end; ++e) {
        const Element& element = source.slice[e];
        Bounds bounds;
        for (int c = 0; c < 1 << source.dimension; ++c) bounds.include(element.corners[c]);
        seen.centres.include(centres[e] = bounds.centre());
        seen.widths = seen.widths + bounds.extent();
        const double shortest = edge_range(element.corners.data(), source.dimension).first;
        if (shortest == 0) throw InputError(fmt::format("element {} has an edge of no length", element.number + 1));
        seen.shortest_edge = std::min(seen.shortest_edge, shortest);
      }
      of_runs[run] = seen;
    });
  });
  Survey all;
  for (const Survey& seen : of_runs) {
    all.centres.include(seen.centres.lower);
    all.centres.include(seen.centres.upper);
    all.widths = all.widths + seen.widths;
    all.shortest_edge = std::min(all.shortest_edge, seen.shortest_edge);
  }
  all.centres.include_other_ranks(comm);
  comm.reduce(Reduction::sum, all.widths.data(), 3);
  all.shortest_edge = comm.min(all.shortest_edge);
  return all;
}

class MortonCurve {
 public:
  /// Each bit of a key halves the axis along which the cells then hold the most elements.
  explicit MortonCurve(const Survey& survey) : centres_(survey.centres) {
    Vector lengths{};
    for (int axis = 0; axis < 3; ++axis) {
      const double length = centres_.extent()[axis] / survey.widths[axis];
      if (std::isfinite(length)) lengths[axis] = length;
    }
    std::array<int, 3> used{};
    for (int bit = key_bits - 1; bit >= 0; --bit) {
      const auto axis = std::max_element(lengths.begin(), lengths.end()) - lengths.begin();
      const int from = 31 - used[axis]++;
      lengths[axis] = from == 0 ? -1 : lengths[axis] / 2;
      for (std::uint64_t byte = 0; byte < 256; ++byte) spread_[axis][from / 8][byte] |= (byte >> from % 8 & 1U) << bit;
    }
  }

  [[nodiscard]] std::uint64_t key(const Vector& centre) const {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double fraction = (centre[axis] - centres_.lower[axis]) / (centres_.upper[axis] - centres_.lower[axis]);
      const auto step = static_cast<std::uint32_t>(fraction > 0 ? fraction * 4294967290.0 : 0);
      for (int byte = 0; byte < 4; ++byte) key |= spread_[axis][byte][step >> 8 * byte & 255U];
    }
    return key;
  }

 private:
  Bounds centres_;
  /// [axis][which byte of the coordinate][its value]: those bits in their places in a key.
  std::array<std::array<std::array<std::uint64_t, 256>, 4>, 3> spread_{};
};

struct Keyed {
  std::uint64_t key;
  int index;

  bool operator<(const Keyed& other) const { return key < other.key || (key == other.key && index < other.index); }
};

// The leading bits pick a bucket, and threads sort the buckets.
template <class KeyOf>
Buffer<Keyed> sort_by_key(int count, const KeyOf& key_of) {
  constexpr int bucket_bits = 16;
  constexpr int shift = key_bits - bucket_bits;
  Buffer<std::uint64_t> keys(count);
  for_each_row(count, [&](int i) { keys[i] = key_of(i); });
  std::vector<int> begins((1 << bucket_bits) + 1);
  for (const std::uint64_t key : keys) ++begins[key >> shift];
  std::partial_sum(begins.begin(), begins.end(), begins.begin());
  Buffer<Keyed> sorted(count);
  Runs::for_threads(1 << bucket_bits).for_each([&](int /*run*/, int begin, int end) {
    const int last = begins[end - 1];
    for (int i = 0; i < count; ++i) {
      const auto bucket = static_cast<int>(keys[i] >> shift);
      if (bucket >= begin && bucket < end) sorted[--begins[bucket]] = {keys[i], i};
    }
    for (int bucket = begin; bucket < end; ++bucket)
      std::sort(sorted.begin() + begins[bucket], sorted.begin() + (bucket + 1 < end ? begins[bucket + 1] : last));
  });
  return sorted;
}

// Where this rank's sorted elements divide, so that all ranks get like shares of the curve. One more than the ranks.
std::vector<int> divisions(const Communicator& comm, const Buffer<Keyed>& sorted, GlobalIndex total) {
  const Slices slices{total, comm.size()};
  const auto count_below = [&](std::uint64_t key) {
    return static_cast<int>(std::lower_bound(sorted.begin(), sorted.end(), Keyed{key, 0}) - sorted.begin());
  };
  std::vector<std::uint64_t> borders(comm.size());
  std::vector<GlobalIndex> below(comm.size());
  for (std::uint64_t bit = std::uint64_t{1} << (key_bits - 1); bit > 0; bit /= 2) {
    for (int rank = 0; rank < comm.size(); ++rank) below[rank] = count_below(borders[rank] + bit);
    comm.reduce(Reduction::sum, below.data(), comm.size());
    for (int rank = 0; rank < comm.size(); ++rank) borders[rank] += below[rank] <= slices.begin(rank) ? bit : 0;
  }
  std::vector<int> begins(comm.size() + 1, static_cast<int>(sorted.size()));
  std::transform(borders.begin(), borders.end(), begins.begin(), count_below);
  return begins;
}

Sketch sketch_of(const Element& element, std::uint64_t key, double cells_per_length) {
  // The sum keeps no fraction, and has the whole number in its low bits. The offset keeps round sizes off the borders.
  constexpr double rounder = 0x1.8p52;
  constexpr std::array<std::uint64_t, 3> mixers{0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93};
  Sketch sketch{key, element.number, element.region == Region::solid, {}};
  for (int c = 0; c < 8; ++c) {
    std::uint64_t sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double cell = (element.corners[c][axis] * cells_per_length + 0.1817) + rounder;
      std::uint64_t bits = 0;
      std::memcpy(&bits, &cell, sizeof bits);
      sum += bits * mixers[axis];
    }
    sketch.corners[c] = scramble(sum);
  }
  return sketch;
}

}  // namespace

Sketches::Sketches(const Communicator& comm, const Source& source) {
  const auto held = static_cast<int>(source.slice.size());
  Buffer<Vector> centres(held);
  const Survey seen = survey(comm, source, centres);
  const MortonCurve curve(seen);
  const Buffer<Keyed> sorted = sort_by_key(held, [&](int e) { return curve.key(centres[e]); });
  centres = Buffer<Vector>();
  const std::vector<int> begins = divisions(comm, sorted, source.global_elements);

  const double cells_per_length = 10 / seen.shortest_edge;
  const auto draw = [&](int rank, auto& sketches) {
    const int count = begins[rank + 1] - begins[rank];
    sketches.reserve(count);
    plenum::partition::detail::prefer_large_pages(sketches.data(), count * sizeof(Sketch));
    sketches.resize(count);
    for_each_row(count, [&, first = sorted.data() + begins[rank]](int i) {
      constexpr int ahead = 12;
      const Element& coming = source.slice[first[std::min(i + ahead, count - 1)].index];
      for (const void* line :
           {static_cast<const void*>(&coming), static_cast<const void*>(&coming.corners[2]),
            static_cast<const void*>(&coming.corners[4][2]), static_cast<const void*>(&coming.corners[7][1])})
        __builtin_prefetch(line);
      sketches[i] = sketch_of(source.slice[first[i].index], first[i].key, cells_per_length);
    });
  };
  Mail<Sketch> mail;
  for (int rank = 0; rank < comm.size(); ++rank) {
    if (rank != comm.rank() && begins[rank + 1] > begins[rank]) draw(rank, mail[rank]);
  }
  received_ = comm.deliver(mail);
  mail.clear();
  draw(comm.rank(), kept_);

  order_.resize(kept_.size());
  for_each_row(size(), [&](int e) { order_[e] = &kept_[e]; });
  if (received_.empty()) return;
  for (const auto& [from, sketches] : received_) {
    for (const Sketch& sketch : sketches) order_.push_back(&sketch);
  }
  const Buffer<const Sketch*> unsorted = order_;
  const Buffer<Keyed> merged = sort_by_key(size(), [&](int e) { return unsorted[e]->key; });
  for_each_row(size(), [&](int e) { order_[e] = unsorted[merged[e].index]; });
}

}  // namespace plenum::mesh
