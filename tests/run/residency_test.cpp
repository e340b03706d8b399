// What a time step asks of a device, counted through Kokkos's profiling hooks.
#include <fmt/format.h>

#include <plenum/core/device_exchange.hpp>
#include <plenum/core/kokkos.hpp>

#include "monitor/watched.hpp"
#include "support/environment.hpp"

namespace plenum::run {
namespace {

namespace tools = Kokkos::Tools::Experimental;

struct Counts {
  /// By label.
  std::map<std::string, int> launched;
  std::vector<std::string> allocated;
  int launches = 0;
  /// Launches whose result the host waits for.
  int reductions = 0;
  int fences = 0;
  /// Of messages, through their staging buffers.
  int staged_copies = 0;
  int other_copies = 0;
  std::uint64_t largest_other_copy = 0;

  [[nodiscard]] int waits() const { return reductions + fences + other_copies; }
};

/// The hooks take no argument of ours.
Counts& counting() {
  static Counts counts;
  return counts;
}

bool starts_with(std::string_view text, std::string_view start) { return text.substr(0, start.size()) == start; }

void count_launch(const char* label, std::uint32_t /*device*/, std::uint64_t* /*handle*/) {
  ++counting().launches;
  ++counting().launched[label];
}

void count_reduction(const char* label, std::uint32_t device, std::uint64_t* handle) {
  count_launch(label, device, handle);
  ++counting().reductions;
}

// Kokkos reports fences of its own, some only because these hooks are set. Before 3.5 it reports none at all, and only
// those of device_exchange.hpp are seen.
void count_fence(const char* label, std::uint32_t /*device*/, std::uint64_t* /*handle*/) {
  if (starts_with(label, "plenum::") || starts_with(label, "Kokkos::fence: Unnamed")) ++counting().fences;
}

// Kokkos's own scratch grows to the largest request, the first time that each kernel runs.
void count_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
                      std::uint64_t /*bytes*/) {
  const std::string_view name = label;
  const bool is_scratch =
      name == "[unlabeled]" || name.find("scratch") != name.npos || name.find("Scratch") != name.npos;
  if (starts_with(name, "plenum::") || !is_scratch) counting().allocated.emplace_back(name);
}

void count_copy(Kokkos::Tools::SpaceHandle /*to_space*/, const char* to, const void* /*to_data*/,
                Kokkos::Tools::SpaceHandle /*from_space*/, const char* from, const void* /*from_data*/,
                std::uint64_t bytes) {
  Counts& counts = counting();
  if (starts_with(to, "plenum::staging") || starts_with(from, "plenum::staging")) {
    ++counts.staged_copies;
    return;
  }
  ++counts.other_copies;
  counts.largest_other_copy = std::max(counts.largest_other_copy, bytes);
}

class Hooks {
 public:
  Hooks() : before_(tools::get_callbacks()) {
    counting() = {};
    tools::set_begin_parallel_for_callback(count_launch);
    tools::set_begin_parallel_scan_callback(count_launch);
    tools::set_begin_parallel_reduce_callback(count_reduction);
    tools::set_begin_fence_callback(count_fence);
    tools::set_allocate_data_callback(count_allocation);
    tools::set_begin_deep_copy_callback(count_copy);
  }
  Hooks(const Hooks&) = delete;
  Hooks& operator=(const Hooks&) = delete;
  ~Hooks() { tools::set_callbacks(before_); }

