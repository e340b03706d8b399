// Incompressible Navier-Stokes by second-order finite volumes on a staggered Cartesian grid.
#pragma once
#include <plenum/cartesian/grid.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/physics/flow.hpp>

namespace plenum::cartesian {

class Solver final : public physics::Flow {
 public:
  /// Throws an InputError for a setting that it does not support, for a formula that is not finite somewhere, and for
  /// a net inflow with no way out. A solver that is given a `saved` archive is of no use until it has resumed from it.
  Solver(const Communicator& comm, const Grid& grid, const physics::FlowSettings& settings, const Options& options,
         Timers& timers, const physics::ArchiveReader* saved = nullptr);
  ~Solver() override;

  /// Throws what the constructor would, without making any field. Collective.
  static void check(const Communicator& comm, const Grid& grid, const physics::FlowSettings& settings,
                    const Options& options);
  /// An upper estimate of what a solver would allocate on this rank.
  static std::int64_t predicted_bytes(const Communicator& comm, const Grid& grid, const physics::FlowSettings& settings,
                                      const Options& options);

  [[nodiscard]] double time() const override;
  [[nodiscard]] std::int64_t steps() const override;
  [[nodiscard]] double last_step() const override;
  /// The CFL number is the step times the largest |u|/dx + |v|/dy + |w|/dz.
  [[nodiscard]] double step_for_cfl(double cfl) const override;
  physics::StepReport advance(double step) override;

  [[nodiscard]] physics::FlowMeasures measures() const override;
  [[nodiscard]] physics::ErrorNorms velocity_error(const physics::VectorExpression& exact) const override;
  [[nodiscard]] physics::ErrorNorms error(physics::FlowField field, const expression::Expression& exact) const override;
  [[nodiscard]] std::unique_ptr<physics::Sampler> sampler() const override;
  /// At the cell centres of grid().
  [[nodiscard]] std::vector<double> values(physics::FlowField field) const override;
  /// The same in some of this rank's planes across z.
  [[nodiscard]] std::vector<double> values_in_planes(physics::FlowField field, int first, int count) const;
  [[nodiscard]] physics::RectilinearGrid grid() const;
  /// The choices that the pressure solver made. Options::poisson pins them.
  [[nodiscard]] poisson::Plan plan() const;

  void save(physics::ArchiveWriter& archive) const override;
  void resume(const physics::ArchiveReader& archive) override;
  void start_from(const physics::ArchiveReader& archive) override;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace plenum::cartesian
