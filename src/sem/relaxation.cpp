#include <fmt/core.h>

#include <numeric>
#include <plenum/core/errors.hpp>
#include <plenum/core/quadrature.hpp>
#include <plenum/sem/relaxation.hpp>

namespace plenum::sem {
namespace {

/// The default rate, over the CFL number of a unit step.
constexpr double relative_rate = 0.1;

// Legendre modes are orthogonal under the quadrature, so taking them away can only lower the energy.
std::vector<double> low_pass_matrix(int n, int modes) {
  const auto [points, weights] = lobatto_rule(n);
  std::vector<double> matrix(n * n);
  for (int i = 0; i < n; ++i) matrix[i * n + i] = 1;
  std::vector<double> before(n);
  std::vector<double> mode(n, 1.0);
  for (int degree = 1; degree < n; ++degree) {
    double norm = 0;
    for (int i = 0; i < n; ++i) {
      const double next = ((2 * degree - 1) * points[i] * mode[i] - (degree - 1) * before[i]) / degree;
      before[i] = std::exchange(mode[i], next);
      norm += weights[i] * next * next;
    }
    const double ramp = std::max(0, degree - (n - 1 - modes)) / static_cast<double>(modes);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) matrix[i * n + j] -= ramp * ramp * mode[i] * mode[j] * weights[j] / norm;
    }
  }
  return matrix;
}

void take_difference(Shape shape, double offset, const double* field, float* difference) {
  for_each(
      "plenum::sem::relaxation::difference", shape,
      KOKKOS_LAMBDA(At at) { difference[at.i] = static_cast<float>(field[at.i] - offset); });
}

// The fluid's padding may be a solid's elements.
void damp(const Space& space, float share, const float* whole, const float* smooth, double* field) {
  const float* shares = space.gather_scatter.shares();
  for_each(
      "plenum::sem::relaxation::damp", space.scalar(),
      KOKKOS_LAMBDA(At at) { field[at.i] += (shares[at.i] > 0 ? share : 0) * (smooth[at.i] - whole[at.i]); });
}

}  // namespace

Relaxation::Relaxation(const Space& space, const physics::LesSettings& settings) : space_(space), rate_(settings.rate) {
  const int n = space.layout.n;
  if (settings.modes > n - 3) {
    throw InputError(fmt::format("relaxation of {} mode{} needs an order of at least {}", settings.modes,
                                 settings.modes > 1 ? "s" : "", settings.modes + 2));
  }
  low_pass_ = kernels::fold<float>(low_pass_matrix(n, settings.modes), n, n);
}

void Relaxation::apply(const Cargo& cargo, double implicit, double cfl_rate, float* work) const {
  const double rate = rate_.value_or(relative_rate * cfl_rate);
  const Layout& layout = space_.layout;
  float* smooth = work + layout.points();
  for (int component = 0; component < cargo.components; ++component) {
    double* field = cargo.result + component * layout.points();
    take_difference(layout.shape(), implicit * cargo.field->mean, field, work);
    kernels::apply(kernels::Interpolation<float>{layout, layout.n, low_pass_.data(), work, smooth}, layout.all());
    damp(space_, static_cast<float>(rate / (implicit + rate)), work, smooth, field);
  }
}

}  // namespace plenum::sem
