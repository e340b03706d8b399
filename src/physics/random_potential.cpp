#include <cmath>
#include <plenum/core/loops.hpp>
#include <plenum/expression/elementary.hpp>
#include <plenum/physics/random_potential.hpp>
#include <random>

namespace plenum::physics {
namespace {

constexpr int wave_count = 24;

struct Wave {
  double number[3];
  double phase;
  double amplitude;
};

std::vector<Wave> draw_waves(const RandomPotential& potential, int component) {
  const double turn = 2 * std::acos(-1.0);
  // The engine's sequence is fixed by the standard; that of its distributions is not.
  std::mt19937_64 engine(3 * potential.seed + component);
  const auto uniform = [&] { return std::ldexp(static_cast<double>(engine() >> 11), -53); };
  std::vector<Wave> waves(wave_count);
  for (Wave& wave : waves) {
    const double size = std::pow(4, uniform()) * turn / potential.wavelength;
    const double azimuth = turn * uniform();
    const double height = potential.dimension == 3 ? 2 * uniform() - 1 : 0;
    const double radius = std::sqrt(1 - height * height);
    const Vector3 direction{radius * std::cos(azimuth), radius * std::sin(azimuth), height};
    for (int a = 0; a < potential.dimension; ++a) {
      const double lowest = turn / potential.extent[a];
      wave.number[a] = lowest * std::round(size * direction[a] / lowest);
    }
    wave.phase = turn * uniform();
    wave.amplitude = 1 / size;  // so that each adds as much velocity
  }
  return waves;
}

}  // namespace

void RandomPotential::evaluate(const expression::Points& points, int component, double* values) const {
  const Array<Wave> waves = to_device("plenum::physics::waves", draw_waves(*this, component));
  const Wave* wave = waves.data();
  const double* x = points.x;
  const double* y = points.y;
  const double* z = points.z != nullptr ? points.z : x;  // in 2-D no wave has a number along z
  const Shape shape{static_cast<Index>(points.count)};
  fill(shape, 0.0, values);
  for_each(
      "plenum::physics::random_potential", shape, wave_count, KOKKOS_LAMBDA(At at) {
        const double* number = wave[at.pass].number;
        const double angle = number[0] * x[at.i] + number[1] * y[at.i] + number[2] * z[at.i] + wave[at.pass].phase;
        values[at.i] += wave[at.pass].amplitude * expression::elementary::Sine<0>::of(angle);
      });
}

}  // namespace plenum::physics
