// What a history of values says about their mean and their oscillation.
#pragma once
#include <vector>

namespace plenum::monitor {

/// Whatever the history is too short for is NaN.
struct SeriesSummary {
  /// Weighted by time.
  double mean;
  /// Half the width of its 95% interval.
  double confidence;
  /// Of the departure from the mean.
  double rms;
  double min;
  double max;
  /// Of the highest peak of the spectrum; NaN if that has fewer than two periods in the history.
  double frequency;
};

/// Times rise, and need not be evenly spaced. Values that are not finite are left out.
SeriesSummary summarise_series(const std::vector<double>& all_times, const std::vector<double>& all_values);

/// The 97.5% point of Student's distribution; NaN for less than one degree of freedom.
double student_quantile(double degrees);

}  // namespace plenum::monitor
