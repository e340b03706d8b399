#include <fmt/core.h>

#include <cmath>
#include <plenum/core/split_mix.hpp>
#include <plenum/monitor/homogeneous.hpp>

namespace plenum::monitor {
namespace {

/// Of the grid's extent: coordinates this close count as one.
constexpr double resolution = 1e-6;

double extent_of(const Communicator& comm, const std::vector<double>& positions, const std::vector<double>& weights) {
  double ends[2] = {-HUGE_VAL, -HUGE_VAL};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    if (weights[i] == 0) continue;
    ends[0] = std::max(ends[0], -positions[i]);
    ends[1] = std::max(ends[1], positions[i]);
  }
  comm.reduce(Reduction::max, ends, 2);
  return ends[0] + ends[1];
}

}  // namespace

Homogeneous::Homogeneous(Survey& survey, const std::array<bool, 3>& axes) : comm_(survey.comm()), meeting_(comm_) {
  const Where volume = survey.volume(Region::all);
  weights_ = survey.on_host(volume, Quantity{Quantity::weight});
  std::vector<double> fluid_weights = survey.on_host(survey.volume(Region::fluid), Quantity{Quantity::weight});
  fluid_weights.resize(weights_.size());
  std::array<std::vector<double>, 3> positions;
  Vector3 extents{};
  for (int a = 0; a < survey.dimension(); ++a) {
    positions[a] = survey.on_host(volume, Quantity{Quantity::position, a});
    extents[a] = extent_of(comm_, positions[a], weights_);
  }
  std::map<Key, int> numbers;
  groups_.reserve(weights_.size());
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    Key key{0, 0, 0, fluid_weights[i] > 0 ? 1 : 0};
    for (int a = 0; a < survey.dimension(); ++a) {
      // The shift keeps round coordinates away from the edges of the bins.
      if (!axes[a] && extents[a] > 0)
        key[a] = std::llround(positions[a][i] / (resolution * extents[a]) + std::exp(-1.0));
    }
    const auto [entry, is_new] = numbers.try_emplace(key, static_cast<int>(keys_.size()));
    if (is_new) keys_.push_back(key);
    groups_.push_back(entry->second);
  }
  group_weights_.resize(keys_.size());
  for (std::size_t i = 0; i < weights_.size(); ++i) group_weights_[groups_[i]] += weights_[i];
  group_weights_ = total(group_weights_);
  for (int a = 0; a < survey.dimension(); ++a) {
    if (axes[a]) require_rows(positions[a], extents[a], a);
  }
}

// The middle of a whole row is that of all the others.
void Homogeneous::require_rows(const std::vector<double>& positions, double extent, int axis) const {
  const std::vector<double> middles = average(positions);
  if (extent_of(comm_, middles, weights_) <= 0.01 * extent) return;
  throw InputError(
      fmt::format("statistics.homogeneous: the mesh is not the same all along {0}, so there are no rows of points "
                  "along {0} to average",
                  "xyz"[axis]));
}

std::vector<double> Homogeneous::total(std::vector<double> parts) const {
  if (comm_.size() == 1) return parts;
  std::map<Key, double> sums;
  for (std::size_t group = 0; group < keys_.size(); ++group) sums[keys_[group]] = parts[group];
  const auto ranks_for = [&](std::size_t stage, const Key& key) {
    std::uint64_t hash = stage;
    for (const std::int64_t entry : key) hash = split_mix(hash + entry + split_mix_step);
    return static_cast<int>(hash % meeting_.stages()[stage].count());
  };
  meeting_.hold(
      sums, ranks_for, [](double& sum, double part) { sum += part; },
      [](const Key& /*key*/, double sum) { return sum; });
  for (std::size_t group = 0; group < keys_.size(); ++group) parts[group] = sums[keys_[group]];
  return parts;
}

std::vector<double> Homogeneous::average(std::vector<double> values) const {
  std::vector<double> sums(keys_.size());
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    if (weights_[i] > 0) sums[groups_[i]] += weights_[i] * values[i];
  }
  sums = total(std::move(sums));
  for (std::size_t i = 0; i < groups_.size(); ++i) {
    if (weights_[i] > 0) values[i] = sums[groups_[i]] / group_weights_[groups_[i]];
  }
  return values;
}

}  // namespace plenum::monitor
