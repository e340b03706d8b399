// The solves along the axis that is not transformed, with the lines whole or spread over ranks.
#pragma once
#include <optional>
#include <plenum/poisson/detail/line_kernels.hpp>
#include <plenum/poisson/detail/transpose.hpp>

namespace plenum::poisson::detail {

/// What a rank holds when it comes to the solves: modes along two axes, and nodes along `axis`.
struct Modes {
  int axis;
  std::array<Range, 3> ranges;
  /// Those of the modes in `ranges`.
  std::array<std::vector<double>, 3> eigenvalues;
};

class Tridiagonal {
 public:
  /// `sharers` are the ranks that hold parts of the same lines, in order; it is null if the lines are whole.
  Tridiagonal(const Communicator* sharers, const Chain& chain, const Modes& modes, const Plan& plan);

  void solve(const Block& block, double shift, double scale);

 private:
  /// This rank's part of some lines.
  struct Part {
    explicit Part(int lines);
    Storage summaries;
    Storage joints;

    [[nodiscard]] Block links() const { return summaries.block.part(1, {0, lower_source}); }
    [[nodiscard]] Block sources() const { return summaries.block.part(1, {lower_source, summary_size - lower_source}); }
  };
  /// A few ranks with consecutive parts each merge them for a share of the lines, which gives the next Part.
  struct Merger {
    Transpose links;
    Transpose sources;
    Transpose joints;

    [[nodiscard]] Parts parts() const { return {links.result(), sources.result(), joints.result()}; }
  };

  void plan_mergers(Communicator sharers, Exchange exchange);
  void find_joints(const LineSet& lines);

  int axis_;
  int lane_axis_;
  bool ring_;
  bool by_thomas_;
  double ground_;
  /// The link to the upper wall, where the last joint is beside it.
  double wall_link_ = 0;
  Array<double> masses_;
  Array<double> links_;
  std::array<Array<double>, 3> eigenvalues_;
  Array<double> scratch_;
  /// Empty if the lines have no joints. The last spans whole lines.
  std::vector<Part> parts_;
  std::vector<Merger> mergers_;
  /// The one whose links the mergers hold.
  std::optional<double> merged_shift_;
};

}  // namespace plenum::poisson::detail
