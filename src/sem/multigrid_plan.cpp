#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/sem/multigrid_plan.hpp>

namespace plenum::sem {
namespace {

using Smoother = MultigridPlan::Smoother;
using Coarse = MultigridPlan::Coarse;
using RunTrial = std::function<Trial(const MultigridPlan&, int)>;

constexpr const char* archive_name = "flow/multigrid";
constexpr std::array degrees{2, 3, 4, 6, 9, 13, 20, 30};

// The longest over the shortest of the edges that meet at the element's first corner.
double aspect_ratio(const mesh::Mesh& mesh, int element) {
  const int nodes = mesh.nodes_per_element();
  const double* first = &mesh.coordinates[std::int64_t{element} * mesh.dimension * nodes];
  double shortest = HUGE_VAL;
  double longest = 0;
  for (int axis = 0, far = mesh.order; axis < mesh.dimension; ++axis, far *= mesh.order + 1) {
    double length = 0;
    for (int b = 0; b < mesh.dimension; ++b) length = std::hypot(length, first[b * nodes + far] - first[b * nodes]);
    shortest = std::min(shortest, length);
    longest = std::max(longest, length);
  }
  return longest / shortest;
}

struct Candidate {
  MultigridPlan plan;
  double iterations;
  double cost;
};

class Climber {
 public:
  Climber(const RunTrial& run, bool timed) : run_(run), timed_(timed) {}

  [[nodiscard]] Candidate evaluate(const MultigridPlan& plan) const {
    constexpr double most_work = 300;
    const Trial trial = run_(plan, static_cast<int>(std::ceil(most_work / plan.work())));
    // A solve overshoots its tolerance by half an iteration on average.
    return {plan, trial.iterations, (trial.iterations + 0.5) * (timed_ ? trial.seconds_per_iteration : plan.work())};
  }

  /// Lowers the degree while that pays, or else raises it.
  [[nodiscard]] Candidate climb(const Candidate& start) const {
    Candidate best = start;
    const int first = std::find(degrees.begin(), degrees.end(), start.plan.degree) - degrees.begin();
    for (const int step : {-1, 1}) {
      for (int rung = first + step; rung >= 0 && rung < static_cast<int>(degrees.size()); rung += step) {
        const Candidate next = evaluate({start.plan.smoother, degrees[rung], start.plan.coarse});
        if (!(next.cost < best.cost)) break;
        best = next;
      }
      if (best.plan.degree != start.plan.degree) break;
    }
    return best;
  }

  /// Another kind of plan is looked into only if it starts near the best.
  void challenge(const MultigridPlan& plan, Candidate& best) const {
    constexpr double near = 1.3;
    const Candidate start = evaluate(plan);
    if (!(start.cost < near * best.cost)) return;
    if (const Candidate other = climb(start); other.cost < best.cost) best = other;
  }

 private:
  const RunTrial& run_;
  bool timed_;
};

}  // namespace

int MultigridPlan::lower_degree() const {
  return std::clamp(smoother == Smoother::schwarz ? degree : (2 * degree + 2) / 3, 1, 6);
}

double MultigridPlan::work() const {
  const double below = coarse == Coarse::nodes ? 8 : 0.5 + 0.2 * lower_degree();
  return 1.5 + (smoother == Smoother::schwarz ? 1 : 0.55) * degree + below;
}

std::vector<std::string> smoother_names() { return {"schwarz", "jacobi"}; }
std::vector<std::string> coarse_names() { return {"orders", "nodes"}; }

std::string to_string(const MultigridPlan& plan) {
  return fmt::format("{{ smoother = '{}', degree = {}, coarse = '{}' }}",
                     smoother_names()[static_cast<int>(plan.smoother)], plan.degree,
                     coarse_names()[static_cast<int>(plan.coarse)]);
}

void save_plan(physics::ArchiveWriter& archive, const MultigridPlan& plan) {
  archive.put_numbers(archive_name, {plan.smoother == Smoother::jacobi ? 1.0 : 0.0, static_cast<double>(plan.degree),
                                     plan.coarse == Coarse::nodes ? 1.0 : 0.0});
}

std::optional<MultigridPlan> saved_plan(const physics::ArchiveReader& archive) {
  if (!archive.has(archive_name)) return std::nullopt;
  const std::vector<double> saved = archive.numbers(archive_name);
  if (saved.size() != 3 || !(saved[1] >= 1 && saved[1] <= MultigridPlan::max_degree))
    throw InputError(fmt::format("the checkpoint's {} is no plan of the pressure solver", archive_name));
  return MultigridPlan{saved[0] == 1 ? Smoother::jacobi : Smoother::schwarz, static_cast<int>(saved[1]),
                       saved[2] == 1 ? Coarse::nodes : Coarse::orders};
}

PlanSearch PlanSearch::for_mesh(const Communicator& comm, const mesh::Mesh& mesh) {
  constexpr GlobalIndex least_timed_nodes = 250000;
  constexpr double flat = 50;
  double flattest = 0;
  GlobalIndex nodes = 0;
  for (int element = 0; element < mesh.elements(); ++element) {
    if (mesh.regions[element] != mesh::Region::fluid) continue;
    flattest = std::max(flattest, aspect_ratio(mesh, element));
    nodes += mesh.nodes_per_element();
  }
  return {comm.sum(nodes) >= least_timed_nodes, comm.max(flattest) > flat};
}

MultigridPlan PlanSearch::best(const RunTrial& run) const {
  constexpr double few_iterations = 9;
  const Climber climber(run, timed);
  const Candidate standard = climber.evaluate({});
  if (!timed && standard.iterations <= few_iterations) return standard.plan;
  Candidate best = climber.climb(standard);
  // A Jacobi step costs about half as much, and does less.
  climber.challenge({Smoother::jacobi, *std::upper_bound(degrees.begin(), degrees.end() - 1, best.plan.degree)}, best);
  if (has_flat_elements && standard.iterations > few_iterations)
    climber.challenge({Smoother::schwarz, 3, Coarse::nodes}, best);
  return best.plan;
}

std::int64_t plan_bytes(const Communicator& comm, const mesh::Mesh& mesh, const std::optional<MultigridPlan>& pinned) {
  constexpr std::int64_t per_node = 350;
  const bool on_nodes = pinned ? pinned->coarse == Coarse::nodes : PlanSearch::for_mesh(comm, mesh).has_flat_elements;
  return on_nodes ? per_node * mesh.elements() * mesh.nodes_per_element() : 0;
}

}  // namespace plenum::sem
