#include <plenum/cartesian/scalar.hpp>

namespace plenum::cartesian {
namespace {

struct Transport {
  Stage stage;
  Components velocity;
  const double* scalar;
  Update update;
  /// One of these is zero. With implicit diffusion the result is the change alone.
  double explicit_diffusivity;
  double implicit_diffusivity;
  double uniform_source;
  /// Or null.
  const double* source;
  double per_source;
  double mean_gradient[3];

  /// The divergence form with plain means, which conserves the scalar and its square.
  template <int Axis>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION double advection(const Layout& layout, const Cell& cell) const {
    const Index step = layout.step(Axis);
    const double* here = scalar + cell.at;
    const double entering = velocity[Axis][cell.at - step];
    const double leaving = velocity[Axis][cell.at];
    return ((entering * (here[-step] + here[0]) - leaving * (here[0] + here[step])) *
                layout.centre[Axis].inverse_length[cell.index[Axis]] -
            (entering + leaving) * mean_gradient[Axis]) /
           2;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Layout& layout, const Row& row) const {
    const double kept = stage.implicit ? 0 : 1;
    row.each([&](const Cell& cell) PLENUM_INLINED {
      const double laplacian = layout.laplacian(centres, scalar, cell);
      const double advected = advection<0>(layout, cell) + advection<1>(layout, cell) + advection<2>(layout, cell);
      update.set<true>(stage, cell.at, kept * scalar[cell.at], advected + explicit_diffusivity * laplacian,
                       stage.span * (uniform_source + implicit_diffusivity * laplacian));
    });
    if (source == nullptr) return;
    row.each([&](const Cell& cell) { update.add<true>(stage, cell.at, per_source * source[cell.at]); });
  }
};

}  // namespace

Scalar::Scalar(const Block& block, Formulas& formulas, const physics::FlowSettings& settings, int number)
    : source(block, formulas, settings, centres, number),
      block_(block),
      settings_(settings.scalars[number]),
      number_(number),
      next_(block.field("plenum::cartesian::scalar")),
      history_(block.field("plenum::cartesian::scalar_history")) {}

void Scalar::prepare(const State& state, const Boundaries& boundaries, double time) {
  source.update(state, time);
  if (!settings_.periodic_heating) return;
  const physics::Vector3& direction = *settings_.periodic_heating;
  const double through_sides = conductivity() * block_.comm.sum(boundaries.given_inflow(number_));
  const double warming = (through_sides / block_.grid.volume() + source.mean()) / capacity();
  double flow = 0;
  double speed = 0;
  for (int a = 0; a < block_.grid.dimension; ++a) {
    if (direction[a] == 0) continue;
    flow += direction[a] * block_.mean(state.velocity.part[a].data(), a);
    speed = std::max(speed, block_.largest_difference(state.velocity.part[a].data(), nullptr));
  }
  const bool flows = std::abs(flow) > 1e-6 * speed;
  even_sink_ = flows ? 0 : warming;
  for (int a = 0; a < block_.grid.dimension; ++a) mean_gradient_[a] = flows ? direction[a] * warming / flow : 0;
}

void Scalar::predict(const Stage& stage, const State& state, ImplicitDiffusion* implicit) {
  const Transport transport{stage,
                            state.velocity.data(),
                            state.scalars[number_].data(),
                            {next_.data(), history_.data()},
                            stage.implicit ? 0 : diffusivity(),
                            stage.implicit ? diffusivity() : 0,
                            source.constant() / capacity() - even_sink_,
                            source.field(),
                            1 / capacity(),
                            {mean_gradient_[0], mean_gradient_[1], mean_gradient_[2]}};
  for_rows("plenum::cartesian::transport", block_.layout, block_.owned, transport);
  if (stage.implicit) implicit->solve(stage.span * diffusivity() / 2, transport.scalar, next_.data());
}

}  // namespace plenum::cartesian
