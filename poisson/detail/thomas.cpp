// Elimination down many lines at once: a CPU thread takes a bundle of neighbouring lines in SIMD, a GPU thread one
// line. The factors are never kept from one solve to the next, so a new shift is free and the only traffic is the
// field's.
#include <plenum/poisson/detail/line_kernels.hpp>

namespace plenum::poisson::detail {
namespace bundles {

constexpr int widest = device_layout ? 1 : 128;

/// How the lines are cut into bundles and dealt to workers.
struct Deal {
  int width;
  int per_sheet;
  Index bundles;
  Index workers;

  // A bundle and its factors should stay in the second-level cache.
  Deal(int length, int lanes, int sheets)
      : width(std::min({widest, std::max(lanes, 1), std::max(32, (1 << 15) / length / 8 * 8)})),
        per_sheet((lanes + width - 1) / width),
        bundles(Index{per_sheet} * sheets),
        workers(device_layout ? bundles : std::min<Index>(bundles, Execution().concurrency())) {}
};

struct Bundle {
  Index worker;
  /// Of its first line.
  Index number;
  int lane;
  int sheet;
  int width;
};

template <class Kernel>
struct Each {
  Deal deal;
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(Index worker) const {
    const Kernel local = kernel;  // a copy cannot alias the arrays
    const Index first = device_layout ? worker : deal.bundles * worker / deal.workers;
    const Index end = device_layout ? worker + 1 : deal.bundles * (worker + 1) / deal.workers;
    for (Index b = first; b < end; ++b) {
      const int lane = static_cast<int>(b % deal.per_sheet) * deal.width;
      const int sheet = static_cast<int>(b / deal.per_sheet);
      const int left = local.lines.lanes - lane;
      const Bundle bundle{worker, lane + Index{local.lines.lanes} * sheet, lane, sheet,
                          left < deal.width ? left : deal.width};
      if (local.lines.across == 1) {
        local(bundle, std::integral_constant<Index, 1>());
      } else {
        local(bundle, local.lines.across);
      }
    }
  }
};

// Successive rows lie a plane apart, which no CPU foresees.
KOKKOS_FORCEINLINE_FUNCTION void look_ahead([[maybe_unused]] const LineSet& lines, [[maybe_unused]] const double* row,
                                            [[maybe_unused]] int k, [[maybe_unused]] int width) {
#ifndef __CUDACC__
  const int distance = width > 64 ? 4 : width > 32 ? 8 : 16;
  if (lines.across != 1 || k + distance >= lines.length) return;
  for (int l = 0; l < width + 7; l += 8) __builtin_prefetch(row + distance * lines.along + l);
#endif
}

struct Summarise {
  LineSet lines;
  double* summaries;

  template <class Stride>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Bundle& bundle, Stride across) const {
    alignas(64) double sigma[widest];
    alignas(64) double sums[summary_size][widest];
    const double* row = lines.line(bundle.lane, bundle.sheet);
    for (int l = 0; l < bundle.width; ++l) {
      sigma[l] = lines.sigma(bundle.lane + l, bundle.sheet);
      sums[joint_link][l] = lines.links[0];
      sums[lower_excess][l] = sums[lower_source][l] = 0;
      sums[upper_excess][l] = sigma[l] * lines.masses[0];
      sums[upper_source][l] = -lines.scale * lines.masses[0] * row[l * across];
    }
    for (int k = 1; k < lines.length; ++k) {
      row += lines.along;
      look_ahead(lines, row, k, bundle.width);
      const double link = lines.links[k];
      const double mass = lines.masses[k];
      const double weight = -lines.scale * mass;
      PLENUM_SIMD()
      for (int l = 0; l < bundle.width; ++l) {
        const double inverse = 1 / (sums[joint_link][l] + link + sums[upper_excess][l]);
        const double exact = sums[joint_link][l] * inverse;
        const double down = exact < 1e-100 ? 0 : exact;  // it decays, and subnormal numbers are slow
        const double up = link * inverse;
        sums[joint_link][l] = down * link;
        sums[lower_excess][l] += down * sums[upper_excess][l];
        sums[lower_source][l] += down * sums[upper_source][l];
        sums[upper_excess][l] = sigma[l] * mass + up * sums[upper_excess][l];
        sums[upper_source][l] = weight * row[l * across] + up * sums[upper_source][l];
      }
    }
    for (int s = 0; s < summary_size; ++s) {
      for (int l = 0; l < bundle.width; ++l) summaries[s * lines.count() + bundle.number + l] = sums[s][l];
    }
  }
};

struct Thomas {
  LineSet lines;
  const double* joints;
  double* scratch;
  Index worker_stride;
  Index row_stride;