 private:
  tools::EventSet before_;
};

Counts counts_of(const std::function<void()>& work) {
  const Hooks hooks;
  work();
  return counting();
}

std::string totals(const Counts& counts) {
  return fmt::format("{} launches, {} reductions, {} fences, {} staged and {} other copies\n", counts.launches,
                     counts.reductions, counts.fences, counts.staged_copies, counts.other_copies);
}

std::string details(const Counts& counts) {
  std::string text = totals(counts);
  for (const auto& [label, count] : counts.launched) text += fmt::format("{:6} {}\n", count, label);
  return text;
}

TEST(Residency, TheHooksSeeWhatTheyAreMeantTo) {
  const Counts counts = counts_of([] {
    const Array<double> field = allocate<double>("plenum::field", 1000);
    wait_for_kernels("plenum::wait");
    EXPECT_EQ(to_host(field).size(), 1000);
  });
  EXPECT_THAT(counts.allocated, testing::ElementsAre("plenum::field"));
  EXPECT_EQ(counts.fences, 1);
  EXPECT_EQ(counts.largest_other_copy, 8000);
}

const std::string observation = R"toml(
[monitor]
probe.point = [1, 0.5, 0.5]
line = { from = [0, 0, 0.5], to = [3, 0, 0.5], points = 4 }
volume_integral.of = "u*T"
surface_integral = { of = "traction_x", boundary = "ymin" }
flow_rate.section.x = 1.5
force = {}
pressure_drop = { from.x = 0.5, to.x = 2.5 }
friction_factor = {}
y_plus = {}
wall_heat_flux = {}
bulk_temperature.section.x = 2.5
nusselt.section.x = 2.5
peak_temperature = {}
heat_balance = {}
[statistics]
start = 0
every_steps = 1
profile = "y"
fields = true
)toml";

const std::string open_elements = R"toml(
mesh = { order = 4, box = { lower = [0, -1, 0], upper = [3, 1, 1], elements = [3, 2, 1], periodic = ["z"] } }
fluid = { viscosity = "0.01 + 0.001*T", conductivity = 0.01, heat_source = "x*t" }
les.model = "wale"
initial = { velocity = ["1 - y^2", 0, 0], temperature = "y^2", perturbation.amplitude = 0.1 }
[boundary]
xmin = { type = "inflow", velocity = ["1 - y^2", 0, 0], temperature = 0, recycle = [2, 0, 0] }
xmax.type = "outflow"
ymin = { type = "wall", heat_flux = "0.01*(1 + t)" }
ymax = { type = "wall", heat_transfer_coefficient = 0.1, ambient_temperature = 1 }
)toml";

const std::string periodic_elements = R"toml(
mesh = { order = 4, box = { lower = [0, -1, 0], upper = [3, 1, 1], elements = [3, 2, 1], periodic = ["x", "z"] } }
fluid = { viscosity = 0.01, conductivity = 0.01, bulk_velocity = [1, 0, 0], periodic_heating = "x" }
les.model = "relaxation"
initial = { velocity = ["1 - y^2", 0, 0], temperature = "y^2", perturbation.amplitude = 0.1 }
boundary.default = { type = "wall", heat_flux = 0.01 }
)toml";

const std::string open_cells = R"toml(
mesh.cartesian = { lower = [0, -1, 0], upper = [3, 1, 1], cells = [12, 6, 8], stretch = [0, 1, 0], periodic = ["z"] }
fluid = { viscosity = 0.01, conductivity = 0.01, heat_source = "x*t" }
initial = { velocity = ["1 - y^2", 0, 0], temperature = "y^2", perturbation.amplitude = 0.1 }
[boundary]
xmin = { type = "inflow", velocity = ["1 - y^2", 0, 0], temperature = 0 }
xmax.type = "outflow"
default = { type = "wall", heat_flux = 0.01 }
)toml";

const std::string periodic_cells = R"toml(
mesh.cartesian = { lower = [0, -1, 0], upper = [3, 1, 1], cells = [12, 6, 8], periodic = ["x", "z"] }
fluid = { viscosity = 0.01, conductivity = 0.01, bulk_velocity = [1, 0, 0] }
initial = { velocity = ["1 - y^2", 0, 0], temperature = "y^2", perturbation.amplitude = 0.1 }
boundary.default = { type = "wall", heat_flux = 0.01 }
)toml";

/// The most that one rank may take.
struct Budget {
  int launches;
  int waits;
};

struct Trial {
  std::string flow;
  std::vector<std::string> overrides;
  bool has_elements;
  /// Besides what the iterations of spectral elements take.
  Budget step;
};

constexpr Budget per_iteration{130, 4};
/// For reading every monitor and sampling every statistic once.
constexpr Budget per_observation{1800, 120};

