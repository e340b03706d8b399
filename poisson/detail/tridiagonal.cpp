#include <plenum/poisson/detail/tridiagonal.hpp>

namespace plenum::poisson::detail {
namespace {

Array<double> part_on_device(const std::vector<double>& values, int first, int count) {
  return to_device("plenum::poisson::chain",
                   std::vector<double>(values.begin() + first, values.begin() + first + count));
}

}  // namespace

Tridiagonal::Tridiagonal(const Communicator* sharers, const Chain& chain, const Modes& modes, const Plan& plan)
    : axis_(modes.axis),
      ring_(chain.ring),
      by_thomas_(plan.methods[axis_] == Method::thomas),
      least_sigma_(chain.singular() ? 1 / (chain.masses[0] * chain.masses[0]) : 0),
      jointed_(ring_ || sharers != nullptr) {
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
  if (!jointed_) return;
  summaries_ = Storage("plenum::poisson::summaries", {lanes * sheets, summary_size, 1});
  joints_ = Storage("plenum::poisson::joints", {lanes * sheets, 2, 1});
  if (sharers == nullptr) return;
  std::vector<Range> one_each(sharers->size());
  for (int rank = 0; rank < sharers->size(); ++rank) one_each[rank] = {rank, 1};
  collect_summaries_.emplace(*sharers, Transpose::Layout{summaries_.block.shape(), 0, 2, one_each, 1, 1},
                             plan.exchange);
  collect_joints_.emplace(*sharers, Transpose::Layout{joints_.block.shape(), 0, 2, one_each, 1, 1}, plan.exchange);
}

void Tridiagonal::find_joints(const LineSet& lines) const {
  summarise(lines, summaries_.block.data);
  if (wall_link_ != 0) accumulate({}, summaries_.block.part(1, {upper_excess, 1}), wall_link_);
  if (!collect_summaries_) return solve_joints(summaries_.block, ring_, joints_.block);
  collect_summaries_->run(forward, summaries_.block);
  solve_joints(collect_summaries_->result(), ring_, collect_joints_->result());
  collect_joints_->run(backward, joints_.block);
}

void Tridiagonal::solve(const Block& block, double shift, double scale) const {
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
                      least_sigma_};
  if (jointed_) find_joints(lines);
  const double* joints = jointed_ ? joints_.block.data : nullptr;
  if (by_thomas_) {
    thomas(lines, joints, scratch_.data());
  } else {
    cyclic_reduction(lines, joints);
  }
}

}  // namespace plenum::poisson::detail
