// Averages over time and over planes or cylinders, also in wall units.
#include <plenum/monitor/averages.hpp>
#include <plenum/monitor/places.hpp>

namespace plenum::monitor {
namespace {

using physics::Levels;
using Names = std::array<std::string, 3>;

Levels levels_of(Survey& survey, const physics::ProfileSettings& settings) {
  Levels levels;
  levels.round = settings.coordinate == 'r';
  if (!levels.round) {
    levels.axis[settings.coordinate - 'x'] = 1;
    return levels;
  }
  const auto& held = survey.settings().held_flow;
  levels.axis = settings.axis.value_or(held && survey.dimension() == 3 ? held->direction : Vector3{0, 0, 1});
  levels.origin =
      settings.centre ? *settings.centre : survey.vector_mean(survey.volume(Region::fluid), Quantity::position);
  return levels;
}

// The components of a vector. On a cylinder they are radial, azimuthal and axial, and the normal gives the first.
Names components(const Levels& levels, const Names& vector) {
  if (!levels.round) return vector;
  const auto& [x, y, z] = vector;
  Vector3 across{};
  for (int a = 0; a < 3; ++a) across[a] = std::abs(levels.axis[a]) == 1 ? 0 : 1;
  const Names turned{fmt::format("(ny*{} - nz*{})", z, y), fmt::format("(nz*{} - nx*{})", x, z),
                     fmt::format("(nx*{} - ny*{})", y, x)};
  return {combination(across, {"nx*" + x, "ny*" + y, "nz*" + z}), combination(levels.axis, turned),
          combination(levels.axis, vector)};
}

std::vector<Variable> variables_of(const Survey& survey, const Levels& levels) {
  std::vector<Variable> variables = solved_variables(survey.settings(), survey.dimension());
  for (int a = 0; a < survey.dimension() && levels.round; ++a)
    variables[a].name = Names{"u_r", "u_theta", "u_axial"}[a];
  return variables;
}

// A wall that is one of the profile's surfaces: at its low end, or at its high one.
struct Side {
  double level;
  double area;
  std::vector<Product> products;
};

// The channels of a side. Each scalar adds its value, its flux and its capacity.
enum SideChannel { shear = 0, viscosity = 3, first_scalar };

std::optional<Side> side_of(Survey& survey, const Where& walls, const Levels& levels, int sign, double extent) {
  Names offset;
  for (int a = 0; a < 3; ++a) offset[a] = fmt::format("({} - {})", "xyz"[a], levels.origin[a]);
  const std::string along = combination(levels.axis, offset);
  const std::string tilt = combination(levels.axis, {"nx", "ny", "nz"});
  const std::string radius = fmt::format("sqrt({}^2 - {}^2)", fmt::join(offset, "^2 + "), along);
  const std::string facing =
      fmt::format("({}*nx + {}*ny + {}*nz - {}*{})/{}", offset[0], offset[1], offset[2], along, tilt, radius);
  const Factor mask = survey.formula(fmt::format("{}*{} > 0.99", sign, levels.round ? facing : tilt), Ground::boundary);
  const Factor level = survey.formula(levels.round ? radius : along, Ground::boundary);
  const std::vector<double> sums = survey.integrals(walls, {{mask}, {mask, level}, {mask, level, level}});
  Side side{sums[1] / sums[0], sums[0], {}};
  if (!(sums[2] / sums[0] - side.level * side.level < 1e-6 * extent * extent)) return std::nullopt;
  for (const std::string& part : components(levels, wall_shear_formulas()))
    side.products.push_back({survey.formula(part, Ground::boundary)});
  side.products.push_back({Quantity{Quantity::viscosity}});
  for (int k = 0; k < static_cast<int>(survey.settings().scalars.size()); ++k) {
    for (const auto kind : {Quantity::scalar, Quantity::flux, Quantity::capacity})
      side.products.push_back({Quantity{kind, k}});
  }
  for (Product& product : side.products) product.push_back(mask);
  return side;
}

// What makes a station's values dimensionless, from its nearest wall.
struct WallUnits {
  double y_plus;
  double friction_velocity;
  /// For each variable: its mean in wall units is (mean - origin) / scale.
  std::vector<double> origins;
  std::vector<double> scales;
};

class Profile final : public Average {
 public:
  Profile(Survey& survey, const physics::ProfileSettings& settings)
      : Average(fmt::format("profile_{}", settings.coordinate)),
        survey_(survey),
        coordinate_(settings.coordinate),
        levels_(levels_of(survey, settings)),
        moments_(variables_of(survey, levels_)),
        walls_(survey.boundaries(survey.of_type(physics::BoundaryType::wall), Region::fluid)) {
    for (const double level : survey.sampler().stations(levels_, Region::fluid)) {
      const Where section = survey.section(levels_, level, Region::fluid);
      if (const double area = survey.integral(section); area > 0) stations_.push_back({level, area, section});
    }
    if (stations_.empty()) throw InputError("the mesh is too coarse for a profile");
    for (const int sign : {-1, 1}) {
      const auto side = side_of(survey, walls_, levels_, sign, stations_.back().level - stations_.front().level);
      if (side) sides_.push_back(*side);
    }
    list_products();
    const std::string signature = fmt::format("{} stations, {} walls, axis {:.3f}, {}", stations_.size(), sides_.size(),
                                              fmt::join(levels_.axis, " "), moments_.signature());
    means_.emplace(name(), signature, stations_.size(), moments_.channels(), moments_.size());
    if (!sides_.empty()) side_means_.emplace(name() + "_walls", signature, sides_.size(), sides_[0].products.size(), 0);
  }

