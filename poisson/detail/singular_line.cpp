#include <plenum/poisson/detail/singular_line.hpp>

namespace plenum::poisson::detail {
namespace {

using Wide = long double;

Wide mean_of(const Chain& chain, const double* values) {
  Wide sum = 0;
  Wide mass = 0;
  for (int k = 0; k < chain.size(); ++k) {
    sum += Wide{chain.masses[k]} * values[k];
    mass += chain.masses[k];
  }
  return sum / mass;
}

// The flux into node 0 with which the solution returns to its value after going round a ring.
Wide circulation(const Chain& chain, const double* source, Wide mean) {
  Wide flux = 0;
  Wide rise = 0;
  Wide resistance = 0;
  for (int k = 0; k < chain.size(); ++k) {
    flux += (source[k] - mean) * chain.masses[k];
    rise += flux / chain.links[k + 1];
    resistance += Wide{1} / chain.links[k + 1];
  }
  return -rise / resistance;
}

}  // namespace

SingularLine::SingularLine(Communicator comm, Chain chain, const Modes& modes)
    : comm_(std::move(comm)),
      chain_(std::move(chain)),
      axis_(modes.axis),
      held_(modes.ranges[axis_]),
      values_("plenum::poisson::singular_line", chain_.size()) {
  for (const int axis : other_axes(axis_)) {
    if (modes.ranges[axis].first > 0 || modes.ranges[axis].count == 0) held_ = {};
  }
}

Block SingularLine::line_of(const Block& block) const {
  return {block.data, {1, held_.count, 1}, {1, block.stride[axis_], 0}};
}

Block SingularLine::own_part() const { return Block::packed(values_.device.data() + held_.first, {1, held_.count, 1}); }

// Integrates twice: from source to flux, and from flux to solution.
double SingularLine::solve(const Block& block, double scale) {
  const int n = chain_.size();
  if (held_.count < n) fill(Shape{n}, 0.0, values_.device.data());
  copy(line_of(block), own_part(), scale);
  values_.to_host();
  double* values = values_.host.data();
  comm_.reduce(Reduction::sum, values, n);
  const Wide mean = mean_of(chain_, values);
  Wide flux = chain_.ring ? circulation(chain_, values, mean) : 0;
  Wide value = 0;
  for (int k = 0; k < n; ++k) {
    flux += (values[k] - mean) * chain_.masses[k];
    values[k] = static_cast<double>(value);
    if (k + 1 < n) value += flux / chain_.links[k + 1];
  }
  const Wide level = mean_of(chain_, values);
  for (int k = 0; k < n; ++k) values[k] = static_cast<double>(values[k] - level);
  values_.to_device();
  return static_cast<double>(mean);
}

void SingularLine::write(const Block& block) const { copy(own_part(), line_of(block)); }

}  // namespace plenum::poisson::detail
