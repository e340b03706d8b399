// The solved variables at points, and along lines.
#pragma once
#include <plenum/monitor/averages.hpp>
#include <plenum/monitor/monitor.hpp>

namespace plenum::monitor {

/// Every rank gives the same points, and gets all values. Every call is collective.
class PointValues {
 public:
  PointValues(const Survey& survey, const std::vector<Vector3>& points);

  [[nodiscard]] std::vector<double> read(Quantity quantity) const;

 private:
  Communicator comm_;
  std::unique_ptr<physics::Probes> probes_;
  Buffer values_;
};

Measure probe(Survey& survey, const MonitorSettings& settings);

class Line final : public Average {
 public:
  Line(const Survey& survey, const MonitorSettings& settings);

  /// The extremes of each variable along the line.
  [[nodiscard]] Readings measure() const;
  void sample(double duration) override;
  void publish(Publisher& publisher) override;
  void save(physics::ArchiveWriter& archive) const override;
  bool resume(const physics::ArchiveReader& archive, double start) override;

 private:
  const Survey& survey_;
  std::vector<Vector3> points_;
  PointValues values_;
  Moments moments_;
  RunningMeans means_;
};

}  // namespace plenum::monitor