  void sample(double duration) override {
    std::vector<double> sums;
    for (const Station& station : stations_) {
      for (const double sum : survey_.local_integrals(station.section, products_)) sums.push_back(sum / station.area);
    }
    add(sums, products_.size(), duration, *means_);
    sums.clear();
    for (const Side& side : sides_) {
      for (const double sum : survey_.local_integrals(walls_, side.products)) sums.push_back(sum / side.area);
    }
    if (side_means_) add(sums, sides_[0].products.size(), duration, *side_means_);
  }

  void publish(Publisher& publisher) override {
    if (means_->duration() == 0) return;
    Table table{{{coordinate_}, {}}};
    for (const Station& station : stations_) table[0].values.push_back(station.level);
    for (const Statistic& statistic : moments_.statistics())
      table.push_back({statistic.name, Moments::values(statistic, *means_)});
    if (side_means_) add_wall_units(table);
    publisher.write_table(name(), table);
  }

  void save(physics::ArchiveWriter& archive) const override {
    means_->save(archive, nullptr);
    if (side_means_) side_means_->save(archive, nullptr);
  }

  bool resume(const physics::ArchiveReader& archive, double start) override {
    if (side_means_) side_means_->resume(archive, nullptr, start);
    return means_->resume(archive, nullptr, start);
  }

 private:
  struct Station {
    double level;
    double area;
    Where section;
  };

  void list_products() {
    for (const Variable& variable : moments_.variables) products_.push_back({variable.quantity});
    for (int a = 0; a < survey_.dimension() && levels_.round; ++a)
      products_[a] = {survey_.formula(components(levels_, {"u", "v", "w"})[a], Ground::section)};
    for (const auto& pair : moments_.pairs) {
      const std::optional<Quantity> square = levels_.round ? std::nullopt : moments_.square_of(pair);
      products_.push_back(square ? Product{*square} : Product{products_[pair[0]][0], products_[pair[1]][0]});
    }
  }

  // `sums` is this rank's part, as [place][channel].
  void add(std::vector<double>& sums, std::size_t channels, double duration, RunningMeans& means) const {
    survey_.comm().reduce(Reduction::sum, sums.data(), static_cast<int>(sums.size()));
    std::vector<std::vector<double>> by_channel(channels);
    for (std::size_t k = 0; k < sums.size(); ++k) by_channel[k % channels].push_back(sums[k]);
    means.add_sample(survey_.time(), duration, by_channel);
  }

  [[nodiscard]] WallUnits units_at(double level) const {
    const std::size_t side = std::abs(level - sides_.back().level) < std::abs(level - sides_[0].level) ? 1 : 0;
    const auto mean = [&](int channel) { return side_means_->mean(channel)[side]; };
    const double density = survey_.settings().density;
    const double stress = norm({mean(shear), mean(shear + 1), mean(shear + 2)});
    const double velocity = std::sqrt(stress / density);
    const double distance = std::abs(level - sides_[side].level);
    WallUnits units{distance * velocity * density / mean(viscosity), velocity, {}, {}};
    for (const auto& [unused, quantity] : moments_.variables) {
      const bool is_scalar = quantity.kind == Quantity::scalar;
      const int channel = first_scalar + 3 * quantity.index;
      const double scale = quantity.kind == Quantity::pressure ? stress : velocity;
      units.origins.push_back(is_scalar ? mean(channel) : 0);
      units.scales.push_back(is_scalar ? -mean(channel + 1) / (mean(channel + 2) * velocity) : scale);
    }
    return units;
  }

  static double in_units(const Statistic& statistic, double value, const WallUnits& units) {
    const double scale = units.scales[statistic.first];
    if (scale * units.scales[statistic.second] == 0) return std::nan("");
    if (statistic.is_mean()) return (value - units.origins[statistic.first]) / scale;
    return value / (statistic.kind == Statistic::covariance ? scale * units.scales[statistic.second] : std::abs(scale));
  }

  void add_wall_units(Table& table) const {
    const std::vector<Statistic> statistics = moments_.statistics();
    Table scaled{{"y_plus", {}}, {"friction_velocity", {}}};
    for (const Statistic& statistic : statistics) scaled.push_back({statistic.name + "_plus", {}});
    for (std::size_t row = 0; row < stations_.size(); ++row) {
      const WallUnits units = units_at(stations_[row].level);
      scaled[0].values.push_back(units.y_plus);
      scaled[1].values.push_back(units.friction_velocity);
      for (std::size_t k = 0; k < statistics.size(); ++k)
        scaled[2 + k].values.push_back(in_units(statistics[k], table[1 + k].values[row], units));
    }
    table.insert(table.end(), scaled.begin(), scaled.end());
  }

  Survey& survey_;
  char coordinate_;
  Levels levels_;
  Moments moments_;
  Where walls_;
  std::vector<Station> stations_;
  std::vector<Side> sides_;
  std::vector<Product> products_;
  std::optional<RunningMeans> means_;
  std::optional<RunningMeans> side_means_;
};

}  // namespace

std::unique_ptr<Average> profile(Survey& survey, const physics::ProfileSettings& settings) {
  return std::make_unique<Profile>(survey, settings);
}

}  // namespace plenum::monitor
