#include <plenum/core/timers.hpp>
#include <plenum/poisson/detail/tuner.hpp>
#include <set>

namespace plenum::poisson::detail {
namespace {

// Operation counts are not wrong by more than this, and a gain below the margin may be noise.
constexpr double plausible_ratio = 1.8;
constexpr double margin = 0.95;
constexpr int trials_per_question = 3;

/// One thing to decide: which of several values a plan has.
enum class Question { layout, x, y, z, lines, exchange };

int answer(Question question, const Plan& plan) {
  if (question == Question::layout) return 3 * plan.ranks[0] + Roles(plan).line;
  if (question == Question::lines) return static_cast<int>(plan.lines);
  if (question == Question::exchange) return static_cast<int>(plan.exchange);
  return static_cast<int>(plan.methods[static_cast<int>(question) - static_cast<int>(Question::x)]);
}

constexpr std::array questions{Question::layout, Question::x,     Question::y,
                               Question::z,      Question::lines, Question::exchange};

// A new layout brings its own methods; any other question leaves the rest alone.
bool differs_only_in(Question question, const Plan& a, const Plan& b) {
  return question == Question::layout || std::all_of(questions.begin(), questions.end(), [&](Question other) {
           return other == question || answer(other, a) == answer(other, b);
         });
}

class Trials {
 public:
  Trials(const Communicator& comm, const Problem& problem, Operators& operators, bool in_float)
      : comm_(comm), problem_(problem), operators_(operators), in_float_(in_float) {}

  /// The slowest rank's time, at best. A plan that is far behind `rival` gets no third run.
  double seconds(const Plan& plan, double rival) {
    const std::array<Range, 3> own = unknowns_of(problem_, plan, comm_.rank());
    // Rows are padded as a halo would pad them, and start cache lines.
    Block block =
        Block::packed(nullptr, {(own[0].count + 9) / 8 * 8, own[1].count + (own[2].count > 1 ? 2 : 0), own[2].count});
    if (static_cast<Index>(zeros_.size()) < block.size()) {
      zeros_ = {};
      zeros_ = allocate<double>("plenum::poisson::trial", block.size());
    }
    block.data = zeros_.data();
    block = block.part(0, {0, own[0].count}).part(1, {0, own[1].count});
    Direct direct(comm_, problem_, operators_, plan, in_float_);
    double best = std::numeric_limits<double>::infinity();
    for (int run = 0; run < 2 || (run < 3 && best < 1.3 * rival); ++run) {
      const Stopwatch watch;
      direct.solve(block, 0, 1);
      Kokkos::fence();
      best = std::min(best, comm_.max(watch.seconds()));
    }
    return best;
  }

 private:
  const Communicator& comm_;
  const Problem& problem_;
  Operators& operators_;
  bool in_float_;
  Array<double> zeros_;
};

}  // namespace

Plan fastest_plan(const Communicator& comm, const Problem& problem, Operators& operators,
                  const std::vector<Choice>& choices, bool in_float) {
  Trials trials(comm, problem, operators, in_float);
  Plan best = choices.front().plan;
  std::optional<double> best_seconds;
  for (const Question question : questions) {
    std::set<int> tried{answer(question, best)};
    for (const auto& [plan, cost] : choices) {
      if (cost > plausible_ratio * choices.front().cost || tried.size() > trials_per_question) break;
      if (!differs_only_in(question, plan, best) || !tried.insert(answer(question, plan)).second) continue;
      if (!best_seconds) best_seconds = trials.seconds(best, std::numeric_limits<double>::infinity());
      const double seconds = trials.seconds(plan, *best_seconds);
      if (!(seconds < margin * *best_seconds)) continue;
      // The holder may have been timed in a slow moment.
      best_seconds = std::min(*best_seconds, trials.seconds(best, seconds));
      if (seconds < margin * *best_seconds) {
        best = plan;
        best_seconds = seconds;
      }
    }
  }
  return best;
}

}  // namespace plenum::poisson::detail
