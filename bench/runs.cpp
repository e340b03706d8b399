// Whole runs of a channel flow, as `plenum run` does them. Each row changes one thing, and is compared with the row
// that it differs from.
#include <fmt/core.h>

#include <cmath>
#include <plenum/bench/benchmarks.hpp>
#include <plenum/bench/measure.hpp>
#include <plenum/bench/scratch_folder.hpp>
#include <plenum/output/hdf5_file.hpp>
#include <plenum/run/run.hpp>

namespace plenum::bench {
namespace {

using Overrides = std::vector<std::string>;

// The first steps are dearer. Ten of the rest have one sample of the monitors.
constexpr int first_steps = 3;
constexpr int timed_steps = 10;

constexpr const char* channel = R"toml(
lower = [0, -1, 0]
upper = ["2*pi", 1, "2*pi"]
stretch = [0, 2, 0]
periodic = ["x", "z"]
[fluid]
viscosity = "1/3000"
[initial]
velocity = ["(1 - y^2)*(1 + sin(3*z + 4*y)*cos(2*x)/2)", "(1 - y^2)^2*sin(3*x)*cos(2*z)/4", "(1 - y^2)*cos(4*x + 5*y)/2"]
[boundary.default]
type = "wall"
[output]
fields = false
monitors_every_steps = 1000
[checkpoint]
enabled = false
)toml";

// The parameter n is the elements or cells along an axis, such that there are about `points` points.
std::string on_elements(Size size) {
  return fmt::format(R"toml([parameters]
points = {}
d = 3
N = 7
n = "floor(points^(1/d)/(N + 1) + 0.5)"
[mesh]
order = "N"
[mesh.box]
elements = ["n", "n", "n"]{})toml",
                     size == Size::small ? 40 * 40 * 40 : 80 * 80 * 80, channel);
}

std::string on_grid(Size size) {
  return fmt::format(R"toml([parameters]
points = {}
d = 3
n = "floor(points^(1/d) + 0.5)"
[mesh.cartesian]
cells = ["n", "n", "n"]{})toml",
                     size == Size::small ? 48 * 48 * 48 : 128 * 128 * 128, channel);
}

struct Variant {
  std::string name;
  Overrides overrides;
  /// Empty for the first variant.
  std::string neighbour{};
  /// Whether its set-up gets a row too.
  bool shows_setup = false;
};

