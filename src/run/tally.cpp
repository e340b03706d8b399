#include <algorithm>
#include <plenum/run/tally.hpp>

namespace plenum::run {

void Tally::add(const physics::StepReport& report, std::size_t scalars) {
  last = report;
  solves += report.solves;
  pressure_iterations += report.pressure_iterations;
  velocity_iterations += report.velocity_iterations;
  scalar_solves += report.solves * static_cast<double>(scalars);
  scalar_iterations += report.scalar_iterations;
  concluded = settled = false;
}

void Tally::report_to(Summary& summary) const {
  summary.pressure_iterations = pressure_iterations / std::max(solves, 1.0);
  summary.velocity_iterations = velocity_iterations / std::max(solves, 1.0);
  if (scalar_solves > 0) summary.scalar_iterations = scalar_iterations / scalar_solves;
  summary.unsteadiness = last.unsteadiness;
}

void Tally::save(physics::ArchiveWriter& archive) const {
  archive.put_numbers("run/totals",
                      {solves, pressure_iterations, velocity_iterations, scalar_solves, scalar_iterations});
  const std::vector<int> counts{
      last.subcycles, last.solves, last.pressure_iterations, last.velocity_iterations, last.scalar_iterations,
      concluded,      settled};
  archive.put_numbers("run/last_step", {counts.begin(), counts.end()});
  archive.put_number("run/cfl", last.cfl);
  if (last.unsteadiness) archive.put_number("run/unsteadiness", *last.unsteadiness);
}

void Tally::resume(const physics::ArchiveReader& archive) {
  const std::vector<double> totals = archive.numbers("run/totals");
  const std::vector<double> saved = archive.numbers("run/last_step");
  const std::vector<int> counts(saved.begin(), saved.end());
  last = {archive.number("run/cfl"), counts.at(0), counts.at(1), counts.at(2), counts.at(3), counts.at(4), {}};
  if (archive.has("run/unsteadiness")) last.unsteadiness = archive.number("run/unsteadiness");
  *this = {last,         totals.at(0), totals.at(1),     totals.at(2),
           totals.at(3), totals.at(4), counts.at(5) > 0, counts.at(6) > 0};
}

}  // namespace plenum::run
