// The lowest eigenvectors of a graph's Laplacian, by Lanczos iteration.
#pragma once
#include <functional>
#include <plenum/partition/detail/local_graph.hpp>
#include <plenum/partition/partition.hpp>

namespace plenum::partition::detail {

/// Who works on a graph. The default is one rank, which makes no call to MPI.
struct Team {
  /// Appends the ghosts' values to this rank's.
  std::function<void(std::vector<double>&)> append_ghosts = [](std::vector<double>&) {};
  /// Replaces so many values by their sums over the ranks.
  std::function<void(double*, int)> add_up = [](double*, int) {};

  [[nodiscard]] double sum(double value) const {
    add_up(&value, 1);
    return value;
  }
};

struct Accuracy {
  /// Of the residual, relative to the eigenvalue.
  double tolerance;
  int max_steps;
};

/// Enough to place a median.
inline constexpr Accuracy median_accuracy{1e-3, 300};

std::vector<double> random_vector(int size, std::uint64_t seed);

/// The lowest eigenpair of L x = value M x with x orthogonal to the constant and to `lower`, two vectors at most.
/// The vector has x^T M x = 1.
Eigenpair lowest_pair(const LocalGraph& graph, const Team& team, std::vector<double> guess, Accuracy accuracy,
                      const std::vector<std::vector<double>>& lower = {});

/// For a graph without ghosts: found on a coarsened graph, and improved on each finer one.
Eigenpair multilevel_fiedler(const LocalGraph& graph, Accuracy accuracy);

}  // namespace plenum::partition::detail
