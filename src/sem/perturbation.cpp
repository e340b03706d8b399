#include <plenum/physics/random_potential.hpp>
#include <plenum/sem/measures.hpp>
#include <plenum/sem/perturbation.hpp>

namespace plenum::sem {
namespace {

double natural_wavelength(const Space& space, const Vector3& extent) {
  double area = 0;
  for (const FaceNode& node : space.boundary_nodes) area += std::hypot(node.area[0], node.area[1], node.area[2]);
  const double least = *std::min_element(extent.begin(), extent.begin() + space.dimension());
  return std::min(least, 4 * space.volume / space.comm.sum(area));
}

// The square makes the potential's slope vanish too, and with it the velocity along a wall.
void fade(const Space& space, const double* window, int components, double* potential) {
  const double* along_y = window + space.points();
  const double* along_z = window + (space.dimension() - 1) * space.points();
  for_each(
      "plenum::sem::fade", space.layout.shape(components), KOKKOS_LAMBDA(At at) {
        const double weight = window[at.point] * along_y[at.point] * along_z[at.point];
        potential[at.i] *= weight * weight;
      });
}

}  // namespace

void perturb(const Space& space, const physics::Perturbation& settings, EllipticSolver& velocity_solver,
             const FlowWork& work, double* velocity) {
  if (settings.amplitude == 0) return;
  const int dimension = space.dimension();
  const Vector3 extent = extent_of(space);
  const physics::RandomPotential random{dimension, extent,
                                        settings.wavelength.value_or(natural_wavelength(space, extent)), settings.seed};

  // Each component of the window is 1 but for a layer on the boundaries that fix that component of the velocity.
  double* window = work.second.data();
  double* source = work.momentum.data();
  fill(space.vector(), 0.0, window);
  fill(space.vector(), 1.0, source);
  multiply(space.vector(), space.mass.data(), source);
  const double layer = random.wavelength / 25;
  SolutionHistory none = velocity_solver.make_history(0);
  checked("perturbation", velocity_solver.solve({layer * layer, 1}, source, 0, window, {1e-11, 20000}, none,
                                                {work.first.data(), work.pooled<float>()}));

  const int components = dimension == 3 ? 3 : 1;
  double* potential = work.first.data();
  for (int c = 0; c < components; ++c) random.evaluate(space.nodes(), c, potential + c * space.points());
  fade(space, window, components, potential);
  space.make_continuous(components, potential);
  const auto kind = dimension == 3 ? kernels::DerivativeKind::curl : kernels::DerivativeKind::curl_of_normal;
  const kernels::Derivative<double> curl{space.elements<double>(), kind, potential, source};
  space.to_nodal([&](ElementRange range) { apply(curl, range); }, dimension, source);
  const double size = std::sqrt(mean_square(space, dimension, source));
  if (size > 0) add(space.vector(), settings.amplitude / size, source, velocity);
}

}  // namespace plenum::sem
