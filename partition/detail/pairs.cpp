// Two neighbouring parts are a bisection of their union, and pairs with no part in common can go to separate threads.
#include <map>
#include <plenum/partition/detail/band.hpp>
#include <plenum/partition/detail/recursion.hpp>

namespace plenum::partition::detail {
namespace {

using Pair = std::array<int, 2>;

struct Contact {
  Pair parts;
  /// The vertices of the later part that touch the earlier one.
  std::vector<int> vertices;
  double weight = 0;
};

class PairRefiner {
 public:
  PairRefiner(const LocalGraph& graph, const Limits& limits, int parts, std::vector<int>& part_of)
      : graph_(graph), limits_(limits), part_of_(part_of), weights_(parts), sizes_(parts), places_(graph.size()) {
    for_each_row(graph.size(), [&](int v) { places_[v] = dropped; });
    for (int v = 0; v < graph.size(); ++v) count(v, 1);
  }

  void sweep() {
    for (const std::vector<Contact>& round : rounds()) {
      std::vector<std::vector<int>> moves(round.size());
      for_each_task(static_cast<int>(round.size()), [&](int i) { moves[i] = improve(round[i]); });
      for (std::size_t i = 0; i < round.size(); ++i) {
        for (const int v : moves[i]) {
          count(v, -1);
          part_of_[v] = round[i].parts[0] + round[i].parts[1] - part_of_[v];
          count(v, 1);
        }
      }
    }
  }

 private:
  void count(int v, int sign) {
    add(weights_[part_of_[v]], graph_.weights[v], sign);
    sizes_[part_of_[v]] += sign;
  }

  [[nodiscard]] std::vector<std::vector<int>> boundaries() const {
    std::vector<std::vector<int>> of_parts(sizes_.size());
    for (const int v : boundary_of(graph_, part_of_)) of_parts[part_of_[v]].push_back(v);
    return of_parts;
  }

  /// With those earlier parts that have a large enough share of this one's boundary.
  [[nodiscard]] std::vector<Contact> contacts_of(int own, const std::vector<int>& boundary) const {
    constexpr double least_share = 0.04;
    std::map<int, Contact> by_part;
    double total = 0;
    for (const int v : boundary) {
      for (const Edge& edge : graph_.row(v)) {
        const int other = part_of_[edge.to];
        if (other != own) total += edge.weight;
        if (other >= own) continue;
        Contact& contact = by_part[other];
        contact.parts = {other, own};
        contact.weight += edge.weight;
        contact.vertices.push_back(v);
      }
    }
    std::vector<Contact> contacts;
    for (auto& [other, contact] : by_part) {
      if (contact.weight > least_share * total && sizes_[own] + sizes_[other] > 2)
        contacts.push_back(std::move(contact));
    }
    return contacts;
  }

  /// In a round, no part comes twice.
  [[nodiscard]] std::vector<std::vector<Contact>> rounds() const {
    const std::vector<std::vector<int>> of_parts = boundaries();
    std::vector<std::vector<Contact>> contacts(of_parts.size());
    for_each_task(static_cast<int>(of_parts.size()), [&](int own) { contacts[own] = contacts_of(own, of_parts[own]); });
    std::vector<std::vector<Contact>> all;
    std::vector<std::vector<bool>> busy;
    for (std::vector<Contact>& some : contacts) {
      for (Contact& contact : some) {
        const auto [first, second] = contact.parts;
        std::size_t round = 0;
        while (round < all.size() && (busy[round][first] || busy[round][second])) ++round;
        if (round == all.size()) {
          all.emplace_back();
          busy.emplace_back(of_parts.size());
        }
        all[round].push_back(std::move(contact));
        busy[round][first] = busy[round][second] = true;
      }
    }
    return all;
  }

  /// The vertices that should go to the other part of the pair.
  std::vector<int> improve(const Contact& contact) {
    const Pair& pair = contact.parts;
    constexpr int steps = 2;
    const auto side_of = [&](int v) { return part_of_[v] == pair[1] ? 1 : part_of_[v] == pair[0] ? 0 : dropped; };
    std::vector<int> members = contact.vertices;
    const Band band = grow_band(graph_, side_of, {weights_[pair[0]], weights_[pair[1]]}, steps, members, places_);
    const Problem problem = band.problem(limits_.pair_window(weights_[pair[0]], weights_[pair[1]]));
    Sides sides = band.sides;
    const double violation = refine(problem, sides, Moves::any).violation;
    refine_by_flow(problem, sides);
    if (sides == band.sides) return {};
    if (violation >= problem.window.violation(weights_[pair[0]]) &&
        pieces_of(band.graph, sides).count > pieces_of(band.graph, band.sides).count) {
      sides = band.sides;
      refine(problem, sides, Moves::connected);
    }
    std::vector<int> moves;
    int first_size = sizes_[pair[0]];
    for (std::size_t k = 0; k < members.size(); ++k) {
      if (sides[k] != band.sides[k]) moves.push_back(members[k]);
      first_size += band.sides[k] - sides[k];
    }
    if (first_size == 0 || first_size == sizes_[pair[0]] + sizes_[pair[1]]) moves.clear();
    return moves;
  }

  const LocalGraph& graph_;
  const Limits& limits_;
  std::vector<int>& part_of_;
  std::vector<Weights> weights_;
  std::vector<int> sizes_;
  /// Each vertex's number in the band that is being made of its part.
  Buffer<int> places_;
};

}  // namespace

void refine_pairs(const LocalGraph& graph, int parts, const Limits& limits, std::vector<int>& part_of) {
  constexpr int sweeps = 2;
  PairRefiner refiner(graph, limits, parts, part_of);
  for (int sweep = 0; sweep < sweeps; ++sweep) refiner.sweep();
}

}  // namespace plenum::partition::detail
