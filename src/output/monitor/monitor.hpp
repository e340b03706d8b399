// One named monitor, and the function that makes each type.
#pragma once
#include <plenum/monitor/survey.hpp>
#include <plenum/physics/monitor_settings.hpp>

namespace plenum::monitor {

using physics::MonitorSettings;

/// Its column is called after the monitor, with "_" and `part` added unless that is empty.
struct Reading {
  std::string part;
  double value = 0;
};
using Readings = std::vector<Reading>;

/// Collective, and gives every rank the same parts each time. A value that is not defined is NaN.
using Measure = std::function<Readings()>;

// All are collective, and throw an InputError if the flow lacks what they measure. The survey must outlive the result.
Measure volume_integral(Survey& survey, const MonitorSettings& settings);
Measure surface_integral(Survey& survey, const MonitorSettings& settings);
Measure flow_rate(Survey& survey, const MonitorSettings& settings);
Measure force(Survey& survey, const MonitorSettings& settings);
Measure pressure_drop(Survey& survey, const MonitorSettings& settings);
Measure friction_factor(Survey& survey, const MonitorSettings& settings);
Measure y_plus(Survey& survey, const MonitorSettings& settings);
Measure wall_heat_flux(Survey& survey, const MonitorSettings& settings);
Measure bulk_temperature(Survey& survey, const MonitorSettings& settings);
Measure nusselt(Survey& survey, const MonitorSettings& settings);
Measure peak_temperature(Survey& survey, const MonitorSettings& settings);

/// The place of a scalar in the flow's. Throws an InputError if there is none of that name.
int find_scalar(const physics::FlowSettings& flow, const std::string& name);

}  // namespace plenum::monitor