Overrides operator+(Overrides first, const Overrides& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Overrides in_two_dimensions(const std::string& table, const std::string& counts) {
  return {"parameters.d=2",
          table + ".lower=[0, -1]",
          table + ".upper=['2*pi', 1]",
          table + ".stretch=[0, 2]",
          table + ".periodic=['x']",
          fmt::format("{}.{}=['n', 'n']", table, counts),
          "initial.velocity=['(1 - y^2)*(1 + sin(4*y)*cos(2*x)/2)', '(1 - y^2)^2*sin(3*x)/4']"};
}

Overrides heat() { return {"fluid.conductivity=1/2000", "initial.temperature=y + sin(2*x)*cos(z)"}; }

// What both solvers can do.
std::vector<Variant> shared_variants() {
  const Overrides monitors{"output.monitors_every_steps=10", "monitor.friction_factor={}", "monitor.y_plus={}",
                           "monitor.probe.point=[1, 0.5, 1]"};
  return {{"force in time", {"fluid.force=['0.1*sin(3*t + x)*cos(z)', 0, '0.1*exp(-t*y^2)']"}},
          {"inseparable force", {"fluid.force=['0.1*sin(x*y*z - t)', 0, '0.1*exp(-t*(x + y*z)^2)']"}},
          {"wall in time", {"boundary.default.velocity=['0.1*sin(3*t + z)', 0, 0]"}},
          {"held flow", {"fluid.bulk_velocity=[0.7, 0, 0]"}},
          {"temperature", heat()},
          {"buoyancy",
           heat() + Overrides{"fluid.gravity=[0, -1, 0]", "fluid.expansion=0.1", "fluid.reference_temperature=0"},
           "temperature"},
          {"source in time", heat() + Overrides{"fluid.heat_source=sin(3*t + x)*cos(z)"}, "temperature"},
          {"monitors", monitors},
          {"statistics", monitors + Overrides{"statistics.start=0", "statistics.profile=y"}}};
}

std::vector<Variant> element_variants() {
  const Overrides plates{"mesh.box.solid=abs(y) > 0.8", "solid.conductivity=0.01", "solid.heat_source=1"};
  std::vector<Variant> variants{
      {"order 7", {}, "", true},
      {"2-D", in_two_dimensions("mesh.box", "elements"), "", true},
      {"curved", {"mesh.transform=['x + sin(z + 2*y)/4', 'y + sin(x)*cos(z)/8', 'z + sin(x + 2*y)/4']"}, "", true},
      {"flat elements", {"mesh.box.stretch=[0, 4, 0]"}, "", true},
      {"inflow in time",
       {"mesh.box.periodic=['z']", "boundary.xmax.type=outflow", "boundary.xmin.type=inflow",
        "boundary.xmin.velocity=['(1 - y^2)*(1 + sin(3*z + 4*y)*cos(2*t)/2)', 0, 0]"}},
      {"conjugate heat", heat() + plates, "temperature", true},
      {"viscosity in x", {"fluid.viscosity=(2 + sin(x))/6000"}},
      {"viscosity in T", heat() + Overrides{"fluid.viscosity=exp(-T/4)/3000"}, "temperature"},
      {"relaxation", {"les.model=relaxation"}},
      {"WALE", {"les.model=wale"}}};
  for (int order = 3; order <= 15; ++order) {
    if (order != 7)
      variants.push_back(
          {fmt::format("order {}", order), {fmt::format("parameters.N={}", order)}, "", order % 12 == 3});
  }
  return variants;
}

std::vector<Variant> grid_variants(Size size) {
  return {{"channel", {}, "", true},
          {"prime sizes",
           {size == Size::small ? "mesh.cartesian.cells=[47, 43, 53]" : "mesh.cartesian.cells=[127, 131, 113]"},
           "",
           true},
          {"2-D", in_two_dimensions("mesh.cartesian", "cells"), "", true},
          {"2-D, periodic",
           in_two_dimensions("mesh.cartesian", "cells") +
               Overrides{"mesh.cartesian.stretch=[0, 0]", "mesh.cartesian.periodic=['x', 'y']", "boundary={}"}},
          {"stretched along all axes", {"mesh.cartesian.stretch=[1, 2, 1]"}},
          {"implicit diffusion", {"time.diffusion=implicit"}}};
}

/// Runs variants of one case.
class Runner {
 public:
  Runner(const Communicator& ranks, std::string group, std::string text)
      : ranks_(ranks), group_(std::move(group)), text_(std::move(text)), folder_(ranks) {}

  run::Summary run(const Overrides& overrides, output::EarlierRun earlier = output::EarlierRun::overwrite) {
    run::RunOptions options;
    options.output = folder_ / "out";
    options.earlier_run = earlier;
    options.handle_signals = false;
    Stopwatch watch;
    options.after_step = [&](const physics::Flow& flow, const physics::StepReport& report) {
      if (flow.steps() == first_steps) {
        watch = {};
        iterations_ = 0;
      } else {
        step_seconds_ = watch.seconds() / timed_steps;
        iterations_ += static_cast<double>(report.pressure_iterations) / timed_steps;
      }
      return run::Next::go_on;
    };
    const Overrides length{fmt::format("time.steps={}", first_steps + timed_steps)};
    return run::run_case(ranks_, cases::parse_case(text_, "bench.toml", length + overrides), options);
  }

  [[nodiscard]] Row row(const std::string& name, const run::Summary& summary, double seconds,
                        const std::string& neighbour) const {
    const run::Extent& extent = summary.extent;
    const auto points = static_cast<double>(extent.nodes + extent.cells);
    Row row = plain_row(group_, name, static_cast<int>(std::lround(std::pow(points, 1.0 / extent.dimension))),
                        ranks_.max(seconds), points);
    if (name != neighbour) row.neighbour = group_ + " " + neighbour;
    return row;
  }

  void add_rows(const Variant& variant, const std::string& first, std::vector<Row>& rows) {
    const run::Summary summary = run(variant.overrides);
    rows.push_back(row(variant.name, summary, step_seconds_, variant.neighbour.empty() ? first : variant.neighbour));
    if (summary.extent.cells == 0) rows.back().iterations = iterations_;
    if (!variant.shows_setup) return;
    rows.push_back(row(variant.name + ", set-up", summary, summary.setup_seconds, variant.name));
    rows.back().note = summary.poisson_plan;
  }

  /// The seconds that one phase takes in a run.
  Row phase_row(const std::string& name, const std::string& phase, const Overrides& overrides,
                const std::string& neighbour, output::EarlierRun earlier = output::EarlierRun::overwrite) {
    const run::Summary summary = run(overrides, earlier);
    const auto is_it = [&](const Timers::Total& total) { return total.name == phase; };
    return row(name, summary, std::find_if(summary.phases.begin(), summary.phases.end(), is_it)->seconds, neighbour);
  }

 private:
  const Communicator& ranks_;
  std::string group_;
  std::string text_;
  ScratchFolder folder_;
  double step_seconds_ = 0;
  double iterations_ = 0;
};

std::vector<Row> step_rows(Runner runner, const std::vector<Variant>& own) {
  std::vector<Row> rows;
  for (const std::vector<Variant>& variants : {own, shared_variants()}) {
    for (const Variant& variant : variants) runner.add_rows(variant, own.front().name, rows);
  }
  return rows;
}

void add_file_rows(Runner runner, bool has_nek_format, std::vector<Row>& rows) {
  const std::string step = "step";
  runner.add_rows({step, {}}, step, rows);
  const Overrides fields{"time.steps=0", "output.fields=true"};
  if (has_nek_format)
    rows.push_back(runner.phase_row("Nek fields", "output", fields + Overrides{"output.format=nek"}, step));
  if (!output::Hdf5File::available()) return;
  rows.push_back(runner.phase_row("HDF5 fields", "output", fields, step));
  rows.push_back(runner.phase_row("checkpoint", "checkpoints", {"checkpoint.enabled=true"}, step));
  const run::Summary resumed = runner.run({"checkpoint.enabled=true"}, output::EarlierRun::resume);
  rows.push_back(runner.row("resuming", resumed, resumed.setup_seconds, step));
}

}  // namespace

