#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <numeric>
#include <plenum/monitor/history.hpp>
#include <plenum/monitor/running_means.hpp>
#include <random>

namespace plenum::monitor {
namespace {

// Noise of mean 5 and variance 1, in which neighbours have this correlation.
std::vector<double> correlated_noise(int count, double correlation, std::mt19937& random) {
  std::normal_distribution<double> normal;
  std::vector<double> values;
  double value = normal(random);
  for (int k = 0; k < count; ++k) {
    value = correlation * value + std::sqrt(1 - correlation * correlation) * normal(random);
    values.push_back(5 + value);
  }
  return values;
}

// Half the width of the interval that a long stretch of it has in theory.
double true_interval(int count, double correlation) {
  return 1.96 * std::sqrt((1 + correlation) / (1 - correlation) / count);
}

TEST(Series, StudentQuantilesMatchTheTables) {
  for (const auto& [degrees, value] : {std::pair{1, 12.706}, {2, 4.303}, {5, 2.571}, {10, 2.228}, {100, 1.984}})
    EXPECT_NEAR(student_quantile(degrees), value, 0.003 * value);
}

TEST(Series, IntervalsCoverTheMeanOfCorrelatedNoise) {
  constexpr int trials = 200;
  std::mt19937 random(1);
  std::vector<double> times(500);
  std::iota(times.begin(), times.end(), 0);
  for (const double correlation : {0.0, 0.9}) {
    int covered = 0;
    double width = 0;
    for (int trial = 0; trial < trials; ++trial) {
      const SeriesSummary summary = summarise_series(times, correlated_noise(500, correlation, random));
      covered += std::abs(summary.mean - 5) < summary.confidence ? 1 : 0;
      width += summary.confidence / trials;
    }
    EXPECT_NEAR(covered, 0.95 * trials, 0.045 * trials);
    EXPECT_NEAR(width / true_interval(500, correlation), 1.15, 0.2);
  }
}

TEST(Series, RunningIntervalsCoverTheMeanOfCorrelatedNoise) {
  constexpr int trials = 400;
  constexpr int count = 1500;
  std::mt19937 random(2);
  std::vector<std::vector<double>> samples(count);
  for (int trial = 0; trial < trials; ++trial) {
    const std::vector<double> noise = correlated_noise(count, 0.9, random);
    for (int k = 0; k < count; ++k) samples[k].push_back(noise[k]);
  }
  RunningMeans means("noise", "", trials, 1, 1);
  for (int k = 0; k < count; ++k) means.add_sample(0.1 * k, 0.1, {samples[k]});
  const std::vector<double> mean = means.mean(0);
  const std::vector<double> interval = means.confidence(0);
  int covered = 0;
  for (int trial = 0; trial < trials; ++trial) covered += std::abs(mean[trial] - 5) < interval[trial] ? 1 : 0;
  EXPECT_NEAR(covered, 0.95 * trials, 0.035 * trials);
  EXPECT_NEAR(std::accumulate(interval.begin(), interval.end(), 0.0) / trials / true_interval(count, 0.9), 1.05, 0.15);
}

TEST(Series, FindsMeanAndFrequencyAtUnevenTimes) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> unit;
  for (int trial = 0; trial < 10; ++trial) {
    const double frequency = 1 + 3 * unit(random);
    const double phase = 6 * unit(random);
    std::vector<double> times;
    std::vector<double> values;
    for (int k = 0; k <= 800; ++k) {
      const double share = k / 800.0;
      times.push_back(3 + (share + share * share) / 2 * 7 / frequency);
      const double angle = 2 * std::acos(-1.0) * frequency * times.back() + phase;
      values.push_back(600 + std::sin(angle) + 0.3 * std::cos(2 * angle));
    }
    const SeriesSummary summary = summarise_series(times, values);
    EXPECT_NEAR(summary.frequency, frequency, 3e-4 * frequency);
    EXPECT_NEAR(summary.mean, 600, 1e-4);
    EXPECT_NEAR(summary.rms, std::sqrt(1.09 / 2), 1e-4);
    EXPECT_NEAR(summary.min, 598.7, 2e-3);
  }
}

TEST(Series, ClaimsNothingThatTheHistoryCannotShow) {
  const double nan = std::nan("");
  EXPECT_TRUE(std::isnan(summarise_series({0, 1}, {nan, nan}).mean));
  const SeriesSummary single = summarise_series({0, 1}, {nan, 2});
  EXPECT_EQ(single.mean, 2);
  EXPECT_TRUE(std::isnan(single.confidence));
  const std::vector<double> times{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  const SeriesSummary level = summarise_series(times, std::vector<double>(10, 0.1));
  EXPECT_EQ(level.confidence, 0);
  EXPECT_TRUE(std::isnan(level.frequency));
  EXPECT_TRUE(std::isnan(summarise_series(times, times).frequency));
}

TEST(Series, HistoryReadsAFileThatASpreadsheetSaved) {
  const std::filesystem::path file = testing::TempDir() + "plenum_history_" + std::to_string(getpid());
  std::ofstream(file) << "\xEF\xBB\xBFstep,\"time\",lift\r\n0,0,nan\r\n\r\n1,1,2\r\n2,2, 4\r\n3,4,4e0\r\n4,5";
  const History history = summarise_history(file, 0.5);
  std::filesystem::remove(file);
  EXPECT_EQ(history.rows, 3);
  ASSERT_EQ(history.columns.size(), 1U);
  EXPECT_EQ(history.columns[0].name, "lift");
  EXPECT_DOUBLE_EQ(history.columns[0].series.mean, 11.0 / 3);
}

}  // namespace
}  // namespace plenum::monitor
