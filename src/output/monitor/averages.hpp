// What statistics keep, and the files that they make.
#pragma once
#include <plenum/monitor/running_means.hpp>
#include <plenum/monitor/survey.hpp>
#include <plenum/physics/monitor_settings.hpp>

namespace plenum::monitor {

struct Column {
  std::string name;
  std::vector<double> values;
};
/// The same on every rank.
using Table = std::vector<Column>;

/// Stores results under a name, in place of the last ones of that name. Every call is collective.
class Publisher {
 public:
  virtual ~Publisher() = default;

  virtual void write_table(const std::string& name, const Table& table) = 0;
  /// Whether it wants fields at all.
  [[nodiscard]] virtual bool takes_fields() const = 0;
  virtual void write_fields(const std::string& name, const physics::Grid& grid,
                            const std::vector<physics::NamedField>& fields) = 0;
};

/// Every call is collective.
class Average {
 public:
  explicit Average(std::string name) : name_(std::move(name)) {}
  virtual ~Average() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Takes in the present flow, as standing for the time since the last sample.
  virtual void sample(double duration) = 0;
  virtual void publish(Publisher& publisher) = 0;
  virtual void save(physics::ArchiveWriter& archive) const = 0;
  /// As RunningMeans::resume.
  virtual bool resume(const physics::ArchiveReader& archive, double start) = 0;

 private:
  std::string name_;
};

// The survey must outlive what these return.

/// Means and second moments at every point, also averaged along the marked axes.
std::unique_ptr<Average> mean_fields(Survey& survey, const std::array<bool, 3>& homogeneous_axes);
/// The same, averaged over planes or cylinders.
std::unique_ptr<Average> profile(Survey& survey, const physics::ProfileSettings& settings);
/// The shear, y+ and heat flux on a wall: the present ones and, if `averaged`, their means.
std::unique_ptr<Average> wall_map(Survey& survey, int boundary, std::string name, bool averaged);

}  // namespace plenum::monitor
