#include <plenum/cartesian/source.hpp>

namespace plenum::cartesian {
namespace {

/// Velocity, scalar and source.
constexpr int user_array_count = 3 + 1 + 3;

Formula formula_of(const physics::FlowSettings& settings, int dimension, Location location, int scalar) {
  if (location != centres) return {"the force", location < dimension ? settings.force[location] : 0};
  return {"the source of '" + settings.scalars[scalar].name + "'", settings.scalars[scalar].fluid.source};
}

const physics::UserSource* user_source_of(const physics::FlowSettings& settings, int dimension, Location location,
                                          int scalar) {
  if (location != centres) return settings.user_force && location < dimension ? &settings.user_force : nullptr;
  const auto found = settings.user_sources.find(settings.scalars[scalar].name);
  return found != settings.user_sources.end() && found->second ? &found->second : nullptr;
}

void add_packed(const Layout& layout, const Range& range, const double* packed, double* field) {
  for_cells(
      "plenum::cartesian::add_packed", layout, range,
      KOKKOS_LAMBDA(const Layout&, const Cell& cell) { field[cell.at] += packed[range.packed(cell)]; });
}

}  // namespace

Source::Source(const Block& block, Formulas& formulas, const physics::FlowSettings& settings, Location location,
               int scalar)
    : block_(block),
      formulas_(formulas),
      location_(location),
      scalar_(scalar),
      has_temperature_(settings.has_temperature()),
      formula_(formula_of(settings, block.grid.dimension, location, scalar)),
      user_(user_source_of(settings, block.grid.dimension, location, scalar)) {
  if (user_ != nullptr || !formula_.expression.is_constant() || !std::isfinite(formula_.expression())) {
    field_ = block.field("plenum::cartesian::source");
  }
  if (user_ == nullptr) return;
  user_arrays_ = allocate<double>("plenum::cartesian::user", user_array_count * Formulas::capacity(block.padded));
}

void Source::update(const State& state, double time) {
  using expression::Variable;
  const bool changes = user_ != nullptr || formula_.expression.depends_on(Variable::t) ||
                       formula_.expression.depends_on(Variable::temperature);
  if (field() == nullptr || (evaluated_ && !changes)) return;
  const double* temperature = has_temperature_ ? state.scalars.front().data() : nullptr;
  formulas_.fill(formula_, location_, time, field_.data(), temperature);
  if (user_ != nullptr) add_user_source(state, time, temperature);
  formulas_.raise_faults(!evaluated_);
  evaluated_ = true;
}

void Source::add_user_source(const State& state, double time, const double* temperature) {
  const Index capacity = Formulas::capacity(block_.padded);
  for (const Range& batch : formulas_.batches()) {
    double* unused = user_arrays_.data();
    const auto take = [&] { return (unused += capacity) - capacity; };
    const auto packed = [&](const Field& field, Location from) {
      double* values = take();
      pack_at(block_.layout, batch, field.data(), from, location_, values);
      return values;
    };
    physics::SourceFields fields;
    fields.time = time;
    fields.points = formulas_.locate(batch, location_, temperature);
    for (int a = 0; a < block_.grid.dimension; ++a) fields.velocity[a] = packed(state.velocity.part[a], a);
    if (location_ == centres) fields.scalar = packed(state.scalars[scalar_], centres);
    for (int a = 0; a < (location_ == centres ? 1 : block_.grid.dimension); ++a) {
      fields.source[a] = take();
      fill({batch.size()}, 0.0, fields.source[a]);
    }
    (*user_)(fields);
    const double* values = fields.source[std::max(location_, 0)];
    formulas_.check(formula_.what, values, batch.size(), time);
    add_packed(block_.layout, batch, values, field_.data());
  }
}

double Source::mean() const { return field() != nullptr ? block_.mean(field(), centres) : constant(); }

double Source::largest() const {
  return field() != nullptr ? block_.largest_difference(field(), nullptr) : std::abs(constant());
}

}  // namespace plenum::cartesian
