#include <plenum/core/quadrature.hpp>
#include <plenum/monitor/heat_balance.hpp>
#include <plenum/monitor/places.hpp>

namespace plenum::monitor {

HeatBalance::HeatBalance(Survey& survey, const MonitorSettings& settings)
    : survey_(survey),
      name_("monitors/" + settings.name),
      scalar_(find_scalar(survey.settings(), settings.scalar)),
      value_(Quantity{Quantity::scalar, scalar_}),
      capacity_(Quantity{Quantity::capacity, scalar_}),
      outward_velocity_(survey.formula("u*nx + v*ny + w*nz", Ground::section)),
      fluid_(survey.volume(Region::fluid)) {
  const physics::ScalarSettings& scalar = survey.settings().scalars[scalar_];
  const Region region = scalar.solids.empty() ? Region::fluid : Region::all;
  volume_ = survey.volume(region);
  std::vector<int> all;
  for (int k = 0; k < static_cast<int>(survey.boundary_names().size()); ++k) {
    boundaries_.push_back(survey.boundaries({k}, region));
    all.push_back(k);
  }
  openings_ = survey.boundaries(all, Region::fluid);
  capacity_varies_ = !scalar.fluid.specific_heat.is_constant();
  for (const physics::Material& solid : scalar.solids) capacity_varies_ |= !solid.specific_heat.is_constant();
  if (capacity_varies_) {
    last_value_ = Buffer(size_of(volume_));
    last_capacity_ = Buffer(size_of(volume_));
  }
  after_step();
}

// By the trapezoidal rule in the scalar.
double HeatBalance::gain() {
  double sum = 0;
  survey_.visit(volume_, [&](std::int64_t first, std::int64_t count) {
    const double* weights = survey_.read(Quantity{Quantity::weight});
    const double* value = survey_.read(value_);
    double* last_value = last_value_.data() + first;
    double* last_capacity = last_capacity_.data() + first;
    accumulate(count, -1, value, nullptr, last_value);
    accumulate(count, 1, survey_.read(capacity_), nullptr, last_capacity);
    sum -= weighted_sum(count, weights, {last_capacity, last_value}) / 2;
    copy_values(count, value, last_value);
    copy_values(count, survey_.read(capacity_), last_capacity);
  });
  return sum;
}

void HeatBalance::after_step() {
  is_settled_ = false;
  const double before = contents_.empty() ? 0 : contents_.back();
  contents_.push_back(capacity_varies_ ? before + survey_.comm().sum(gain())
                                       : survey_.integral(volume_, {capacity_, value_}));
  times_.push_back(survey_.time());
  if (static_cast<int>(times_.size()) > survey_.settings().time_order + 1) {
    times_.erase(times_.begin());
    contents_.erase(contents_.begin());
  }
}

void HeatBalance::after_settling() {
  times_.clear();
  contents_.clear();
  after_step();
  is_settled_ = true;
}

// The backward difference that the steps take.
double HeatBalance::storage() const {
  if (times_.size() < 2) return is_settled_ ? 0 : std::nan("");
  const std::vector<double> slopes = derivative_matrix(times_, {times_.back()});
  double rate = 0;
  for (std::size_t k = 0; k < times_.size(); ++k) rate += slopes[k] * (contents_[k] - contents_.back());
  return rate;
}

double HeatBalance::advection() const {
  if (!survey_.settings().scalars[scalar_].fluid.specific_heat.is_constant())
    return -survey_.integral(fluid_, {capacity_, Quantity{Quantity::advection, scalar_}});
  // Counted from the mean, so that the zero of the temperature scale does not magnify an error in the flow rates.
  const std::vector<double> sums =
      survey_.integrals(openings_, {{capacity_, outward_velocity_, value_}, {capacity_, outward_velocity_}});
  return sums[1] * survey_.mean(fluid_, {value_}) - sums[0];
}

Readings HeatBalance::measure() const {
  const double stored = storage();
  const double sources = survey_.integral(volume_, {Quantity{Quantity::source, scalar_}});
  const double advected = advection();
  std::vector<double> through;
  for (const Where& boundary : boundaries_)
    through.push_back(survey_.local_integrals(boundary, {{Quantity{Quantity::flux, scalar_}}})[0]);
  survey_.comm().reduce(Reduction::sum, through.data(), static_cast<int>(through.size()));
  const bool is_periodic = survey_.settings().scalars[scalar_].periodic_heating.has_value();
  const double sink = is_periodic ? dot(survey_.vector_integral(fluid_, Quantity::velocity, {capacity_}),
                                        survey_.sampler().mean_gradient(scalar_))
                                  : 0;
  double conducted = 0;
  double turnover = std::abs(stored) + std::abs(sources) + std::abs(advected) + std::abs(sink);
  for (const double heat : through) {
    conducted += heat;
    turnover += std::abs(heat);
  }
  const double left_over = sources + conducted + advected - sink - stored;
  Readings readings{{"", left_over},           {"relative", turnover == 0 ? 0 : 2 * left_over / turnover},
                    {"storage", stored},       {"sources", sources},
                    {"conduction", conducted}, {"advection", advected}};
  if (is_periodic) readings.push_back({"periodic_sink", sink});
  return readings;
}

void HeatBalance::save(physics::ArchiveWriter& archive) const {
  archive.put_numbers(name_ + "/times", times_);
  archive.put_numbers(name_ + "/contents", contents_);
}

void HeatBalance::resume(const physics::ArchiveReader& archive) {
  if (!archive.has(name_ + "/times")) return;
  const double present = contents_.back();
  times_ = archive.numbers(name_ + "/times");
  contents_ = archive.numbers(name_ + "/contents");
  // At another order, or with other properties, the same field holds another amount.
  const double shift = capacity_varies_ ? 0 : present - contents_.back();
  for (double& content : contents_) content += shift;
}

}  // namespace plenum::monitor
