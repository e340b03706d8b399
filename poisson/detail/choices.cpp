#include <fmt/core.h>

#include <cmath>
#include <plenum/core/errors.hpp>
#include <plenum/poisson/detail/choices.hpp>
#include <plenum/poisson/detail/libraries.hpp>
#include <plenum/poisson/detail/tile_fft.hpp>

namespace plenum::poisson {
namespace detail {
namespace {

#ifdef PLENUM_POISSON_GPU
constexpr bool for_gpu = true;
#else
constexpr bool for_gpu = false;
#endif

// The eigenvectors of a longer axis would take tens of gigabytes.
constexpr int longest_dense_axis = 20'000;

bool eliminates(Method method) { return method == Method::thomas || method == Method::cyclic_reduction; }

// Why an axis cannot take a method; empty if it can.
std::string objection(const Chain& chain, Method method) {
  if (method == Method::fft && !have_fft) return "this build has no FFT library";
  if (method == Method::gemm && !have_gemm) return "this build has no Kokkos Kernels";
  if (method == Method::fft && chain.size() > 1 && !is_uniform(chain)) return "an FFT needs equal cells";
  if ((method == Method::gemm || method == Method::product) && chain.size() > longest_dense_axis) {
    return fmt::format("a dense transform takes at most {} cells", longest_dense_axis);
  }
  return "";
}

double fft_cost(const Chain& chain) {
  const int length = fourier_length(chain);
  if (!for_gpu) return 18 + tile_fft_cost(length) * length / chain.size();
  double per_value = 0;
  int rest = length;
  for (int factor = 2; factor <= 13; ++factor) {
    for (; rest % factor == 0; rest /= factor) per_value += (factor == 2 ? 3.5 : 5) * std::log2(factor);
  }
  if (rest > 1) per_value += std::min(9.0 * rest, 50 * std::log2(rest));
  return 25 + per_value * length / chain.size();
}

// One direction of a transform, or half an elimination.
double method_cost(const Chain& chain, Method method, int axis) {
  const double n = chain.size();
  const double products = is_mirrored(chain) ? n / 2 : n;
  const double strided = axis == 0 ? 100 : axis == 1 ? 1 : 0;
  if (method == Method::thomas) return 20 + strided;
  if (method == Method::cyclic_reduction) return (for_gpu ? 4 : 60) * std::log2(n + 1) + 21 + strided;
  if (n < 2) return method == Method::product ? 0 : 1;
  if (method == Method::fft) return fft_cost(chain);
  if (method == Method::gemm) return for_gpu ? 20 + products / 2 : 100 + 1.1 * products;
  return for_gpu ? 20 + 4 * products : 12 + products;
}

struct Option {
  Method method;
  double cost;
};

std::vector<Option> options_for(const Chain& chain, int axis, Method pinned) {
  std::vector<Option> options;
  for (const Method method : {Method::product, Method::gemm, Method::fft, Method::thomas, Method::cyclic_reduction}) {
    if (pinned != Method::automatic && pinned != method) continue;
    const std::string reason = objection(chain, method);
    if (reason.empty()) {
      options.push_back({method, method_cost(chain, method, axis)});
    } else if (pinned == method) {
      throw InputError(fmt::format("the plan's method for {} will not do: {}", axis_names[axis], reason));
    }
  }
  return options;
}

std::vector<Choice> method_choices(const Problem& problem, const Plan& pinned) {
  std::array<std::vector<Option>, 3> options;
  for (int axis = 0; axis < 3; ++axis) options[axis] = options_for(chain_of(problem[axis]), axis, pinned.methods[axis]);
  std::vector<Choice> found;
  for (const Option& x : options[0]) {
    for (const Option& y : options[1]) {
      for (const Option& z : options[2]) {
        Plan plan = pinned;
        plan.methods = {x.method, y.method, z.method};
        if (std::count_if(plan.methods.begin(), plan.methods.end(), eliminates) != 1) continue;
        found.push_back({plan, x.cost + y.cost + z.cost});
      }
    }
  }
  if (found.empty()) {
    throw InputError(fmt::format(
        "exactly one axis must be solved by thomas or cyclic_reduction, as must any stretched axis of over {} cells",
        longest_dense_axis));
  }
  return found;
}

std::vector<std::array<int, 2>> rank_grids(const Problem& problem, int rank_count, const std::array<int, 2>& pinned) {
  const int most_y = std::max(1, problem[1].unknowns());
  const int most_z = std::max(1, problem[2].unknowns());
  std::vector<std::array<int, 2>> grids;
  bool divides = false;
  for (int y = 1; y <= rank_count; ++y) {
    const int z = rank_count / y;
    if (y * z != rank_count || (pinned[0] != 0 && pinned[0] != y) || (pinned[1] != 0 && pinned[1] != z)) continue;
    divides = true;
    if (y <= most_y && z <= most_z) grids.push_back({y, z});
  }
  if (!divides)
    throw InputError(fmt::format("the plan has ranks={}x{}, but there are {}", pinned[0], pinned[1], rank_count));
  if (grids.empty()) {
    const bool open = pinned[0] == 0 && pinned[1] == 0;
    throw InputError(fmt::format(
        "the grid cannot feed {} ranks{}: they must be a product of at most {} along y and at most {} along z",
        rank_count, open ? "" : fmt::format(" as {}x{}", pinned[0], pinned[1]), most_y, most_z));
  }
  return grids;
}

// How much longer the fullest rank takes than the average.
double imbalance(int count, int parts) { return count == 0 ? 1 : std::ceil(1.0 * count / parts) * parts / count; }

double cost_on_ranks(const Problem& problem, const Plan& plan, double cost) {
  constexpr double transpose = 60;
  const Roles roles(plan);
  const int sharers = roles.parts[roles.line];
  const bool transposed = sharers > 1 && plan.lines == Lines::transposed;
  if (roles.parts[roles.second] > 1)
    cost += transpose * imbalance(problem[roles.first].cells(), roles.parts[roles.second]);
  if (transposed) cost += transpose * imbalance(problem[roles.second].cells(), sharers);
  if ((sharers > 1 && !transposed) || problem[roles.line].periodic()) cost += 10;
  if (sharers > 1 && !transposed) cost += 2 * transpose * sharers / problem[roles.line].cells();
  // A flow solver on these pencils sends about six layers each way for every solve, which thin slabs cannot afford.
  for (const int axis : {1, 2}) {
    if (roles.parts[axis] > 1) cost += 6 * transpose * roles.parts[axis] / problem[axis].cells();
  }
  return cost * imbalance(problem[1].cells(), plan.ranks[0]) * imbalance(problem[2].cells(), plan.ranks[1]);
}

// The first of the two is the default, and the only one where the choice has no effect.
template <class Enum>
std::vector<Enum> open_values(Enum pinned, bool matters, Enum first, Enum second) {
  if (pinned != Enum::automatic) return {pinned};
  return matters ? std::vector<Enum>{first, second} : std::vector<Enum>{first};
}

}  // namespace

Roles::Roles(const Plan& plan)
    : line(static_cast<int>(std::find_if(plan.methods.begin(), plan.methods.end(), eliminates) - plan.methods.begin())),
      parts{1, plan.ranks[0], plan.ranks[1]} {
  first = line != 0 ? 0 : parts[1] == 1 ? 1 : 2;
  second = 3 - line - first;
}

std::vector<Choice> choices(const Problem& problem, int rank_count, const Plan& pinned) {
  check(problem);
  const std::vector<std::array<int, 2>> grids = rank_grids(problem, rank_count, pinned.ranks);
  std::vector<Choice> found;
  for (const Choice& methods : method_choices(problem, pinned)) {
    for (const std::array<int, 2>& grid : grids) {
      Plan plan = methods.plan;
      plan.ranks = grid;
      const Roles roles(plan);
      if (roles.parts[roles.first] > 1) continue;
      for (const Lines lines :
           open_values(pinned.lines, roles.parts[roles.line] > 1, Lines::distributed, Lines::transposed)) {
        for (const Exchange exchange :
             open_values(pinned.exchange, rank_count > 1, Exchange::pairwise, Exchange::collective)) {
          plan.lines = lines;
          plan.exchange = exchange;
          found.push_back({plan, cost_on_ranks(problem, plan, methods.cost)});
        }
      }
    }
  }
  if (found.empty())
    throw InputError("x must be solved by elimination here, which needs the ranks along y alone or z alone");
  std::stable_sort(found.begin(), found.end(), [](const Choice& a, const Choice& b) { return a.cost < b.cost; });
  return found;
}

}  // namespace detail

Plan complete_plan(const Problem& problem, int rank_count, const Plan& pinned) {
  return detail::choices(problem, rank_count, pinned).front().plan;
}

}  // namespace plenum::poisson
