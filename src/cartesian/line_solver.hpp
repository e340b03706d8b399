// Solves (1 - weight D) x = f on every line along one axis, where D is the second difference. All lines share their
// factors, so a solve is two recurrences: one up the axis and one down.
#pragma once
#include <plenum/cartesian/block.hpp>
#include <plenum/core/device_exchange.hpp>
#include <plenum/poisson/chain.hpp>

namespace plenum::cartesian {

class LineSolver {
 public:
  /// Collective, as solve() is. The axis must have unknowns.
  LineSolver(const Block& block, int axis, const poisson::Axis& problem);

  /// In place. Along x it then adds the field `added`, which must be null for the other axes. Allocates nothing.
  void solve(double weight, double* field, const double* added);

  /// x[k] = own[k] f[k] + carried[k] x[k - 1], with k counted from `start` in steps of `step`.
  struct Recurrence {
    Index start;
    Index step;
    double* own;
    double* carried;
    /// What x[k] gains for each unit of x[-1]. That is negligible from `reach` on.
    double* gains;
    int reach;
    /// The last of the gains.
    double passed_on;
  };

 private:
  /// How many nodes beyond an end of this rank's part can be felt in it.
  [[nodiscard]] int felt_beyond(double weight, int end) const;
  void factorise(double weight);

  const Block& block_;
  int axis_;
  Chain chain_;
  int first_;
  int length_;
  /// The least length on any rank.
  int shortest_;
  Array<double> links_;
  Array<double> masses_;
  Array<double> tables_;
  /// Upwards and downwards, in those tables.
  Array<Recurrence> recurrences_;
  /// Has a route upwards and one downwards, if the lines span ranks.
  DeviceExchange exchange_;
};

}  // namespace plenum::cartesian
