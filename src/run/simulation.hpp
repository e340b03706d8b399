// A case that has been checked, and the solver that it selects. No other part of a run knows which solver that is.
#pragma once
#include <plenum/case/case.hpp>
#include <plenum/core/timers.hpp>
#include <plenum/physics/flow.hpp>

namespace plenum::run {

/// Over all ranks. A Cartesian grid has only cells, and a mesh has none.
struct Extent {
  int dimension = 3;
  GlobalIndex elements = 0;
  int order = 0;
  /// Summed over the elements, so shared ones count more than once.
  GlobalIndex nodes = 0;
  GlobalIndex cells = 0;
};

/// "64 elements of order 7, 32768 nodes" or "4096 cells".
std::string to_string(const Extent& extent);
/// Those that apply, under their keys in reports.
std::vector<std::pair<std::string, GlobalIndex>> counts_of(const Extent& extent);

class Simulation {
 public:
  Simulation() = default;
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  virtual ~Simulation() = default;

  [[nodiscard]] virtual Extent extent() const = 0;
  [[nodiscard]] virtual const physics::FlowSettings& settings() const = 0;
  [[nodiscard]] virtual const std::vector<std::string>& boundary_names() const = 0;
  /// An upper estimate of what the solver and its output would allocate on this rank. Collective.
  [[nodiscard]] virtual std::int64_t predicted_bytes() const = 0;

  /// Makes the solver, at its initial values; it lives as long as this object. `checkpoint` is the one that it is about
  /// to resume from, or null. Collective.
  virtual physics::Flow& start(Timers& timers, const physics::ArchiveReader* checkpoint) = 0;
  /// Where Flow::values() lie. Call it after start().
  [[nodiscard]] virtual physics::Grid grid() const = 0;
  /// Gives Flow::values() in some of this rank's planes across z. Empty unless the grid is rectilinear.
  using PlaneReader = std::function<std::vector<double>(physics::FlowField field, int first, int count)>;
  [[nodiscard]] virtual PlaneReader plane_reader() const { return {}; }
  /// The choices of the pressure solver, as solver.poisson pins them. Call it after start().
  [[nodiscard]] virtual std::string poisson_plan() const = 0;
};

/// A case may be checked on a machine that could not run it.
enum class Intent { check, run };

/// Everything that comes before a solver. Collective; throws one InputError on every rank.
std::unique_ptr<Simulation> check_case(const Communicator& comm, const cases::Case& study,
                                       Intent intent = Intent::check);

/// Refuses a run whose solver would take these bytes on this rank, if they cannot fit. Collective.
void require_room_to_run(const Communicator& comm, double bytes, const std::string& size, const char* advice);

/// An upper estimate for a run on these ranks, summed over them. Collective.
std::int64_t predicted_memory_bytes(const Communicator& comm, const cases::Case& study, const Simulation& simulation);
/// A sentence if that estimate exceeds the memory of these ranks, and otherwise nothing. Collective.
std::string memory_warning(const Communicator& comm, std::int64_t predicted_bytes);

}  // namespace plenum::run
