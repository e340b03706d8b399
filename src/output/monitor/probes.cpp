#include <plenum/monitor/places.hpp>
#include <plenum/monitor/probes.hpp>

namespace plenum::monitor {

PointValues::PointValues(const Survey& survey, const std::vector<Vector3>& points)
    : comm_(survey.comm()),
      probes_(survey.sampler().probes(comm_.rank() == 0 ? points : std::vector<Vector3>())),
      values_(comm_.rank() == 0 ? static_cast<std::int64_t>(points.size()) : 0) {}

std::vector<double> PointValues::read(Quantity quantity) const {
  probes_->read(quantity, values_.data());
  std::vector<double> values = values_.to_host();
  comm_.broadcast(values, 0);
  return values;
}

Measure probe(Survey& survey, const MonitorSettings& settings) {
  const auto points = std::make_shared<PointValues>(survey, settings.points);
  return [points, variables = solved_variables(survey.settings(), survey.dimension())] {
    Readings readings;
    for (const auto& [name, quantity] : variables) {
      const std::vector<double> values = points->read(quantity);
      for (std::size_t k = 0; k < values.size(); ++k)
        readings.push_back({values.size() == 1 ? name : fmt::format("{}_{}", name, k + 1), values[k]});
    }
    return readings;
  };
}

Line::Line(const Survey& survey, const MonitorSettings& settings)
    : Average("line_" + settings.name),
      survey_(survey),
      points_(settings.points),
      values_(survey, points_),
      moments_(solved_variables(survey.settings(), survey.dimension())),
      means_(name(),
             fmt::format("{} {} {}", fmt::join(points_.front(), " "), fmt::join(points_.back(), " "),
                         moments_.signature()),
             static_cast<std::int64_t>(points_.size()), moments_.channels(), moments_.size()) {}

Readings Line::measure() const {
  Readings readings;
  for (const auto& [name, quantity] : moments_.variables) {
    const std::vector<double> values = values_.read(quantity);
    const auto [least, largest] = std::minmax_element(values.begin(), values.end());
    readings.insert(readings.end(), {{name + "_min", *least}, {name + "_max", *largest}});
  }
  return readings;
}

void Line::sample(double duration) {
  std::vector<std::vector<double>> channels;
  for (const Variable& variable : moments_.variables) channels.push_back(values_.read(variable.quantity));
  for (const auto& [first, second] : moments_.pairs) {
    std::vector<double> product = channels[first];
    for (std::size_t k = 0; k < product.size(); ++k) product[k] *= channels[second][k];
    channels.push_back(std::move(product));
  }
  means_.add_sample(survey_.time(), duration, channels);
}

void Line::publish(Publisher& publisher) {
  Table table{{"distance", {}}};
  for (const Vector3& point : points_) table[0].values.push_back(norm(point - points_.front()));
  for (int a = 0; a < survey_.dimension(); ++a) {
    table.push_back({{"xyz"[a]}, {}});
    for (const Vector3& point : points_) table.back().values.push_back(point[a]);
  }
  for (const auto& [name, quantity] : moments_.variables) table.push_back({name, values_.read(quantity)});
  if (means_.duration() > 0) {
    for (const Statistic& statistic : moments_.statistics())
      table.push_back({statistic.name + (statistic.is_mean() ? "_mean" : ""), Moments::values(statistic, means_)});
  }
  publisher.write_table(name(), table);
}

void Line::save(physics::ArchiveWriter& archive) const { means_.save(archive, nullptr); }

bool Line::resume(const physics::ArchiveReader& archive, double start) {
  return means_.resume(archive, nullptr, start);
}

}  // namespace plenum::monitor
