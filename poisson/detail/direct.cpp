#include <plenum/poisson/detail/direct.hpp>
#include <plenum/poisson/solver.hpp>

namespace plenum::poisson {
namespace detail {
namespace {

std::array<int, 3> counts(const std::array<Range, 3>& ranges) {
  return {ranges[0].count, ranges[1].count, ranges[2].count};
}

// Pieces of about a megabyte stay in cache from transform to message, but each message should be worth sending.
// The count is the same on all ranks.
int piece_count(const Problem& problem, const Roles& roles) {
  const Index cells = Index{problem[0].cells()} * problem[1].cells() * problem[2].cells();
  const Index each = cells / roles.parts[1] / roles.parts[2];
  const Index piece = on_gpu ? 1 << 23 : std::max(1 << 17, 4096 * std::max(roles.parts[1], roles.parts[2]));
  const int planes = problem[roles.line].cells() / roles.parts[roles.line];
  return static_cast<int>(std::min<Index>(planes, each / piece + 2));
}

// The ranks that differ from this one only along y (1) or z (2).
Communicator ranks_along(const Communicator& comm, const Plan& plan, int axis) {
  return comm.split(axis == 1 ? comm.rank() / plan.ranks[0] : comm.rank() % plan.ranks[0]);
}

}  // namespace

Operators::Operators(const Problem& problem)
    : chains_{chain_of(problem[0]), chain_of(problem[1]), chain_of(problem[2])} {}

bool Operators::singular() const {
  return std::all_of(chains_.begin(), chains_.end(), [](const Chain& chain) { return chain.singular(); });
}

const Eigenbasis& Operators::basis(int axis, Method method) {
  const bool fourier = method == Method::fft && chains_[axis].size() > 1;
  Eigenbasis& basis = bases_[{axis, fourier}];
  if (basis.size() == 0) basis = fourier ? fourier_basis(chains_[axis]) : dense_basis(chains_[axis]);
  return basis;
}

std::array<Range, 3> unknowns_of(const Problem& problem, const Plan& plan, int rank) {
  return {unknowns_of(problem[0], 1, 0), unknowns_of(problem[1], plan.ranks[0], rank % plan.ranks[0]),
          unknowns_of(problem[2], plan.ranks[1], rank / plan.ranks[0])};
}

Direct::Direct(const Communicator& comm, const Problem& problem, Operators& operators, const Plan& plan,
               bool in_float) {
  const Roles roles(plan);
  const int pieces = piece_count(problem, roles);
  const bool shares_lines = roles.parts[roles.line] > 1;
  const bool transposes_lines = shares_lines && plan.lines == Lines::transposed;
  Modes modes{roles.line, unknowns_of(problem, plan, comm.rank()), {}};

  const auto transform = [&](int axis, bool in_pieces) {
    if (stages_.empty() || stages_.back().transpose) stages_.push_back({Transforms(roles.line), std::nullopt});
    const Index planes = (modes.ranges[roles.line].count - 1) / (in_pieces ? pieces : 1) + 1;
    stages_.back().transforms.add(axis, operators.basis(axis, plan.methods[axis]), plan.methods[axis], in_float,
                                  planes * modes.ranges[3 - axis - roles.line].count);
  };
  const auto transpose = [&](int split, int joined) {
    std::vector<Range> held(roles.parts[joined]);
    for (int part = 0; part < roles.parts[joined]; ++part)
      held[part] = unknowns_of(problem[joined], roles.parts[joined], part);
    const Transpose::Layout layout{counts(modes.ranges), split, joined, held, roles.line, pieces};
    modes.ranges[split] =
        stages_.back().transpose.emplace(ranks_along(comm, plan, joined), layout, plan.exchange).kept();
    modes.ranges[joined] = {0, problem[joined].unknowns()};
  };
  transform(roles.first, roles.parts[roles.second] > 1 || transposes_lines);
  if (roles.parts[roles.second] > 1) transpose(roles.first, roles.second);
  transform(roles.second, transposes_lines);
  if (transposes_lines) transpose(roles.second, roles.line);

  for (const int axis : other_axes(roles.line)) {
    const auto first = operators.basis(axis, plan.methods[axis]).eigenvalues.begin() + modes.ranges[axis].first;
    modes.eigenvalues[axis].assign(first, first + modes.ranges[axis].count);
  }
  std::optional<Communicator> sharers;
  if (shares_lines && !transposes_lines) sharers = ranks_along(comm, plan, roles.line);
  tridiagonal_.emplace(sharers ? &*sharers : nullptr, operators.chain(roles.line), modes, plan);
  if (operators.singular())
    singular_line_.emplace(comm, sharers ? &*sharers : nullptr, operators.chain(roles.line), modes);
}

void Direct::solve(const Block& block, double shift, double scale) { solve_from(0, block, shift, scale); }

double Direct::source_mean(double shift) const {
  return singular_line_ && shift == 0 ? singular_line_->source_mean() : 0;
}

void Direct::solve_from(std::size_t stage, const Block& block, double shift, double scale) {
  if (stage == stages_.size()) {
    const bool singular = singular_line_ && shift == 0;
    if (singular) singular_line_->balance_source(block);
    tridiagonal_->solve(block, shift, scale);
    if (singular) singular_line_->centre_solution(block);
    return;
  }
  const Stage& now = stages_[stage];
  const auto go = [&](Direction direction) {
    now.transpose ? now.transpose->run(direction, block, &now.transforms) : now.transforms.apply(direction, block);
  };
  go(forward);
  solve_from(stage + 1, now.transpose ? now.transpose->result() : block, shift, scale);
  go(backward);
}

}  // namespace detail

std::int64_t workspace_bytes(const Problem& problem, const Plan& plan) {
  const detail::Roles roles(plan);
  const Box box = pencil_of(problem, plan.ranks, plan.ranks[0] * plan.ranks[1] - 1).box;
  const Index cells = Index{box.count[0]} * box.count[1] * box.count[2];
  const Index transposed = cells + 4 * cells / detail::piece_count(problem, roles);
  Index values = detail::thomas_scratch_size(box.count[roles.line], box.count[roles.first], box.count[roles.second]);
  if (roles.parts[roles.second] > 1) values += transposed;
  if (roles.parts[roles.line] > 1 && plan.lines == Lines::transposed) values += transposed;
  if (roles.parts[roles.line] > 1 || problem[roles.line].periodic()) values += 21 * cells / box.count[roles.line];
  for (const int axis : detail::other_axes(roles.line)) {
    const Index n = problem[axis].cells();
    if (plan.methods[axis] != Method::fft) values += n * n * (detail::is_mirrored(chain_of(problem[axis])) ? 1 : 2);
    const bool batched = detail::device_layout || plan.methods[axis] == Method::gemm;
    values += 2 * n * (batched ? detail::batch_lanes(static_cast<int>(n), cells / box.count[axis]) : 16);
  }
  return values * static_cast<Index>(sizeof(double));
}

}  // namespace plenum::poisson
