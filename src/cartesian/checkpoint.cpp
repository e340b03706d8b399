#include <plenum/cartesian/checkpoint.hpp>

namespace plenum::cartesian {
namespace {

struct Stored {
  std::string name;
  double* field;
  Range range;
  physics::Box box;
};

std::vector<Stored> stored_fields(const Stepper& stepper) {
  const Block& block = stepper.block;
  const physics::Box cells = block.rectilinear().cells;
  const Components velocity = stepper.state.velocity.data();
  std::vector<Stored> fields{{"flow/pressure", stepper.state.pressure.data(), block.owned, cells}};
  for (int a = 0; a < block.grid.dimension; ++a) {
    fields.push_back({std::string("flow/velocity_") + "xyz"[a], velocity[a], block.owned, cells});
  }
  for (const Side& side : stepper.boundaries.outflows) {
    if (side.end == 1) continue;
    const Range faces = block.touches(side) ? block.owned.layer(side.axis, -1) : Range{};
    fields.push_back({"flow/velocity_on_" + side.name(), velocity[side.axis], faces, block.rectilinear(side).cells});
  }
  for (std::size_t s = 0; s < stepper.scalars.size(); ++s) {
    fields.push_back(
        {"flow/scalars/" + stepper.settings.scalars[s].name, stepper.state.scalars[s].data(), block.owned, cells});
  }
  return fields;
}

/// Calls copy(batch, values on the device, values on the host) for each batch, so that no whole field is made twice.
template <class Copy>
void by_batches(const Stepper& stepper, const Range& range, double* host, const Copy& copy) {
  const Array<double> device = allocate<double>("plenum::cartesian::batch", Formulas::capacity(stepper.block.padded));
  for (const Range& batch : stepper.formulas.batches_of(range)) {
    copy(batch, Array<double>(device.data(), batch.size()), HostSpan<double>(host, batch.size()));
    host += batch.size();
  }
}

}  // namespace

std::vector<double> centred_values(const Stepper& stepper, physics::FlowField field, int first_plane, int planes) {
  Range range = stepper.block.owned;
  range.first[2] = first_plane;
  range.end[2] = first_plane + planes;
  std::vector<double> values(range.size());
  by_batches(stepper, range, values.data(), [&](const Range& batch, const auto& device, const auto& host) {
    pack_at(stepper.block.layout, batch, stepper.field(field).data(), Stepper::location(field), centres, device.data());
    if (stepper.unit(field) != 1) assign({batch.size()}, stepper.unit(field), device.data(), device.data());
    Kokkos::deep_copy(host, device);
  });
  return values;
}

void save_state(const Stepper& stepper, physics::ArchiveWriter& archive) {
  const State& state = stepper.state;
  std::vector<double> values;
  for (const Stored& stored : stored_fields(stepper)) {
    values.resize(stored.range.size());
    by_batches(stepper, stored.range, values.data(), [&](const Range& batch, const auto& device, const auto& host) {
      pack(stepper.block.layout, batch, stored.field, device.data());
      Kokkos::deep_copy(host, device);
    });
    archive.put_box(stored.name, stored.box, values.data());
  }
  archive.put_number("flow/time", state.time);
  archive.put_number("flow/steps", static_cast<double>(state.steps));
  archive.put_number("flow/last_step", state.last_step);
  archive.put_numbers("flow/rate", {state.rate, state.rate_growth});
  archive.put_numbers("flow/holding", {state.holding, state.mean_holding});
  archive.put_numbers("flow/peaks", state.peaks);
  archive.put_text("flow/plan", poisson::to_string(stepper.pressure_solver.plan()));
}

bool load_fields(Stepper& stepper, const physics::ArchiveReader& archive) {
  for (const Stored& stored : stored_fields(stepper)) {
    if (!archive.has(stored.name)) continue;
    std::vector<double> values = archive.box(stored.name, stored.box);
    by_batches(stepper, stored.range, values.data(), [&](const Range& batch, const auto& device, const auto& host) {
      Kokkos::deep_copy(device, host);
      unpack(stepper.block.layout, batch, device.data(), stored.field);
    });
  }
  return archive.has("flow/velocity_x");
}

void load_clock(State& state, const physics::ArchiveReader& archive) {
  state.time = archive.number("flow/time");
  state.steps = static_cast<std::int64_t>(archive.number("flow/steps"));
  state.last_step = archive.number("flow/last_step");
  const std::vector<double> rate = archive.numbers("flow/rate");
  const std::vector<double> holding = archive.numbers("flow/holding");
  state.rate = rate.at(0);
  state.rate_growth = rate.at(1);
  state.holding = holding.at(0);
  state.mean_holding = holding.at(1);
  const std::vector<double> peaks = archive.numbers("flow/peaks");
  if (peaks.size() == state.peaks.size()) state.peaks = peaks;
}

}  // namespace plenum::cartesian
