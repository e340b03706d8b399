// Time averages of arrays, with confidence intervals, and the moments that are made of them.
#pragma once
#include <plenum/monitor/formula.hpp>
#include <plenum/physics/archive.hpp>

namespace plenum::monitor {

/// Values at sites, in the order of the placement's grid.
std::vector<double> on_grid(const physics::Placement& placement, std::vector<double> values);

/// The means of several channels, each with `size` values in device memory. Only save() and resume() are collective.
class RunningMeans {
 public:
  /// A checkpoint has them under `name`, and they go on from it only if `signature` is the same. The first `confident`
  /// channels have confidence intervals.
  RunningMeans(const std::string& name, std::string signature, std::int64_t size, int channels, int confident);

  /// Adds a part of a sample that stands for `duration`: values in device memory or, with `times`, their products.
  void add(int channel, std::int64_t first, std::int64_t count, double duration, const double* values,
           const double* times = nullptr);
  void finish_sample(double time, double duration);
  /// A whole sample from the host.
  void add_sample(double time, double duration, const std::vector<std::vector<double>>& channels);

  /// The time that has been averaged over.
  [[nodiscard]] double duration() const { return duration_; }
  [[nodiscard]] std::vector<double> mean(int channel) const;
  /// Half the width of the 95% interval of the mean; NaN until there are a few samples.
  [[nodiscard]] std::vector<double> confidence(int channel) const;

  /// Without a placement, every rank has the same values.
  void save(physics::ArchiveWriter& archive, const physics::Placement* placement) const;
  /// False if the archive has averages of this name that cannot go on, because they are of something else or began
  /// before `start`.
  bool resume(const physics::ArchiveReader& archive, const physics::Placement* placement, double start);

 private:
  [[nodiscard]] const Buffer& batch_array(int channel, int part) const {
    return arrays_[channels_ + 3 * channel + part];
  }

  std::string name_;
  std::string signature_;
  int channels_;
  int confident_;
  // The sums of each channel, and then three BatchSums arrays for each confident one.
  std::vector<Buffer> arrays_;
  Buffer staging_;
  double began_ = 0;
  double duration_ = 0;
  // Of the finished batches: the sum of their durations, and of the squares of those.
  double batched_ = 0;
  double batched_squares_ = 0;
};

/// A column of results: a variable's mean, the interval of that, its rms, or its covariance with another.
struct Statistic {
  enum Kind { mean, confidence, rms, covariance };

  std::string name;
  Kind kind;
  int first;
  int second;
  int channel;

  [[nodiscard]] bool is_mean() const { return kind == mean; }
};

/// The channels of a RunningMeans: first the variables, then the products of pairs of them.
struct Moments {
  /// Each variable is paired with itself, and each velocity with the other velocities and the scalars.
  explicit Moments(std::vector<Variable> variables);

  [[nodiscard]] int size() const { return static_cast<int>(variables.size()); }
  [[nodiscard]] int channels() const { return size() + static_cast<int>(pairs.size()); }
  [[nodiscard]] std::string signature() const;
  /// A staggered grid has better squares of its velocities than the products.
  [[nodiscard]] std::optional<Quantity> square_of(const std::array<int, 2>& pair) const;
  [[nodiscard]] std::vector<Statistic> statistics() const;
  /// `smooth` may average each channel in space as well.
  using Smoother = std::function<std::vector<double>(std::vector<double>)>;
  [[nodiscard]] static std::vector<double> values(
      const Statistic& statistic, const RunningMeans& means,
      const Smoother& smooth = [](std::vector<double>&& same) { return std::move(same); });

  std::vector<Variable> variables;
  std::vector<std::array<int, 2>> pairs;
};

}  // namespace plenum::monitor