std::vector<Row> flow_rows(const Communicator& ranks, const Machine& /*machine*/, Size size) {
  return step_rows({ranks, "flow", on_elements(size)}, element_variants());
}

std::vector<Row> grid_rows(const Communicator& ranks, const Machine& /*machine*/, Size size) {
  return step_rows({ranks, "grid", on_grid(size)}, grid_variants(size));
}

std::vector<Row> file_rows(const Communicator& ranks, const Machine& /*machine*/, Size size) {
  std::vector<Row> rows;
  add_file_rows({ranks, "files, elements:", on_elements(size)}, true, rows);
  add_file_rows({ranks, "files, grid:", on_grid(size)}, false, rows);
  return rows;
}

std::vector<Row> start_rows(const Communicator& ranks, const Machine& machine) {
  std::vector<Row> rows;
  if (machine.start_seconds)
    rows.push_back(plain_row("start", "program, MPI and Kokkos", 1, *machine.start_seconds, 1));
  const auto add = [&](const std::string& name, const std::string& text) {
    Runner runner(ranks, "start", text);
    const Stopwatch watch;
    const run::Summary summary = runner.run({"parameters.points=4096", "time.steps=1"});
    rows.push_back(runner.row(name, summary, watch.seconds(), name));
  };
  add("tiny case on elements", on_elements(Size::small));
  add("tiny case on a grid", on_grid(Size::small));
  return rows;
}

}  // namespace plenum::bench
