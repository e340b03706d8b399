// Averages that have a value at every point of the volume, or of a wall.
#include <plenum/monitor/averages.hpp>
#include <plenum/monitor/homogeneous.hpp>
#include <plenum/monitor/places.hpp>
#include <utility>

namespace plenum::monitor {
namespace {

using physics::NamedField;
using physics::Placement;

// As field files call it.
std::string long_name(const Survey& survey, Quantity quantity) {
  if (quantity.kind == Quantity::scalar) return survey.settings().scalars[quantity.index].name;
  return quantity.kind == Quantity::pressure ? "pressure" : "velocity";
}

class MeanFields final : public Average {
 public:
  MeanFields(Survey& survey, const std::array<bool, 3>& homogeneous_axes)
      : Average("mean"),
        survey_(survey),
        volume_(survey.volume(Region::all)),
        moments_(solved_variables(survey.settings(), survey.dimension())),
        means_(name(), moments_.signature(), size_of(volume_), moments_.channels(), moments_.size()) {
    if (homogeneous_axes != std::array<bool, 3>{}) homogeneous_.emplace(survey, homogeneous_axes);
  }

  void sample(double duration) override {
    survey_.visit(volume_, [&](std::int64_t first, std::int64_t count) {
      const auto variable = [&](int k) { return survey_.read(moments_.variables[k].quantity); };
      int channel = 0;
      for (int k = 0; k < moments_.size(); ++k) means_.add(channel++, first, count, duration, variable(k));
      for (const auto& pair : moments_.pairs) {
        const std::optional<Quantity> square = moments_.square_of(pair);
        means_.add(channel++, first, count, duration, square ? survey_.read(*square) : variable(pair[0]),
                   square ? nullptr : variable(pair[1]));
      }
    });
    means_.finish_sample(survey_.time(), duration);
  }

  void publish(Publisher& publisher) override {
    if (means_.duration() == 0) return;
    const Placement placement = survey_.sampler().volume_placement();
    const std::vector<Statistic> statistics = moments_.statistics();
    const auto smooth = [&](std::vector<double> values) {
      return homogeneous_ ? homogeneous_->average(std::move(values)) : values;
    };
    std::vector<NamedField> fields;
    for (std::size_t k = 0; k < statistics.size(); k += fields.back().components) {
      const Statistic& statistic = statistics[k];
      const auto values = [&, k](int c) {
        return on_grid(placement, Moments::values(statistics[k + c], means_, smooth));
      };
      if (statistic.kind == Statistic::covariance) {
        fields.push_back({statistic.name, 1, values});
        continue;
      }
      const Variable& variable = moments_.variables[statistic.first];
      fields.push_back({long_name(survey_, variable.quantity) + statistic.name.substr(variable.name.size()),
                        variable.quantity.kind == Quantity::velocity ? survey_.dimension() : 1, values});
    }
    publisher.write_fields(name(), placement.grid, fields);
  }

  void save(physics::ArchiveWriter& archive) const override {
    const Placement placement = survey_.sampler().volume_placement();
    means_.save(archive, &placement);
  }

  bool resume(const physics::ArchiveReader& archive, double start) override {
    const Placement placement = survey_.sampler().volume_placement();
    return means_.resume(archive, &placement, start);
  }

 private:
  Survey& survey_;
  Where volume_;
  Moments moments_;
  RunningMeans means_;
  std::optional<Homogeneous> homogeneous_;
};

struct WallField {
  std::string name;
  std::vector<Factor> components;
};

std::vector<WallField> wall_fields(const Survey& survey) {
  std::vector<WallField> fields{
      {"shear", {}}, {"y_plus", {y_plus_formula(survey)}}, {"pressure", {Quantity{Quantity::pressure}}}};
  for (int a = 0; a < survey.dimension(); ++a)
    fields[0].components.push_back(survey.formula(wall_shear_formulas()[a], Ground::boundary));
  for (int k = 0; k < static_cast<int>(survey.settings().scalars.size()); ++k) {
    const std::string& name = survey.settings().scalars[k].name;
    fields.push_back({name == physics::temperature_name ? "heat_flux" : name + "_flux", {Quantity{Quantity::flux, k}}});
    fields.push_back({name, {Quantity{Quantity::scalar, k}}});
  }
  return fields;
}

class WallMap final : public Average {
 public:
  WallMap(Survey& survey, int boundary, std::string name, bool averaged)
      : Average(std::move(name)),
        survey_(survey),
        boundary_(boundary),
        wall_(survey.boundaries({boundary}, Region::fluid)),
        fields_(wall_fields(survey)) {
    std::string signature;
    for (const WallField& field : fields_) {
      channels_.insert(channels_.end(), field.components.begin(), field.components.end());
      signature += field.name + " ";
    }
    const auto count = static_cast<int>(channels_.size());
    if (averaged) means_.emplace(this->name(), signature, size_of(wall_), count, count);
  }

  void sample(double duration) override {
    survey_.visit(wall_, [&](std::int64_t first, std::int64_t count) {
      for (int c = 0; c < static_cast<int>(channels_.size()); ++c)
        means_->add(c, first, count, duration, survey_.read(channels_[c]));
    });
    means_->finish_sample(survey_.time(), duration);
  }

  void publish(Publisher& publisher) override {
    if (!publisher.takes_fields()) return;
    const Placement placement = survey_.sampler().boundary_placement(boundary_);
    std::vector<NamedField> fields;
    int channel = 0;
    for (const WallField& field : fields_) {
      const auto count = static_cast<int>(field.components.size());
      const int first = std::exchange(channel, channel + count);
      fields.push_back({field.name, count, [&, first](int c) {
                          return on_grid(placement, survey_.on_host(wall_, channels_[first + c]));
                        }});
      if (!means_ || means_->duration() == 0) continue;
      fields.push_back(
          {field.name + "_mean", count, [&, first](int c) { return on_grid(placement, means_->mean(first + c)); }});
      fields.push_back(
          {field.name + "_ci", count, [&, first](int c) { return on_grid(placement, means_->confidence(first + c)); }});
    }
    publisher.write_fields(name(), placement.grid, fields);
  }

  void save(physics::ArchiveWriter& archive) const override {
    if (!means_) return;
    const Placement placement = survey_.sampler().boundary_placement(boundary_);
    means_->save(archive, &placement);
  }

  bool resume(const physics::ArchiveReader& archive, double start) override {
    if (!means_) return true;
    const Placement placement = survey_.sampler().boundary_placement(boundary_);
    return means_->resume(archive, &placement, start);
  }

 private:
  Survey& survey_;
  int boundary_;
  Where wall_;
  std::vector<WallField> fields_;
  std::vector<Factor> channels_;
  std::optional<RunningMeans> means_;
};

}  // namespace

std::unique_ptr<Average> mean_fields(Survey& survey, const std::array<bool, 3>& homogeneous_axes) {
  return std::make_unique<MeanFields>(survey, homogeneous_axes);
}

std::unique_ptr<Average> wall_map(Survey& survey, int boundary, std::string name, bool averaged) {
  return std::make_unique<WallMap>(survey, boundary, std::move(name), averaged);
}

}  // namespace plenum::monitor
