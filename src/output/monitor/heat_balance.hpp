// Where the heat goes, in the fluid and in the solids that conduct it.
#pragma once
#include <plenum/monitor/monitor.hpp>

namespace plenum::monitor {

/// Every call is collective.
class HeatBalance {
 public:
  HeatBalance(Survey& survey, const MonitorSettings& settings);

  /// Notes the heat that the domain holds. Due after every step.
  void after_step();
  /// The scalar has been replaced by its steady state.
  void after_settling();
  [[nodiscard]] Readings measure() const;

  void save(physics::ArchiveWriter& archive) const;
  void resume(const physics::ArchiveReader& archive);

 private:
  [[nodiscard]] double storage() const;
  [[nodiscard]] double advection() const;
  /// This rank's integral of capacity times the change of the scalar since the last call.
  double gain();

  Survey& survey_;
  std::string name_;
  int scalar_;
  Factor value_;
  Factor capacity_;
  Factor outward_velocity_;
  Where volume_;
  Where fluid_;
  std::vector<Where> boundaries_;
  Where openings_;
  bool capacity_varies_ = false;
  bool is_settled_ = false;
  // The last few times, and the heat that was held at each.
  std::vector<double> times_;
  std::vector<double> contents_;
  // Only if the capacity varies.
  Buffer last_value_;
  Buffer last_capacity_;
};

}  // namespace plenum::monitor
