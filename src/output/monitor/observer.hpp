// All the monitors and statistics of a run, for either solver.
#pragma once
#include <plenum/monitor/averages.hpp>
#include <plenum/monitor/heat_balance.hpp>

namespace plenum::monitor {

struct MonitorReadings {
  std::string name;
  physics::MonitorType type;
  /// With the whole name of each column as its part.
  Readings readings;
};

/// Finds the faults that need no flow: unknown boundaries and scalars, bad formulas, vectors of another dimension.
void check_observation(const physics::Observation& observation, const physics::FlowSettings& flow, int dimension,
                       const std::vector<std::string>& boundary_names);

/// An upper estimate of the memory that statistics take, for each node or cell of the grid.
std::int64_t statistics_bytes_per_point(const physics::Observation& observation, const physics::FlowSettings& flow,
                                        int dimension, bool is_cartesian);

/// Every call is collective, and none changes the flow.
class Observer {
 public:
  /// Make it once the flow, which must outlive it, is where the steps will start. Throws an InputError that names the
  /// monitor at fault.
  Observer(const Communicator& comm, const physics::Flow& flow, const std::vector<std::string>& boundary_names,
           const physics::Observation& observation);

  void after_step();
  /// The scalars have been replaced by their steady state.
  void after_settling();
  [[nodiscard]] std::vector<MonitorReadings> measure();
  /// Lines, profiles, mean fields and wall maps as they stand.
  void publish(Publisher& publisher);

  void save(physics::ArchiveWriter& archive) const;
  /// Returns the names of the averages that the archive has but that must start again.
  std::vector<std::string> resume(const physics::ArchiveReader& archive);

 private:
  struct Monitor {
    std::string name;
    physics::MonitorType type;
    Measure measure;
  };

  Measure make(const MonitorSettings& settings);
  void add_statistics();
  void add_wall_maps();
  void catch_up();

  const physics::Flow& flow_;
  Survey survey_;
  std::optional<physics::StatisticsSettings> statistics_;
  std::vector<Monitor> monitors_;
  std::vector<std::unique_ptr<HeatBalance>> balances_;
  std::vector<std::unique_ptr<Average>> averages_;
  std::int64_t refreshed_at_step_ = -1;
  double last_sample_time_;
};

}  // namespace plenum::monitor