  template <class Stride>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Bundle& bundle, Stride across) const {
    alignas(64) double sigma[widest];
    alignas(64) double excess[widest];
    alignas(64) double carried[widest];
    for (int l = 0; l < bundle.width; ++l) {
      sigma[l] = lines.sigma(bundle.lane + l, bundle.sheet);
      excess[l] = lines.links[0];
      carried[l] = joints == nullptr ? 0 : lines.links[0] * joints[bundle.number + l];
    }
    const int n = joints == nullptr ? lines.length : lines.length - 1;
    double* const first = lines.line(bundle.lane, bundle.sheet);
    double* const ratios = scratch + bundle.worker * worker_stride;
    for (int k = 0; k < n; ++k) {
      double* row = first + k * lines.along;
      double* ratio = ratios + k * row_stride;
      look_ahead(lines, row, k, bundle.width);
      const double link = lines.links[k + 1];
      const double mass = lines.masses[k];
      const double weight = -lines.scale * mass;
      // The singular line is the first of all.
      if (k == lines.length - 1 && sigma[0] == 0) excess[0] += lines.ground;
      PLENUM_SIMD()
      for (int l = 0; l < bundle.width; ++l) {
        const double own = excess[l] + sigma[l] * mass;
        const double inverse = 1 / (own + link);
        const double value = (carried[l] + weight * row[l * across]) * inverse;
        row[l * across] = value;
        ratio[l] = link * inverse;
        excess[l] = own * link * inverse;
        carried[l] = value * link;
      }
    }
    for (int l = 0; l < bundle.width; ++l) {
      carried[l] = joints == nullptr ? 0 : joints[lines.count() + bundle.number + l];
      if (joints != nullptr) first[n * lines.along + l * across] = carried[l];
    }
    for (int k = n - 1; k >= 0; --k) {
      double* row = first + k * lines.along;
      const double* ratio = ratios + k * row_stride;
      PLENUM_SIMD()
      for (int l = 0; l < bundle.width; ++l) row[l * across] = carried[l] = row[l * across] + ratio[l] * carried[l];
    }
  }
};

}  // namespace bundles

void summarise(const LineSet& lines, double* summaries) {
  const bundles::Deal deal(1, lines.lanes, lines.sheets);
  for_each_index("plenum::poisson::summarise", deal.workers,
                 bundles::Each<bundles::Summarise>{deal, {lines, summaries}});
}

// The joints between the parts are eliminated upwards, in the same way as the nodes between two joints.
void merge_summaries(const Parts& parts, const Block& merged) {
  for_each_index(
      "plenum::poisson::merge_summaries", merged.extent[0], KOKKOS_LAMBDA(Index line) {
        const auto at = [&](int summary, int part) -> double& {
          return (summary < lower_source ? parts.links.row(summary, part)
                                         : parts.sources.row(summary - lower_source, part))[line];
        };
        double sum[summary_size];
        for (int summary = 0; summary < summary_size; ++summary) sum[summary] = at(summary, 0);
        for (int part = 1; part < parts.joints.extent[2]; ++part) {
          const double link = at(joint_link, part);
          const double excess = sum[upper_excess] + at(lower_excess, part);
          const double source = sum[upper_source] + at(lower_source, part);
          const double inverse = 1 / (sum[joint_link] + link + excess);
          const double down = parts.joints.row(0, part)[line] = sum[joint_link] * inverse;
          const double up = parts.joints.row(1, part)[line] = link * inverse;
          at(lower_source, part) = source * inverse;
          sum[joint_link] = down * link;
          sum[lower_excess] += down * excess;
          sum[lower_source] += down * source;
          sum[upper_excess] = at(upper_excess, part) + up * excess;
          sum[upper_source] = at(upper_source, part) + up * source;
        }
        for (int summary = 0; summary < summary_size; ++summary) merged.row(summary, 0)[line] = sum[summary];
      });
}

// The joint below is the line's own on a ring, and else a wall's zero. A singular line has its own at zero.
void solve_joints(const Block& summary, bool ring, const Block& joints) {
  for_each_index(
      "plenum::poisson::solve_joints", summary.extent[0], KOKKOS_LAMBDA(Index line) {
        const auto at = [&](int row) { return summary.row(row, 0)[line]; };
        const double pivot = at(upper_excess) + at(ring ? lower_excess : joint_link);
        const double value = pivot == 0 ? 0 : (at(upper_source) + (ring ? at(lower_source) : 0)) / pivot;
        joints.row(0, 0)[line] = ring ? value : 0;
        joints.row(1, 0)[line] = value;
      });
}

void split_joints(const Parts& parts, const Block& ends) {
  for_each_index(
      "plenum::poisson::split_joints", ends.extent[0], KOKKOS_LAMBDA(Index line) {
        const double lowest = ends.row(0, 0)[line];
        double value = ends.row(1, 0)[line];
        for (int part = parts.joints.extent[2] - 1; part >= 0; --part) {
          double& below = parts.joints.row(0, part)[line];
          double& own = parts.joints.row(1, part)[line];
          below = part == 0 ? lowest : parts.sources.row(0, part)[line] + below * lowest + own * value;
          own = value;
          value = below;
        }
      });
}

Index thomas_scratch_size(int length, int lanes, int sheets) {
  const bundles::Deal deal(length, lanes, sheets);
  return deal.workers * deal.width * length;
}

void thomas(const LineSet& lines, const double* joints, double* scratch) {
  const bundles::Deal deal(lines.length, lines.lanes, lines.sheets);
  const bundles::Thomas kernel{lines, joints, scratch, device_layout ? 1 : Index{deal.width} * lines.length,
                               device_layout ? deal.workers : deal.width};
  for_each_index("plenum::poisson::thomas", deal.workers, bundles::Each<bundles::Thomas>{deal, kernel});
}

}  // namespace plenum::poisson::detail
