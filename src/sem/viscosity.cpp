#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/sem/viscosity.hpp>

namespace plenum::sem {
namespace {

using kernels::DerivativeKind;

std::vector<double> lengths_squared(const Space& space, double constant) {
  const Layout& layout = space.layout;
  std::vector<double> field = to_host(space.mass);
  for (int element = 0; element < layout.elements; ++element) {
    double volume = 0;
    for (int node = 0; node < layout.nodes(); ++node) volume += field[layout.index(element, node)];
    const double length = constant * std::cbrt(volume) / (layout.n - 1);
    for (int node = 0; node < layout.nodes(); ++node) field[layout.index(element, node)] = length * length;
  }
  return field;
}

// Nicoud and Ducros, Flow Turbul. Combust. 62 (1999). It is of degree one in the gradient, so it turns integrals of
// that into integrals of the viscosity.
void wale(Shape shape, const double* lengths_squared, const double* gradient, double* integrals) {
  for_each(
      "plenum::sem::wale", shape, KOKKOS_LAMBDA(At at) {
        const auto g = [&](int i, int j) { return gradient[(3 * i + j) * shape.points + at.i]; };
        const auto square = [&](int i, int j) { return g(i, 0) * g(0, j) + g(i, 1) * g(1, j) + g(i, 2) * g(2, j); };
        const auto squared = [](double value) { return value * value; };
        const auto pairs = [&](const auto& t) {
          return (squared(t(0, 1) + t(1, 0)) + squared(t(0, 2) + t(2, 0)) + squared(t(1, 2) + t(2, 1))) / 2;
        };
        const double third = (square(0, 0) + square(1, 1) + square(2, 2)) / 3;
        const double strain = squared(g(0, 0)) + squared(g(1, 1)) + squared(g(2, 2)) + pairs(g);
        const double eddies = squared(square(0, 0) - third) + squared(square(1, 1) - third) +
                              squared(square(2, 2) - third) + pairs(square);
        const double root = sqrt(eddies);
        const double divisor = strain * strain * sqrt(strain) + eddies * sqrt(root);
        integrals[at.i] = lengths_squared[at.i] * eddies * root / (divisor > 0 ? divisor : 1);
      });
}

void add_coefficient(Shape shape, Coefficient molecular, const double* eddy, double* total) {
  for_each(
      "plenum::sem::total_viscosity", shape, KOKKOS_LAMBDA(At at) { total[at.i] = molecular[at.i] + eddy[at.i]; });
}

double find_stiffness(const Space& space, const double* viscosity, double* slope) {
  apply(kernels::Derivative<double>{space.elements<double>(), DerivativeKind::gradient, viscosity, slope},
        space.layout.all());
  const double* mass = space.mass.data();
  return space.comm.max(max_each(
      "plenum::sem::viscous_stiffness", space.vector(), KOKKOS_LAMBDA(At at) {
        const double along_axis = slope[at.i] / (mass[at.point] > 0 ? mass[at.point] : HUGE_VAL);
        return along_axis * along_axis / viscosity[at.point];
      }));
}

// With no divergence, component i of the force is the sum over j of du_j/dx_i d(viscosity)/dx_j.
void contract(const Space& space, const double* gradient, const double* slope, double* force) {
  const int dimension = space.dimension();
  const Index points = space.points();
  const double* mass = space.mass.data();
  for_each(
      "plenum::sem::stress_force", space.vector(), dimension, KOKKOS_LAMBDA(At at) {
        const double term = gradient[at.pass * dimension * points + at.i] * slope[at.pass * points + at.point];
        const double before = force[at.i];
        force[at.i] = (at.pass == 0 ? 0 : before) + term / (mass[at.point] > 0 ? mass[at.point] : HUGE_VAL);
      });
}

}  // namespace

Viscosity::Viscosity(const Space& space, const FlowSettings& settings)
    : space_(space),
      molecular_(space, std::vector<int>(space.selection.size()), {{settings.viscosity, 1 / settings.density}},
                 "the viscosity", MaterialField::Range::positive),
      has_eddies_(settings.les.model == physics::LesModel::wale) {
  if (!has_eddies_) return;
  if (space.dimension() != 3) throw InputError("the WALE model needs a 3-D mesh");
  lengths_squared_ = to_device("plenum::sem::wale_lengths", lengths_squared(space, settings.les.wale_constant));
  eddy_ = make_coefficient_field(space, "plenum::sem::eddy_viscosity");
  total_ = make_coefficient_field(space, "plenum::sem::viscosity");
}

Coefficient Viscosity::coefficient() const {
  return has_eddies_ ? Coefficient{1, total_.data()} : molecular_.coefficient();
}

double Viscosity::extreme(double sign) const {
  const Coefficient viscosity = coefficient();
  if (uniform()) return viscosity.constant;
  const float* shares = space_.gather_scatter.shares();
  return sign * space_.comm.max(max_each(
                    "plenum::sem::extreme_viscosity", space_.scalar(),
                    KOKKOS_LAMBDA(At at) { return shares[at.i] > 0 ? sign * viscosity.field[at.i] : -HUGE_VAL; }));
}

void Viscosity::find_eddies(const double* velocity, const FlowWork& work) {
  if (uniform()) return;
  for (int a = 0; a < space_.dimension(); ++a) {
    apply(kernels::Derivative<double>{space_.elements<double>(), DerivativeKind::gradient,
                                      velocity + a * space_.points(), work.pool.data() + a * space_.vector().size()},
          space_.layout.all());
  }
  if (!has_eddies_) return;
  wale(space_.scalar(), lengths_squared_.data(), work.pool.data(), eddy_.data());
  space_.to_nodal([](ElementRange /*range*/) {}, 1, eddy_.data());
}

void Viscosity::update(double time, const double* temperature, const FlowWork& work) {
  molecular_.update(time, temperature, work.tail());
  if (const double* field = molecular_.coefficient().field;
      field != nullptr && (stiffness_ == 0 || !molecular_.steady()))
    stiffness_ = find_stiffness(space_, field, work.first.data());
  if (has_eddies_) add_coefficient(space_.scalar(), molecular_.coefficient(), eddy_.data(), total_.data());
}

const double* Viscosity::stress_force(const FlowWork& work) const {
  apply(kernels::Derivative<double>{space_.elements<double>(), DerivativeKind::gradient, coefficient().field,
                                    work.first.data()},
        space_.layout.all());
  contract(space_, work.pool.data(), work.first.data(), work.tail());
  return work.tail();
}

}  // namespace plenum::sem
