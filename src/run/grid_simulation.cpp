#include <fmt/core.h>

#include <plenum/cartesian/solver.hpp>
#include <plenum/run/grid_simulation.hpp>

namespace plenum::run {
namespace {

class GridSimulation final : public Simulation {
 public:
  GridSimulation(const Communicator& comm, const cases::Case& study, Intent intent)
      : comm_(comm),
        grid_(*study.grid),
        options_(study.grid_options),
        names_(grid_.boundary_names()),
        settings_(cases::fit_to_grid(comm, study)) {
    try {
      cartesian::check_settings(grid_, settings_, options_);
      if (intent == Intent::run) {
        require_room_to_run(comm,
                            static_cast<double>(cartesian::Solver::predicted_bytes(comm, grid_, settings_, options_)),
                            fmt::format("{} cells", grid_.cells()), "Use fewer cells or more machines");
      }
      cartesian::Solver::check(comm, grid_, settings_, options_);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", study.path.string(), error.what()));
    }
  }

  [[nodiscard]] Extent extent() const override { return {grid_.dimension, 0, 0, 0, grid_.cells()}; }
  [[nodiscard]] const physics::FlowSettings& settings() const override { return settings_; }
  [[nodiscard]] const std::vector<std::string>& boundary_names() const override { return names_; }

  [[nodiscard]] std::int64_t predicted_bytes() const override {
    // A checkpoint holds one component at a time, and a vector that is not written in planes takes four.
    const int arrays = grid_.dimension == 2 ? 4 : 2;
    return cartesian::Solver::predicted_bytes(comm_, grid_, settings_, options_) +
           arrays * std::int64_t{sizeof(double)} * (grid_.cells() / comm_.size());
  }

  physics::Flow& start(Timers& timers, const physics::ArchiveReader* checkpoint) override {
    return solver_.emplace(comm_, grid_, settings_, options_, timers, checkpoint);
  }

  [[nodiscard]] physics::Grid grid() const override { return solver_->grid(); }
  [[nodiscard]] PlaneReader plane_reader() const override {
    return [this](physics::FlowField field, int first, int count) {
      return solver_->values_in_planes(field, first, count);
    };
  }
  [[nodiscard]] std::string poisson_plan() const override { return to_string(solver_->plan()); }

 private:
  Communicator comm_;
  cartesian::Grid grid_;
  cartesian::Options options_;
  std::vector<std::string> names_;
  physics::FlowSettings settings_;
  std::optional<cartesian::Solver> solver_;
};

}  // namespace

std::unique_ptr<Simulation> make_grid_simulation(const Communicator& comm, const cases::Case& study, Intent intent) {
  return std::make_unique<GridSimulation>(comm, study, intent);
}

}  // namespace plenum::run
