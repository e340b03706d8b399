#include <plenum/core/rank_groups.hpp>
#include <plenum/poisson/detail/tridiagonal.hpp>

namespace plenum::poisson::detail {
namespace {

Array<double> part_on_device(const std::vector<double>& values, int first, int count) {
  return to_device("plenum::poisson::chain",
                   std::vector<double>(values.begin() + first, values.begin() + first + count));
}

// The most that divide the ranks evenly and are few; failing that, the fewest.
int merging_ranks(int ranks) {
  int count = std::min(ranks, fan_in);
  while (ranks % count != 0) --count;
  if (count > 1) return count;
  for (count = fan_in; ranks % count != 0;) ++count;
  return count;
}

}  // namespace

Tridiagonal::Part::Part(int lines)
    : summaries("plenum::poisson::summaries", {lines, summary_size, 1}),
      joints("plenum::poisson::joints", {lines, 2, 1}) {}

Tridiagonal::Tridiagonal(const Communicator* sharers, const Chain& chain, const Modes& modes, const Plan& plan)
    : axis_(modes.axis),
      ring_(chain.ring),
      by_thomas_(plan.methods[axis_] == Method::thomas),
      ground_(chain.singular() ? 1 / chain.masses.back() : 0) {
  const Range nodes = modes.ranges[axis_];
  masses_ = part_on_device(chain.masses, nodes.first, nodes.count);
  links_ = part_on_device(chain.links, nodes.first, nodes.count + 1);
  if (!ring_ && nodes.end() == chain.size()) wall_link_ = chain.links.back();
  for (const int axis : other_axes(axis_))
    eigenvalues_[axis] = to_device("plenum::poisson::eigenvalues", modes.eigenvalues[axis]);
  const Block shape = Block::packed(nullptr, {modes.ranges[0].count, modes.ranges[1].count, modes.ranges[2].count});
  lane_axis_ = shape.lane_axis(axis_);
  const int lanes = shape.extent[lane_axis_];
  const int sheets = shape.extent[3 - axis_ - lane_axis_];
  if (by_thomas_)
    scratch_ = allocate<double>("plenum::poisson::ratios", thomas_scratch_size(nodes.count, lanes, sheets));
  if (ring_ || sharers != nullptr) parts_.emplace_back(lanes * sheets);
  if (sharers != nullptr) plan_mergers(*sharers, plan.exchange);
}

void Tridiagonal::plan_mergers(Communicator sharers, Exchange exchange) {
  while (sharers.size() > 1) {
    const int count = merging_ranks(sharers.size());
    const Communicator group = sharers.split(sharers.rank() / count);
    std::vector<Range> one_each(count);
    for (int rank = 0; rank < count; ++rank) one_each[rank] = {rank, 1};
    const auto collecting = [&](const Block& values) {
      return Transpose(group, {values.shape(), 0, 2, one_each, 1, 1}, exchange);
    };
    const Part& own = parts_.back();
    mergers_.push_back({collecting(own.links()), collecting(own.sources()), collecting(own.joints.block)});
    parts_.emplace_back(mergers_.back().joints.kept().count);
    sharers = sharers.split(sharers.rank() % count);
  }
}

void Tridiagonal::find_joints(const LineSet& lines) {
  const Block& own = parts_[0].summaries.block;
  summarise(lines, own.data);
  if (wall_link_ != 0) accumulate({}, own.part(1, {upper_excess, 1}), wall_link_);
  for (std::size_t k = 0; k < mergers_.size(); ++k) {
    if (merged_shift_ != lines.shift) mergers_[k].links.run(forward, parts_[k].links());
    mergers_[k].sources.run(forward, parts_[k].sources());
    merge_summaries(mergers_[k].parts(), parts_[k + 1].summaries.block);
  }
  merged_shift_ = lines.shift;
  solve_joints(parts_.back().summaries.block, ring_, parts_.back().joints.block);
  for (std::size_t k = mergers_.size(); k-- > 0;) {
    split_joints(mergers_[k].parts(), parts_[k + 1].joints.block);
    mergers_[k].joints.run(backward, parts_[k].joints.block);
  }
}

void Tridiagonal::solve(const Block& block, double shift, double scale) {
  if (block.size() == 0) return;  // as it then is on all that share its lines
  const int sheet_axis = 3 - axis_ - lane_axis_;
  const LineSet lines{block.data,
                      block.extent[axis_],
                      block.extent[lane_axis_],
                      block.extent[sheet_axis],
                      block.stride[axis_],
                      block.stride[lane_axis_],
                      block.stride[sheet_axis],
                      masses_.data(),
                      links_.data(),
                      eigenvalues_[lane_axis_].data(),
                      eigenvalues_[sheet_axis].data(),
                      shift,
                      scale,
                      ground_};
  if (!parts_.empty()) find_joints(lines);
  const double* joints = parts_.empty() ? nullptr : parts_[0].joints.block.data;
  if (by_thomas_) {
    thomas(lines, joints, scratch_.data());
  } else {
    cyclic_reduction(lines, joints);
  }
}

}  // namespace plenum::poisson::detail
