#include <plenum/sem/body_force.hpp>

namespace plenum::sem {

BodyForce::BodyForce(const Space& space, const FlowSettings& settings)
    : space_(space),
      inverse_density_(1 / settings.density),
      buoyancy_(settings.buoyancy),
      user_force_(settings.user_force) {
  for (int a = 0; a < space.dimension(); ++a) {
    if (settings.force[a].is_constant()) {
      constants_[a] = settings.force[a]() * inverse_density_;
      largest_ = std::max(largest_, std::abs(constants_[a]));
    } else {
      fields_[a].emplace(space.nodes(), std::vector{settings.force[a]});
    }
  }
}

void BodyForce::add_to(double time, double scale, const double* temperature, double* field) {
  for (int a = 0; a < space_.dimension(); ++a) {
    double* component = field + a * space_.points();
    const auto add_part = [&](double factor, const double* values, double offset) {
      const double size = add_outside_padding(space_, scale * factor, values, offset, component);
      largest_ = std::max(largest_, std::abs(factor) * size);
    };
    if (constants_[a] != 0) add_constant(space_.scalar(), scale * constants_[a], component);
    if (fields_[a]) add_part(inverse_density_, fields_[a]->at(time, temperature), 0);
    if (buoyancy_ && buoyancy_->gravity[a] != 0)
      add_part(-buoyancy_->expansion * buoyancy_->gravity[a], temperature, buoyancy_->reference_temperature);
  }
}

void BodyForce::add_user_force(double time, const double* velocity, const double* temperature, double* work,
                               double* field) {
  if (!user_force_) return;
  physics::SourceFields fields{time, space_.nodes()};
  fields.points.temperature = temperature;
  fill(space_.vector(), 0.0, work);
  for (int a = 0; a < space_.dimension(); ++a) {
    fields.velocity[a] = velocity + a * space_.points();
    fields.source[a] = work + a * space_.points();
  }
  user_force_(fields);
  for (int a = 0; a < space_.dimension(); ++a) {
    const double size = add_outside_padding(space_, inverse_density_, fields.source[a], 0, field + a * space_.points());
    largest_ = std::max(largest_, inverse_density_ * size);
  }
}

double BodyForce::buoyancy_rate(const double* temperature, double* work) const {
  if (!buoyancy_) return 0;
  apply(kernels::Derivative<double>{space_.elements<double>(), kernels::DerivativeKind::gradient, temperature, work},
        space_.layout.all());
  const double* mass = space_.mass.data();
  const double* along_y = work + space_.points();
  const double* along_z = work + (space_.dimension() - 1) * space_.points();
  const double x = buoyancy_->gravity[0];
  const double y = buoyancy_->gravity[1];
  const double z = space_.dimension() == 3 ? buoyancy_->gravity[2] : 0;
  const double steepest = max_each(
      "plenum::sem::buoyancy_rate", space_.scalar(), KOKKOS_LAMBDA(At at) {
        return fabs(x * work[at.i] + y * along_y[at.i] + z * along_z[at.i]) / (mass[at.i] > 0 ? mass[at.i] : HUGE_VAL);
      });
  return std::sqrt(std::abs(buoyancy_->expansion) * space_.comm.max(steepest));
}

}  // namespace plenum::sem