void expect_within(const Counts& counts, const Budget& budget) {
  EXPECT_THAT(counts.allocated, testing::IsEmpty());
  // An exchange waits once, and copies at most once each way.
  EXPECT_LE(counts.staged_copies, 2 * counts.fences);
  if (Communicator::world().size() > 1) return;
  EXPECT_EQ(counts.fences, 0);
  EXPECT_LE(counts.launches, budget.launches) << details(counts);
  EXPECT_LE(counts.waits(), budget.waits) << details(counts);
}

Counts check_step(physics::Flow& flow, double cfl, const Trial& trial) {
  physics::StepReport report;
  Counts counts = counts_of([&] { report = flow.advance(flow.step_for_cfl(cfl)); });
  EXPECT_EQ(report.subcycles > 0, trial.has_elements && cfl > 1);
  EXPECT_EQ(counts.other_copies, 0);
  if (Communicator::world().size() > 1 && !on_gpu) {
    EXPECT_EQ(counts.staged_copies > 0, stages_messages());
    EXPECT_EQ(counts.fences > 0, stages_messages());
  }
  const int iterations =
      trial.has_elements ? report.pressure_iterations + report.velocity_iterations + report.scalar_iterations : 0;
  // The first step chooses its size by trials, and with elements it is made of three.
  const int parts = flow.steps() == 1 ? 3 : 1;
  expect_within(counts, {parts * trial.step.launches + iterations * per_iteration.launches,
                         parts * trial.step.waits + iterations * per_iteration.waits});
  return counts;
}

/// Returns the last readings.
std::map<std::string, double> check_steps(const Trial& trial) {
  // A profile is the largest thing that the host sees. A field takes 2000 bytes or more on any rank.
  constexpr std::uint64_t most_bytes = 1500;
  monitor::test::Watched watched(trial.flow + observation, trial.overrides);
  std::map<std::string, double> row = watched.row();
  for (const double cfl : {0.3, 0.3, 1.2, 0.3}) {
    SCOPED_TRACE(fmt::format("step {}", watched.solver.steps() + 1));
    const Counts step = check_step(watched.solver, cfl, trial);
    const Counts observed = counts_of([&] {
      watched.observer.after_step();
      EXPECT_GT(watched.solver.measures().kinetic_energy, 0);
      row = watched.row();
    });
    EXPECT_LE(observed.largest_other_copy, most_bytes);
    expect_within(observed, per_observation);
    if (watched.solver.steps() == 4 && Communicator::world().rank() == 0)
      fmt::print("A step: {}Its monitors and statistics: {}", totals(step), totals(observed));
  }
  return row;
}

void check_residency(const Trial& trial) {
  const std::map<std::string, double> usual = check_steps(trial);
  if (Communicator::world().size() == 1) return;
  const test::ScopedVariable staged("PLENUM_STAGE_MESSAGES", "1");
  EXPECT_EQ(check_steps(trial), usual);
}

TEST(Residency, ElementsWithRecyclingOutflowAndWale) { check_residency({open_elements, {}, true, {200, 30}}); }
TEST(Residency, ElementsWithHeldFlowAndRelaxation) { check_residency({periodic_elements, {}, true, {200, 40}}); }
TEST(Residency, CellsWithOutflowAndImplicitDiffusion) {
  check_residency({open_cells, {"time.diffusion=implicit"}, false, {600, 5}});
}
TEST(Residency, CellsThatTurnImplicitAllocateNothing) {
  monitor::test::Watched watched(periodic_cells + observation, {"mesh.cartesian.stretch=[0, 12, 0]"});
  EXPECT_EQ(watched.solver.advance(1e-6).velocity_iterations, 0);
  const Counts counts = counts_of([&] { EXPECT_GT(watched.solver.advance(1e-2).velocity_iterations, 0); });
  expect_within(counts, {600, 5});
}
TEST(Residency, CellsWithHeldFlow) { check_residency({periodic_cells, {}, false, {160, 5}}); }

}  // namespace
}  // namespace plenum::run
