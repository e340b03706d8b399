#include <cmath>
#include <plenum/partition/detail/balance.hpp>

namespace plenum::partition::detail {
namespace {

std::int64_t round_down(double value) { return static_cast<std::int64_t>(std::floor(value)); }
std::int64_t round_up(double value) { return static_cast<std::int64_t>(std::ceil(value)); }

// The share of a side's room that this bisection may use up. The rest is kept for the later ones.
double share_of_room(int parts) { return 1 / (1 + 0.5 * std::log2(parts)); }

}  // namespace

Window Window::widened(const Weights& heaviest) const {
  Window wider = *this;
  for (int c = 0; c < 2; ++c) {
    const std::int64_t margin = std::max<std::int64_t>(0, heaviest[c] - (high[c] - low[c]) / 2);
    wider.low[c] -= margin;
    wider.high[c] += margin;
  }
  return wider;
}

Limits::Limits(const Weights& total, const Weights& heaviest, const Settings& settings) {
  // A light part delays nobody, so it may stray further than a heavy one.
  constexpr double shortfall_per_excess = 3;
  for (int c = 0; c < 2; ++c) {
    const auto whole = static_cast<double>(total[c]);
    const double mean = whole / settings.parts;
    const bool tight = settings.imbalance == 0;
    const double excess = tight ? static_cast<double>(heaviest[c]) / 2 : settings.imbalance * mean;
    const double shortfall = tight ? excess : shortfall_per_excess * excess;
    most[c] = std::max(round_up(mean), round_down(std::min(whole, mean + excess)));
    least[c] = std::min(round_down(mean), round_up(std::max(mean / 2, mean - shortfall)));
  }
  counted = settings.imbalance == 0 && std::max(heaviest[0], heaviest[1]) == 1;
  larger_last = counted && total[1] == 0 && (settings.parts & (settings.parts - 1)) != 0;
}

Window Limits::window(const Weights& total, int parts) const {
  const std::array<int, 2> count{parts / 2, parts - parts / 2};
  Window window;
  window.fraction = static_cast<double>(count[0]) / parts;
  for (int c = 0; c < 2; ++c) {
    const auto whole = static_cast<double>(total[c]);
    const double mean = whole / parts;
    const auto room = [&](int side, double each) {
      return counted ? 0 : std::max(0.0, each) * count[side] * share_of_room(count[side]);
    };
    const double above = static_cast<double>(most[c]) - mean;
    const double below = mean - static_cast<double>(least[c]);
    const double target = whole * count[0] / parts;
    constexpr double round_off = 1e-6;
    window.low[c] =
        std::min(round_down(target), round_up(target - std::min(room(0, below), room(1, above)) - round_off));
    window.high[c] =
        std::max(round_up(target), round_down(target + std::min(room(0, above), room(1, below)) + round_off));
    if (larger_last) {
      window.low[c] = total[c] / parts * count[0] + std::max<std::int64_t>(0, total[c] % parts - count[1]);
      window.high[c] = window.low[c];
    }
    window.scale[c] = total[c] > 0 ? 1 / whole : 0;
  }
  return window;
}

Window Limits::pair_window(const Weights& first, const Weights& second) const {
  Window both = window({first[0] + second[0], first[1] + second[1]}, 2);
  for (int c = 0; c < 2; ++c) {
    if (counted && std::abs(first[c] - second[c]) <= 1) both.low[c] = both.high[c] = first[c];
  }
  return both;
}

std::array<PartRange, 2> PartRange::split(std::int64_t vertices_0, std::int64_t vertices_1) const {
  const auto lower = static_cast<int>(std::clamp<std::int64_t>(count / 2, count - vertices_1, vertices_0));
  return {PartRange{first, lower}, PartRange{first + lower, count - lower}};
}

Weights weight_of_side_0(const LocalGraph& graph, const Sides& sides) {
  return sum_weights(graph.size(), [&](int v) {
    const std::int64_t share = 1 - sides[v];
    return Weights{share * graph.weights[v][0], share * graph.weights[v][1]};
  });
}

// A search for the threshold needs only sums, where sorting would need the values in one place.
Sides split_at_median(const LocalGraph& graph, const Team& team, const std::vector<double>& values,
                      const Window& window) {
  std::vector<double> shares(graph.size());
  double squares = 0;
  for (int v = 0; v < graph.size(); ++v) {
    shares[v] = window.scaled(graph.weights[v]);
    squares += values[v] * values[v];
  }
  const double target = window.fraction * team.sum(window.scaled(graph.total())) * (1 + 1e-10);
  double above = 2 * std::sqrt(team.sum(squares));
  double below = -above;
  const int halvings = 6 + 2 * static_cast<int>(std::log2(team.sum(graph.size())));
  for (int halving = 0; halving < halvings; ++halving) {
    const double middle = (below + above) / 2;
    double share = 0;
    for (int v = 0; v < graph.size(); ++v) share += values[v] < middle ? shares[v] : 0;
    (team.sum(share) <= target ? below : above) = middle;
  }
  Sides sides(graph.size());
  for (int v = 0; v < graph.size(); ++v) sides[v] = values[v] < below ? 0 : 1;
  return sides;
}

}  // namespace plenum::partition::detail
