// The run loop as a C++ program uses it. tests/app has what the command line shows.
#include <plenum/output/hdf5_file.hpp>
#include <plenum/run/run.hpp>

#include "output/folder_test.hpp"

namespace plenum::run {
namespace {

const char* const channel = R"toml(
parameters = { force = 1, nu = "force/2", last = 6, unused = 3 }
mesh = { order = 3, box = { lower = [0, -1], upper = [2, 1], elements = [2, 2], periodic = ["x"] } }
fluid = { viscosity = "nu", force = [1, 0] }
boundary = { ymin.type = "wall", ymax.type = "wall" }
time = { steps = "last", step = 0.01 }
)toml";

class RunLoop : public output::FolderTest {
 protected:
  [[nodiscard]] RunOptions options_for(const std::string& name) const {
    RunOptions options;
    options.output = path / name;
    options.earlier_run = output::EarlierRun::resume;
    return options;
  }

  const cases::Case study = cases::parse_case(channel, "channel.toml");
};

TEST_F(RunLoop, ACallbackSeesEveryStepAndOneRankCanStopThemAll) {
  std::vector<std::int64_t> seen;
  RunOptions options = options_for("out");
  options.after_step = [&](const physics::Flow& flow, const physics::StepReport& report) {
    EXPECT_GT(report.solves, 0);
    seen.push_back(flow.steps());
    return flow.steps() == 4 && world.rank() == world.size() - 1 ? Next::stop : Next::go_on;
  };
  const Summary stopped = run_case(world, study, options);
  EXPECT_THAT(seen, testing::ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(stopped.ending, Ending::callback);
  EXPECT_EQ(stopped.field_files, 1);
  if (!output::Hdf5File::available()) return;

  const Summary resumed = run_case(world, study, options);
  EXPECT_THAT(seen, testing::ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(resumed.monitors.front().value, run_case(world, study, options_for("whole")).monitors.front().value);
}

TEST_F(RunLoop, ASignalToOneRankStopsThemAllAndTheEarlierHandlerReturns) {
  RunOptions options = options_for("out");
  options.after_step = [&](const physics::Flow& flow, const physics::StepReport& /*report*/) {
    if (flow.steps() == 2 && world.rank() == world.size() - 1) std::raise(SIGTERM);
    return Next::go_on;
  };
  const auto usual = std::signal(SIGTERM, SIG_IGN);
  const Summary summary = run_case(world, study, options);
  EXPECT_EQ(std::signal(SIGTERM, usual), SIG_IGN);
  EXPECT_EQ(summary.ending, Ending::signal);
  EXPECT_EQ(summary.steps, 2);
}

TEST_F(RunLoop, OnlyWhatTheFlowDependsOnDefinesACase) {
  const auto definition = [](const char* change) {
    return cases::parse_case(channel, "channel.toml", {change}).definition;
  };
  for (const char* change : {"parameters.last=9", "parameters.unused=0", "parameters.nu=force / 2", "time.cfl=1",
                             "output.fields=false", "checkpoint.keep=3", "mesh.order=5"}) {
    EXPECT_EQ(definition(change), study.definition) << change;
  }
  for (const char* change : {"parameters.force=2", "fluid.force=[1, 1e-9]", "boundary.ymax.type=symmetry"}) {
    EXPECT_NE(definition(change), study.definition) << change;
  }
}

}  // namespace
}  // namespace plenum::run
