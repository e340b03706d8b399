#include <fmt/core.h>

#include <algorithm>
#include <plenum/core/runtime.hpp>
#include <plenum/run/check.hpp>
#include <plenum/run/progress.hpp>
#include <plenum/run/recorder.hpp>
#include <plenum/run/run.hpp>

namespace plenum::run {
namespace {

template <class Work>
auto timed(Timers& timers, const char* name, const Work& work) {
  const Timers::Phase phase(timers, name);
  return work();
}

Clock clock_of(const sem::FlowSolver& solver) { return {solver.steps(), solver.time(), solver.last_step()}; }

Summary describe(const Communicator& comm, const cases::Case& study, const CheckedCase& checked) {
  Summary summary;
  summary.name = study.name;
  summary.elements = checked.mesh.global_elements;
  summary.order = checked.mesh.order;
  summary.nodes = checked.nodes();
  summary.ranks = comm.size();
  summary.threads = thread_count();
  return summary;
}

std::string headline(const Summary& summary) {
  return fmt::format("{}: {} elements of order {}, {} nodes; {} rank{} of {} thread{} ({})", summary.name,
                     summary.elements, summary.order, summary.nodes, summary.ranks, summary.ranks > 1 ? "s" : "",
                     summary.threads, summary.threads > 1 ? "s" : "", backend_name());
}

double next_step(const cases::TimeSettings& settings, const sem::FlowSolver& solver) {
  return settings.step ? *settings.step : adapted_step(settings, clock_of(solver), solver.step_for_cfl(settings.cfl));
}

void march(const cases::TimeSettings& settings, sem::FlowSolver& solver, Recorder& recorder, Progress& progress,
           Summary& summary) {
  double solves = 0;
  double pressure_iterations = 0;
  double velocity_iterations = 0;
  recorder.record(solver, clock_of(solver), {});
  while (!finished(settings, clock_of(solver))) {
    const Stopwatch watch;
    const sem::StepReport report = solver.advance(next_step(settings, solver));
    summary.stepping_seconds += watch.seconds();
    solves += report.solves;
    pressure_iterations += report.pressure_iterations;
    velocity_iterations += report.velocity_iterations;

    const Clock clock = clock_of(solver);
    progress.step(clock, report, steps_left(settings, clock));
    recorder.record(solver, clock, report);
  }
  summary.steps = solver.steps();
  summary.time = solver.time();
  summary.pressure_iterations = pressure_iterations / std::max(solves, 1.0);
  summary.velocity_iterations = velocity_iterations / std::max(solves, 1.0);
}

void measure_errors(const cases::FlowFormulas& exact, const sem::FlowSolver& solver, Summary& summary) {
  if (exact.velocity.given()) summary.velocity_error = solver.velocity_error(exact.velocity.vector());
  if (exact.pressure.given()) summary.pressure_error = solver.error(sem::FlowField::pressure, exact.pressure.scalar());
}

}  // namespace

Summary run_case(const Communicator& comm, const cases::Case& study, const RunOptions& options) {
  const Stopwatch watch;
  Timers timers;
  Progress progress(comm.rank() == 0 ? options.progress : nullptr);
  const output::ResultsFolder folder(comm, options.output.empty() ? study.name + ".out" : options.output.string(),
                                     options.overwrite);

  const CheckedCase checked = timed(timers, "mesh", [&] { return check_case(comm, study); });
  Summary summary = describe(comm, study, checked);
  progress.say(headline(summary));
  sem::FlowSolver solver =
      timed(timers, "set-up", [&] { return sem::FlowSolver(comm, checked.mesh, checked.flow, timers); });
  Observations observations(comm, study, solver, checked.mesh.boundary_names, folder);
  folder.claim();
  observations.write_plot_notes();
  Recorder recorder(comm, study, checked.mesh, folder, observations, timers);
  summary.setup_seconds = watch.seconds();

  march(study.time, solver, recorder, progress, summary);

  recorder.finish(summary);
  measure_errors(study.exact, solver, summary);
  summary.output = folder.path();
  summary.peak_memory_bytes = comm.sum(peak_memory_bytes());
  summary.phases = timers.totals();
  summary.total_seconds = watch.seconds();
  folder.write_summary(to_json(summary));
  return summary;
}

}  // namespace plenum::run
