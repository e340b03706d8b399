#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/mesh/detail/stars.hpp>
#include <unordered_map>

namespace plenum::mesh {
namespace {

using plenum::partition::detail::for_each_row;
using plenum::partition::detail::Runs;

/// Corner c of element e is 8 e + c.
using Star = std::vector<int>;

/// [axis][corner]: its place on the face across that axis.
constexpr std::array<std::array<std::uint8_t, 8>, 3> place_on_face{
    {{0, 0, 1, 1, 2, 2, 3, 3}, {0, 1, 0, 1, 2, 3, 2, 3}, {0, 1, 2, 3, 0, 1, 2, 3}}};

/// Calls visit(other) for the corners across the faces at this one, ghosts' too.
template <class Visit>
void for_each_across(const Adjacency& adjacency, int corner, const Visit& visit) {
  const Beyond* faces = &adjacency.beyond[(corner >> 3) * adjacency.faces_per_element()];
  for (int axis = 0; axis < adjacency.dimension; ++axis) {
    const Beyond& beyond = faces[2 * axis + (corner >> axis & 1)];
    if (beyond.element != Beyond::nothing) visit(8 * beyond.element + beyond.corners[place_on_face[axis][corner & 7]]);
  }
}

/// Calls visit(star, is_whole) once for each star of this rank with a corner in an element that is wanted(e), from the
/// call whose run of elements has the first such. A star is not whole if it goes on in another rank.
template <class Wanted, class Visit>
void for_each_star(const Adjacency& adjacency, int begin, int end, const Wanted& wanted, const Visit& visit) {
  std::vector<std::uint8_t> seen(end - begin);
  Star star;
  bool is_whole = true;
  bool is_ours = true;
  const auto reach = [&](int corner) {
    const int e = corner >> 3;
    if (e >= begin && e < end) {
      if ((seen[e - begin] >> (corner & 7) & 1) != 0) return;
      seen[e - begin] |= 1 << (corner & 7);
    } else if (e >= adjacency.size()) {
      is_whole = false;
      return;
    } else {
      if (std::find(star.begin(), star.end(), corner) != star.end()) return;
      is_ours = is_ours && (e >= end || !wanted(e));
    }
    star.push_back(corner);
  };
  for (int e = begin; e < end; ++e) {
    for (int c = wanted(e) ? 0 : 8; c < 1 << adjacency.dimension; ++c) {
      if ((seen[e - begin] >> c & 1) != 0) continue;
      star.clear();
      is_whole = is_ours = true;
      reach(8 * e + c);
      // NOLINTNEXTLINE(modernize-loop-convert): the star grows.
      for (std::size_t k = 0; k < star.size(); ++k) for_each_across(adjacency, star[k], reach);
      if (is_ours) visit(star, is_whole);
    }
  }
}

Runs runs_of(const Adjacency& adjacency) { return {adjacency.size(), 32768}; }

/// This rank's pieces of the stars that span ranks.
class SplitStars {
 public:
  SplitStars(const Communicator& comm, const Adjacency& adjacency, std::vector<std::vector<Star>> of_runs)
      : comm_(comm) {
    for (std::vector<Star>& some : of_runs) std::move(some.begin(), some.end(), std::back_inserter(pieces));
    std::unordered_map<int, int> piece_at;
    Mail<int> corners;
    for (int piece = 0; piece < static_cast<int>(pieces.size()); ++piece) {
      for (const int corner : pieces[piece]) {
        for_each_across(adjacency, corner, [&](int other) {
          if (other >> 3 < adjacency.size()) return;
          const Place& place = adjacency.ghosts[(other >> 3) - adjacency.size()];
          piece_at[corner] = piece;
          senders_[place.rank].push_back(piece);
          corners[place.rank].push_back(8 * place.row + (other & 7));
        });
      }
    }
    for (const int corner : deliver_joined(comm, corners)) receivers_.push_back(piece_at.at(corner));
    std::vector<GlobalIndex> own(pieces.size());
    std::iota(own.begin(), own.end(), first_label());
    labels = least(std::move(own));
  }

  /// Whether this piece speaks for its star.
  [[nodiscard]] bool leads(std::size_t piece) const {
    return labels[piece] == first_label() + static_cast<GlobalIndex>(piece);
  }
  [[nodiscard]] int leading_rank(std::size_t piece) const { return static_cast<int>(labels[piece] >> 32); }

  /// For each piece, the least value of its star.
  [[nodiscard]] std::vector<GlobalIndex> least(std::vector<GlobalIndex> values) const {
    for (bool changed = true; changed; changed = comm_.max(changed)) {
      Mail<GlobalIndex> mail;
      for (const auto& [to, sent] : senders_) mail[to] = plenum::partition::detail::project(values, sent);
      changed = false;
      auto piece = receivers_.begin();
      for (const GlobalIndex offered : deliver_joined(comm_, mail)) {
        GlobalIndex& value = values[*piece++];
        changed = changed || offered < value;
        value = std::min(value, offered);
      }
    }
    return values;
  }

  std::vector<Star> pieces;
  /// The same for the pieces of one star.
  std::vector<GlobalIndex> labels;

 private:
  [[nodiscard]] GlobalIndex first_label() const { return GlobalIndex{comm_.rank()} << 32; }

  const Communicator& comm_;
  /// The piece at each end of the links between ranks.
  Mail<int> senders_;
  std::vector<int> receivers_;
};

struct Member {
  GlobalIndex star;
  int part;
  GlobalIndex element;

