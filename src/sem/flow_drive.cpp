#include <fmt/format.h>

#include <plenum/core/errors.hpp>
#include <plenum/sem/flow_drive.hpp>

namespace plenum::sem {
namespace {

constexpr krylov::Stopping accurately{1e-8, 5000};

}  // namespace

double period_along(const Space& space, const Vector3& direction) {
  const std::vector<double> coordinates = to_host(space.coordinates);
  std::vector<double> heights(space.points());
  for (int a = 0; a < space.dimension(); ++a) {
    for (Index i = 0; i < space.points(); ++i) heights[i] += direction[a] * coordinates[a * space.points() + i];
  }
  const std::vector<double> highest = space.gather_scatter.maxima(heights);
  double period = 0;
  for (Index i = 0; i < space.points(); ++i) period = std::max(period, highest[i] - heights[i]);
  period = space.comm.max(period);
  // The copies of a node in a mesh file may differ by the round-off of float.
  return period > 1e-4 * std::pow(space.volume, 1.0 / space.dimension()) ? period : 0;
}

double mean_along(const Space& space, const Vector3& direction, Coefficient weight, const double* field) {
  const double* mass = space.mass.data();
  double sum = 0;
  for (int a = 0; a < space.dimension(); ++a) {
    if (direction[a] == 0) continue;
    const double* component = field + a * space.points();
    sum += direction[a] * sum_each(
                              "plenum::sem::mean_along", space.scalar(),
                              KOKKOS_LAMBDA(At at) { return mass[at.i] * weight[at.i] * component[at.i]; });
  }
  return space.comm.sum(sum) / space.volume;
}

FlowDrive::FlowDrive(const Space& space, const physics::HeldFlow& settings, EllipticSolver& pressure_solver,
                     EllipticSolver& velocity_solver, const FlowWork& work)
    : space_(space),
      direction_(settings.direction),
      bulk_velocity_(settings.target),
      velocity_solver_(velocity_solver),
      work_(work),
      pressure_(space.make_field("plenum::sem::drive_pressure", 1)),
      no_history_(velocity_solver.make_history(0)) {
  const auto refuse = [&](const char* reason) {
    throw InputError(fmt::format("cannot hold the flow along ({:.4g}): {}",
                                 fmt::join(direction_.begin(), direction_.begin() + space.dimension(), ", "), reason));
  };
  const double period = period_along(space, direction_);
  if (period == 0) refuse("the fluid is not periodic in that direction");
  if (settings.is_flow_rate) bulk_velocity_ *= period / space.volume;

  double* force = work.second.data();
  fill(space.vector(), 0.0, force);
  add_force(1, force);
  apply(kernels::WeakDivergence<double>{space.elements<double>(), force, work.first.data()}, space.layout.all());
  SolutionHistory none = pressure_solver.make_history(0);
  // What is this far below the force itself is only the round-off of a straight wall's normals.
  const double scale = 1e4 * std::sqrt(space.volume);
  checked("pressure", pressure_solver.solve({1, 0}, work.first.data(), scale, pressure_.data(), accurately, none,
                                            {force, work.pooled<float>()}));
  find_net_force(force);
  space.to_nodal([](ElementRange /*range*/) {}, space.dimension(), force);
  if (mean_along(space, direction_, {}, force) < 1e-6) refuse("walls close every path in that direction");
}

void FlowDrive::add_force(double force, double* field) const {
  for (int a = 0; a < space_.dimension(); ++a) {
    if (direction_[a] != 0) add_constant(space_.scalar(), force * direction_[a], field + a * space_.points());
  }
}

void FlowDrive::find_net_force(double* integrals) const {
  fill(space_.vector(), 0.0, integrals);
  add_force(1, integrals);
  multiply(space_.vector(), space_.mass.data(), integrals);
  apply(kernels::Derivative<double>{space_.elements<double>(), kernels::DerivativeKind::gradient, pressure_.data(),
                                    integrals, -1, integrals},
        space_.layout.all());
}

// A profile that the user gave keeps its shape. Otherwise the potential flow makes up the difference.
void FlowDrive::prepare(double* velocity) const {
  const double given = mean_along(space_, direction_, {}, velocity);
  if (given > bulk_velocity_ / 2) return assign(space_.vector(), bulk_velocity_ / given, velocity, velocity);
  double* flow = work_.second.data();
  find_net_force(flow);
  space_.to_nodal([](ElementRange /*range*/) {}, space_.dimension(), flow);
  add(space_.vector(), (bulk_velocity_ - given) / mean_along(space_, direction_, {}, flow), flow, velocity);
}

// The correction is small, so a response that is a little out of date does no harm, and the flow rate is exact anyway.
void FlowDrive::correct(Coefficients coefficients, bool steady_viscosity, FlowState& state) {
  constexpr double tolerated_change = 0.1;
  constexpr int longest_age = 50;
  DriveState& drive = state.drive;
  double* response = drive.response.data();
  const double ratio = drive.response_implicit / coefficients.reaction;
  const bool settled = std::exchange(drive.last_implicit, coefficients.reaction) == coefficients.reaction;
  if (std::abs(ratio - 1) > (settled ? 0 : tolerated_change) || (!steady_viscosity && ++drive.age >= longest_age)) {
    assign(space_.vector(), ratio, response, response);
    find_net_force(work_.momentum.data());
    checked("velocity", velocity_solver_.solve(coefficients, work_.momentum.data(), 0, response,
                                               {ratio == 0 ? accurately.target : 1e-4, accurately.max_iterations},
                                               no_history_, {work_.first.data(), work_.pooled<float>()}));
    drive.response_implicit = coefficients.reaction;
    drive.age = 0;
  }
  double* velocity = state.velocity.values();
  const double amount =
      (bulk_velocity_ - mean_along(space_, direction_, {}, velocity)) / mean_along(space_, direction_, {}, response);
  add(space_.vector(), amount, response, velocity);
  const double force = amount * coefficients.reaction / drive.response_implicit;
  add(space_.scalar(), force, pressure_.data(), state.pressure.data());
  drive.force += force;
}

}  // namespace plenum::sem
