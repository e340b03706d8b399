// The implicit half of Crank-Nicolson diffusion, and the steps that explicit diffusion allows.
#pragma once
#include <plenum/cartesian/ghosts.hpp>
#include <plenum/cartesian/line_solver.hpp>

namespace plenum::cartesian {

/// Bounds on the sizes of the Laplacian's eigenvalues.
struct Spectrum {
  explicit Spectrum(const Block& block);

  /// That of the longest wave across the narrowest extent.
  double lowest = 0;
  double highest = 0;
  /// What each axis adds to the highest.
  std::array<double, 3> highest_along{};
};

/// For one field. Every call is collective.
class ImplicitDiffusion {
 public:
  /// The block and the rules must outlive it. `ranks` are those of the pressure solver's plan.
  ImplicitDiffusion(const Block& block, const FieldRules& rules, const std::array<int, 2>& ranks);

  /// Makes the direct solver, which only very long steps need. The first of them would do so otherwise.
  void set_up_direct_solves();
  /// `change` comes as what a stage with explicit diffusion would add to `before`, and leaves as the new field:
  /// `before` plus the solution of (1 - weight Laplacian) x = change. On the boundaries x goes from the ghosts of
  /// `before` to the rules.
  void solve(double weight, const double* before, double* change);

 private:
  [[nodiscard]] bool factors_well(double weight) const;
  void add_boundary_changes(int axis, double weight, const double* before, double* change) const;

  const Block& block_;
  const FieldRules& rules_;
  std::array<int, 2> ranks_;
  Spectrum spectrum_;
  /// By axis; none if the field has no unknowns.
  std::vector<LineSolver> lines_;
  std::optional<poisson::Solver> direct_;
};

}  // namespace plenum::cartesian