  [[nodiscard]] auto tied() const { return std::tie(star, part, element); }
};

// Adds the stars of these members. An element that spans a periodic direction is listed twice, and counts once.
void tally(std::vector<Member>& members, Sharing& sharing) {
  std::sort(members.begin(), members.end(), [](const Member& a, const Member& b) { return a.tied() < b.tied(); });
  int in_star = 0;
  int in_earlier_parts = 0;
  for (std::size_t k = 0; k < members.size(); ++k) {
    if (k == 0 || members[k].star != members[k - 1].star) {
      in_star = in_earlier_parts = 0;
    } else if (members[k].part != members[k - 1].part) {
      sharing.nodes += in_earlier_parts == 0 ? 1 : 0;
      in_earlier_parts = in_star;
    } else if (members[k].element == members[k - 1].element) {
      continue;
    }
    sharing.cut += in_earlier_parts;
    ++in_star;
  }
}

}  // namespace

Sharing count_sharing(const Communicator& comm, const Adjacency& adjacency, const std::vector<int>& part_of) {
  const int sides = adjacency.faces_per_element();
  Buffer<std::uint8_t> at_border(adjacency.size());
  for_each_row(adjacency.size(), [&](int e) {
    at_border[e] = std::any_of(&adjacency.beyond[e * sides], &adjacency.beyond[e * sides] + sides, [&](Beyond face) {
      return face.element >= adjacency.size() || (face.element >= 0 && part_of[face.element] != part_of[e]);
    });
  });
  const auto list = [&](const Star& star, GlobalIndex label, std::vector<Member>& members) {
    for (const int corner : star) members.push_back({label, part_of[corner >> 3], adjacency.numbers[corner >> 3]});
  };
  const Runs runs = runs_of(adjacency);
  std::vector<Sharing> sums(runs.count() + 1);
  std::vector<std::vector<Star>> unfinished(runs.count());
  runs.for_each([&](int run, int begin, int end) {
    Sharing sum;
    std::vector<Member> members;
    const auto count = [&](const Star& star, bool is_whole) {
      const auto is_elsewhere = [&](int corner) { return part_of[corner >> 3] != part_of[star[0] >> 3]; };
      if (!is_whole) return unfinished[run].push_back(star);
      if (std::none_of(star.begin(), star.end(), is_elsewhere)) return;
      members.clear();
      list(star, 0, members);
      tally(members, sum);
    };
    for_each_star(
        adjacency, begin, end, [&](int e) { return at_border[e] != 0; }, count);
    sums[run] = sum;
  });
  const SplitStars split(comm, adjacency, std::move(unfinished));
  Mail<Member> mail;
  for (std::size_t k = 0; k < split.pieces.size(); ++k)
    list(split.pieces[k], split.labels[k], mail[split.leading_rank(k)]);
  std::vector<Member> members = deliver_joined(comm, mail);
  tally(members, sums.back());
  Sharing total;
  for (const Sharing& sum : sums) total = {total.cut + sum.cut, total.nodes + sum.nodes};
  return {comm.sum(total.cut), comm.sum(total.nodes)};
}

CornerNumbers number_corners(const Communicator& comm, const Adjacency& adjacency) {
  CornerNumbers numbers{Buffer<int>(8 * adjacency.numbers.size()), 0};
  // The first corner of each corner's star. That one has the complement of the star's place in its run.
  Buffer<int> firsts(numbers.of.size());
  const Runs runs = runs_of(adjacency);
  std::vector<GlobalIndex> starts(runs.count() + 1);
  std::vector<std::vector<Star>> unfinished(runs.count());
  runs.for_each([&](int run, int begin, int end) {
    int count = 0;
    const auto label = [&](const Star& star, bool is_whole) {
      for (const int corner : star) firsts[corner] = star[0];
      firsts[star[0]] = is_whole ? ~count++ : ~0;
      if (!is_whole) unfinished[run].push_back(star);
    };
    for_each_star(
        adjacency, begin, end, [](int /*e*/) { return true; }, label);
    starts[run + 1] = count;
  });
  const SplitStars split(comm, adjacency, std::move(unfinished));
  std::vector<GlobalIndex> of_pieces(split.pieces.size(), std::numeric_limits<GlobalIndex>::max());
  for (std::size_t k = 0; k < of_pieces.size(); ++k) {
    if (split.leads(k)) of_pieces[k] = starts[0]++;
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const GlobalIndex before = comm.sum_before(starts.back());
  numbers.count = comm.sum(starts.back());
  if (numbers.count >= std::numeric_limits<int>::max()) {
    throw InputError(fmt::format("the mesh's {} corner nodes are too many for numbers of 32 bits", numbers.count));
  }
  runs.for_each([&](int /*run*/, int begin, int end) {
    for (int e = begin; e < end; ++e) {
      for (int corner = 8 * e; corner < 8 * e + (1 << adjacency.dimension); ++corner) {
        const int first = firsts[corner] < 0 ? corner : firsts[corner];
        numbers.of[corner] = static_cast<int>(before + starts[(first >> 3) / runs.length] + ~firsts[first]);
      }
    }
  });
  for (std::size_t k = 0; k < of_pieces.size(); ++k) of_pieces[k] += split.leads(k) ? before : 0;
  of_pieces = split.least(std::move(of_pieces));
  for (std::size_t k = 0; k < of_pieces.size(); ++k) {
    for (const int corner : split.pieces[k]) numbers.of[corner] = static_cast<int>(of_pieces[k]);
  }
  return numbers;
}

}  // namespace plenum::mesh
