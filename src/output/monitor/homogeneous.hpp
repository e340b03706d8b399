// Averages a field of the volume along straight directions, and leaves it on its grid. It works on the host.
#pragma once
#include <plenum/core/meeting.hpp>
#include <plenum/monitor/survey.hpp>

namespace plenum::monitor {

class Homogeneous {
 public:
  /// Throws an InputError unless the grid's points lie in rows along each marked axis. Collective.
  Homogeneous(Survey& survey, const std::array<bool, 3>& axes);

  /// Gives each site of the volume the weighted mean of those that differ from it only along the axes. Collective.
  [[nodiscard]] std::vector<double> average(std::vector<double> values) const;

 private:
  /// The other coordinates, rounded, and whether it is fluid.
  using Key = std::array<std::int64_t, 4>;

  /// Sums a value for each group over the ranks.
  [[nodiscard]] std::vector<double> total(std::vector<double> parts) const;
  void require_rows(const std::vector<double>& positions, double extent, int axis) const;

  Communicator comm_;
  Meeting meeting_;
  std::vector<double> weights_;
  std::vector<int> groups_;
  std::vector<Key> keys_;
  std::vector<double> group_weights_;
};

}  // namespace plenum::monitor
